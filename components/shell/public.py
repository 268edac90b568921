"""What a public server does differently in Streamlit."""

import logging
import threading

import streamlit as st

from components.html.markup import aside, notice
from components.state import session
from semlens.base import limits, profile
from semlens.errors import SemlensError
from semlens.server import hosting, start_up
from semlens.server.visits import LIFETIME_HOURS

_LIFETIME = f"for {LIFETIME_HOURS} hours after you last open a page"
KEPT_FOR_THE_VISIT = (
    "What you type, upload and note here belongs to this browser. The server keeps it in memory, "
    f"never on disk, {_LIFETIME}, or until it restarts or runs short of room. "
    "Download what you want to keep."
)


def start_server() -> None:
    """Adopt the host's profile, and get ready for strangers. Any page can be the first."""
    if not hosting.adopt_profile().private_visits:
        return
    st.set_option("client.showErrorDetails", "none")
    try:
        _get_ready()
    except SemlensError as error:
        logging.getLogger(__name__).error("semlens could not start: %s", error)
        notice("error", "This server could not get its data ready. Its host's log says why.")
        st.stop()


def how_long_kept(things: str) -> str:
    """A sentence on where a user's notes or studies are kept."""
    if not profile.current().private_visits:
        return f"{things} are kept on this computer until you delete them."
    return f"{things} are kept for this browser, {_LIFETIME}. Export them to keep them longer."


def tell_if_visit_ended() -> None:
    """Say that the browser's earlier work is gone, once."""
    if session.has_just_ended() and profile.current().private_visits:
        notice(
            "caution",
            "Your earlier visit has ended, and the server has forgotten any notes and studies "
            "that it held. This is a new one.",
        )


def offer_to_forget() -> None:
    """A button that ends a visitor's visit."""
    if profile.current().private_visits:
        with st.popover("Forget my work", type="tertiary", key="forget"):
            aside(KEPT_FOR_THE_VISIT)
            st.button("Forget it all now", type="primary", on_click=session.end_visit)


def upload_megabytes() -> int:
    """The size of the largest upload."""
    return limits.file_bytes() >> 20


@st.cache_resource(show_spinner="Starting up")
def _get_ready() -> None:
    from starlette.formparsers import MultiPartParser

    MultiPartParser.spool_max_size = 0  # no limit: by default an upload over 1 MB passes the disk
    if not start_up.READY.is_set():  # as it is under `semlens serve`
        start_up.fetch_corpora()
        # Stored scores show meanwhile.
        threading.Thread(target=start_up.load_models, daemon=True).start()
