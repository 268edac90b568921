"""A real browser, and real Streamlit servers on loopback."""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
PATIENCE_SECONDS = int(os.environ.get("SEMLENS_TEST_PATIENCE", 90))
QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-gpu",
    "--disable-sync",
    "--no-first-run",
    "--no-pings",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@pytest.fixture(scope="session")
def browser():
    """The system's Chromium if there is one, else Playwright's own."""
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=QUIET_CHROMIUM
        )
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A fresh tab, as on a laptop."""
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        yield context.new_page()


@pytest.fixture(scope="session")
def serve(tmp_path_factory):
    """`serve(script, **env)` gives the base URL of a running app. None unsets a variable.

    The same arguments give the same server.
    """
    urls, processes, logs = {}, [], []

    def start(script, **env):
        request = (ROOT / script, *sorted(env.items()))
        if request in urls:
            return urls[request]
        folder, port = tmp_path_factory.mktemp("server"), free_port()
        variables = {**os.environ, "SEMLENS_HOME": folder / "home", **env}
        command = [
            *(sys.executable, "-m", "streamlit", "run", ROOT / script),
            *("--server.address", "127.0.0.1", "--server.port", str(port)),
            *("--server.headless", "true", "--server.fileWatcherType", "none"),
            *("--browser.gatherUsageStats", "false"),
        ]
        with (folder / "log").open("wb") as log:
            process = subprocess.Popen(
                command,
                cwd=ROOT,
                env={name: str(value) for name, value in variables.items() if value is not None},
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        processes.append(process)
        logs.append(folder / "log")
        if not comes_up(process, port):
            pytest.fail(f"{script} did not start:\n{(folder / 'log').read_text('utf-8')}")
        urls[request] = f"http://127.0.0.1:{port}"
        return urls[request]

    yield start
    for process in processes:
        process.terminate()
        try:
            process.wait(10)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
    for log in logs:
        assert "Traceback" not in log.read_text("utf-8"), log.read_text("utf-8")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def comes_up(process, port):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        try:
            socket.create_connection(("127.0.0.1", port), timeout=1).close()
            return True
        except OSError:
            time.sleep(0.1)
    return False
