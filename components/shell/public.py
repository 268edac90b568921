"""What a public server does differently in Streamlit."""

import logging
import threading

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from components.html.markup import notice
from semlens.base import hosting, limits
from semlens.errors import SemlensError
from semlens.runtime import visits
from semlens.server import serving

KEPT_FOR_THE_VISIT = (
    "What you type, upload and note here stays in this browser tab's visit. It is not written to "
    "the server's disk, and is gone once you reload or close the tab, so download what you want "
    "to keep."
)


def _visit() -> visits.Visit | None:
    if get_script_run_ctx(suppress_warning=True) is None:
        return None
    return st.session_state.setdefault("visit", visits.Visit())


visits.find_with(_visit)


def open_doors() -> None:
    """Called by every page, since any can be the first."""
    if not hosting.is_public():
        return
    st.set_option("client.showErrorDetails", "none")
    try:
        _start_up()
    except SemlensError as error:
        logging.getLogger(__name__).error("semlens could not start: %s", error)
        notice("error", "This server could not get its data ready. Its host's log says why.")
        st.stop()


def upload_megabytes() -> int:
    return limits.file_bytes() >> 20


@st.cache_resource(show_spinner="Starting up")
def _start_up() -> None:
    from starlette.formparsers import MultiPartParser

    MultiPartParser.spool_max_size = 0  # no limit: by default an upload over 1 MB passes the disk
    if not serving.READY.is_set():  # as it is under `semlens serve`
        serving.fetch_corpora()
        # Stored scores show meanwhile.
        threading.Thread(target=serving.load_models, daemon=True).start()
