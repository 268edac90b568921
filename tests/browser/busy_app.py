"""The public sandbox with a queue of three, whose turn is taken until a file appears."""

import os
import runpy
import threading
import time
from dataclasses import replace
from pathlib import Path

import streamlit as st

from components.shell import public
from semlens.base import profile
from semlens.runtime import queueing
from semlens.server import start_up


@st.cache_resource
def take_the_turn():
    def hold():
        with queueing.turn():
            profile.adopt(replace(profile.current(), queue_places=3))
            taken.set()
            while not Path(os.environ["RELEASE"]).exists():
                time.sleep(0.1)

    public.start_server()
    start_up.READY.wait()
    taken = threading.Event()
    threading.Thread(target=hold, daemon=True).start()
    taken.wait()


if __name__ == "__main__":
    take_the_turn()
    runpy.run_path(str(Path(__file__).parents[2] / "pages" / "Sandbox.py"))
