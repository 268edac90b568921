"""`semlens serve`."""

import os
import threading
import time

from streamlit.runtime import RuntimeState, exists, get_instance
from streamlit.web.cli import main as streamlit

from semlens.base import limits, paths
from semlens.cli.terminal import progress_bar
from semlens.server import hosting, preloading


def run_server(
    host: str, port: int, base_path: str, public: bool, light: bool, datasets: str
) -> None:
    """A public server listens only once all that it offers is ready."""
    chosen = {hosting.PUBLIC: public, hosting.LIGHT: light, hosting.DATASETS: datasets}
    os.environ.update({name: str(value) for name, value in chosen.items() if value})
    options = {"address": host, "port": port, "baseUrlPath": base_path.strip("/")}
    if (offered := hosting.adopt_profile()).datasets:
        from semlens.server import start_up

        start_up.served_datasets()  # refuses a wrong name
        if offered.fixed_models:
            with progress_bar() as progress:
                start_up.fetch_corpora(progress)
                start_up.load_models(progress)
            options |= {"maxUploadSize": limits.file_bytes() >> 20, "headless": "true"}
    flags = [f"--server.{name}={value}" for name, value in options.items() if value != ""]
    threading.Thread(target=_read_ahead, daemon=True).start()
    streamlit(["run", str(paths.dashboard() / "app.py"), *flags])


def _read_ahead() -> None:
    """Import what the first page needs while the browser is busy loading Streamlit."""
    while not exists() or get_instance().state is RuntimeState.INITIAL:
        time.sleep(0.02)
    preloading.import_core()
