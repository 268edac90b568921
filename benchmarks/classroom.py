"""Thirty visitors on a light public server: `python -m benchmarks.classroom [MINUTES]`.

Websocket clients and one real browser arrive at once. Each pauses 5 to 25 seconds between steps,
and one step in six types a pair that nobody has typed. A step lasts until its page is complete.
A lone visitor takes such steps first, without the pauses. Memory is read from /proc, so on Linux.
"""

import random
import re
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from benchmarks.servers import Server, chromium, running
from components.classroom.lessons import LESSONS
from semlens.datasets import load_dataset

VISITORS, PAUSE, TYPING_SHARE, LONE_STEPS = 30, (5, 25), 1 / 6, 120
COMMAND = [sys.executable, "-m", "semlens", "serve", "--public", "--light"]
_FAULTS = re.compile(r"notice error|Missing: |server is busy")
_SENTENCES = [pair.sentences[1] for pair in load_dataset("probes").pairs]
_MEMORY = {"RssAnon": "Own memory", "RssFile": "Mapped libraries and weights"}
_SOURCES = ("headlines", "plagiarism", "postediting", "answer-answer", "question-question")

Go = Callable[[str, str], bool]  # opens a page with a query, and says whether all went well
Times = dict[str, list[float]]


def step(rng: random.Random) -> tuple[str, dict[str, object]]:
    if rng.random() < TYPING_SHARE:
        a, b = (f"In {rng.randrange(1000, 3000)}, {text}" for text in rng.sample(_SENTENCES, 2))
        return rng.choice(["Sandbox", "Fool"]), {"a": a, "b": b}
    pair = "Pair", {"id": rng.randint(1, 1138), "align": rng.choice(["smatch", "lensmatch"])}
    pages: list[tuple[str, dict[str, object]]] = [
        *[pair] * 4,
        *[("Lessons", {"lesson": rng.choice(list(LESSONS)), "guess": 1})] * 2,
        ("", {}),
        ("Disagreement", {"source": rng.choice(_SOURCES)}),
        ("Phenomena", {}),
        (rng.choice(["Rate", "Paper"]), {}),
    ]
    return rng.choice(pages)


@contextmanager
def by_websocket(server: Server) -> Iterator[Go]:
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    with connect(address, max_size=None, proxy=None, open_timeout=120, ping_timeout=None) as socket:

        def go(page: str, query: str) -> bool:
            request, fine = BackMsg(), True
            request.rerun_script.page_name, request.rerun_script.query_string = page, query
            socket.send(request.SerializeToString())
            while not (reply := ForwardMsg.FromString(socket.recv(300))).HasField(
                "script_finished"
            ):
                element = reply.delta.new_element
                fine &= not (element.HasField("exception") or _FAULTS.search(element.html.body))
            return fine and reply.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY

        yield go


@contextmanager
def by_browser(server: Server) -> Iterator[Go]:
    with chromium() as browser:
        tab = browser.new_page()
        tab.set_default_timeout(300_000)
        tab.goto(f"{server.url}/Glossary")
        tab.locator("dl").first.wait_for()

        def go(page: str, query: str) -> bool:
            tab.evaluate(
                """(to) => new Promise((done) => {
                  const app = document.querySelector("[data-test-script-state]");
                  new MutationObserver(() => app.dataset.testScriptState === "notRunning" && done())
                    .observe(app, { attributeFilter: ["data-test-script-state"] });
                  history.pushState({}, "", to);
                  dispatchEvent(new PopStateEvent("popstate"));
                })""",
                f"/{page}?{query}",
            )
            return not tab.locator(".stException, .notice.error").count()

        yield go


def take_step(go: Go, rng: random.Random, times: Times, who: str) -> None:
    page, params = step(rng)
    began = time.perf_counter()
    fine = go(page, urlencode({"dataset": "sts16", **params}))
    kind = "errors" if not fine else "typing" if "a" in params else "browsing"
    times[f"{who}, {kind}"].append(time.perf_counter() - began)


def attend(server: Server, number: int, until: float, times: Times) -> None:
    rng, who = random.Random(number), "class" if number else "browser"
    with (by_websocket if number else by_browser)(server) as go:
        while time.monotonic() < until:
            take_step(go, rng, times, who)
            time.sleep(rng.uniform(*PAUSE))


def megabytes(server: Server, field: str) -> int:
    status = Path(f"/proc/{server.pid}/status").read_text()
    return int(re.findall(rf"{field}:\s+(\d+)", status)[0]) * 1024 // 10**6


def main(minutes: int) -> None:
    times: Times = defaultdict(list)
    with running(COMMAND, "--port") as server:
        with by_websocket(server) as go:
            rng = random.Random("lone")
            for at in range(LONE_STEPS):
                take_step(go, rng, times, "lone" if at >= LONE_STEPS / 3 else "warm-up")
        memory, until = (
            {field: [megabytes(server, field)] for field in _MEMORY},
            time.monotonic() + 60 * minutes,
        )
        with ThreadPoolExecutor(VISITORS) as pool:
            visitors = [pool.submit(attend, server, n, until, times) for n in range(VISITORS)]
            for _ in range(minutes):
                time.sleep(60)
                for field, readings in memory.items():
                    readings.append(megabytes(server, field))
            for visitor in visitors:
                visitor.result()
        for field, readings in memory.items():
            print(f"{_MEMORY[field]} by the minute, MB: {readings}")
        print(f"Both together, at most: {megabytes(server, 'VmHWM')} MB")
    for what, seconds in sorted(times.items()):
        middle, slow = np.percentile(seconds, [50, 95])
        print(f"{what:20} n {len(seconds):5}  median {middle:.2f} s  95th percentile {slow:.2f} s")
    ratio = np.percentile(times["class, browsing"], 95) / np.percentile(times["lone, browsing"], 95)
    errors = sum(len(seconds) for what, seconds in times.items() if what.endswith("errors"))
    print(
        f"Browsing in class, 95th percentile: {ratio:.1f} times a lone visitor's. Errors: {errors}"
    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10)
