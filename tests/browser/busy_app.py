"""The public sandbox with a queue of three, whose turn is taken until a file appears."""

import os
import runpy
import threading
import time
from pathlib import Path

import streamlit as st

from components.shell import public
from semlens.runtime import queueing
from semlens.server import serving


@st.cache_resource
def take_the_turn():
    def hold():
        with queueing.turn():
            queueing.PLACES = 3
            taken.set()
            while not Path(os.environ["RELEASE"]).exists():
                time.sleep(0.1)

    public.open_doors()
    serving.READY.wait()
    taken = threading.Event()
    threading.Thread(target=hold, daemon=True).start()
    taken.wait()


if __name__ == "__main__":
    take_the_turn()
    runpy.run_path(str(Path(__file__).parents[2] / "pages" / "Sandbox.py"))
