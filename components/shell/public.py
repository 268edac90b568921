"""What a public server does differently in Streamlit."""

import logging
import threading

import streamlit as st

from components.html.markup import notice
from semlens.base import limits
from semlens.errors import SemlensError
from semlens.server import hosting, start_up

KEPT_FOR_THE_VISIT = (
    "What you type, upload and note here stays in this browser tab's visit. It is not written to "
    "the server's disk, and is gone once you reload or close the tab, so download what you want "
    "to keep."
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


def upload_megabytes() -> int:
    return limits.file_bytes() >> 20


@st.cache_resource(show_spinner="Starting up")
def _get_ready() -> None:
    from starlette.formparsers import MultiPartParser

    MultiPartParser.spool_max_size = 0  # no limit: by default an upload over 1 MB passes the disk
    if not start_up.READY.is_set():  # as it is under `semlens serve`
        start_up.fetch_corpora()
        # Stored scores show meanwhile.
        threading.Thread(target=start_up.load_models, daemon=True).start()
