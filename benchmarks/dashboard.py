"""First paint and clicks in a browser, beside a one-table app: `python -m benchmarks.dashboard`.

A cold first paint runs from starting the server to the first table in a new browser profile.
A click is timed twice: until the text that it asks for shows, and until the page is complete.
With `--against CHECKOUT`, another checkout of semlens takes turns with this one.
"""

import argparse
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks.servers import chromium, running

ROUNDS, CLICKS = 5, 4
BASELINE = [
    sys.executable,
    "-m",
    "streamlit",
    "run",
    str(Path(__file__).with_name("fixed_table.py")),
]
HERE = Path(__file__).parents[1]
Times = dict[tuple[str, str], list[float]]
# Timed in the page, since Playwright's own waiting is coarser than what is measured.
_UNTIL_CHANGED = """([action, watched]) => new Promise((done) => {
  const text = () => [...document.querySelectorAll(watched)].map((each) => each.textContent).join();
  const target = [...document.querySelectorAll("button")].find((e) => e.textContent === action);
  const [before, began] = [text(), performance.now()];
  let shown;
  const check = () => {
    const seconds = (performance.now() - began) / 1000;
    if (text() && text() !== before) shown ??= seconds;
    if (shown && document.querySelector("[data-test-script-state=notRunning]")) {
      done([shown, seconds]);
    } else requestAnimationFrame(check);
  };
  if (action.startsWith("?")) {
    history.pushState({}, "", action);
    dispatchEvent(new PopStateEvent("popstate"));
  } else target.click();
  check();
})"""


def click(page: Page, actions: list[str], watched: str, what: str, times: Times) -> None:
    """An action is the text of a button, or a query to go to."""
    for action in actions:
        page.locator("[data-test-script-state=notRunning]").wait_for()
        page.wait_for_timeout(1500)
        shown, complete = page.evaluate(_UNTIL_CHANGED, [action, watched])
        times["text shown", what].append(shown)
        times["page complete", what].append(complete)


def visit(browser: Browser, checkout: Path | None, times: Times) -> None:
    """Time the dashboard of a checkout, or without one the baseline."""
    ours = ["env", f"PYTHONPATH={checkout}", sys.executable, "-P", "-m", "semlens", "serve"]
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page, began = context.new_page(), time.perf_counter()
        with running(ours, "--port") if checkout else running(BASELINE, "--server.port") as server:
            page.goto(f"{server.url}/?dataset=sts16")
            page.wait_for_function("document.querySelector('table')")
            times["first paint", "Overview" if checkout else "baseline"].append(
                time.perf_counter() - began
            )
            if not checkout:
                click(page, ["Again"] * CLICKS, ".stText", "baseline", times)
                return
            filters = [f"?dataset=sts16&rating={low}_5" for low in range(1, CLICKS)]
            for name, script in ("Overview", ""), ("Disagreement", "Disagreement"):
                page.goto(f"{server.url}/{script}?dataset=sts16")
                page.locator(".js-plotly-plot, canvas").first.wait_for()
                click(page, filters, ".stMain .aside b", f"new filter, {name}", times)
            page.goto(f"{server.url}/Pair?dataset=sts16")
            page.locator("[data-ledger]").wait_for()
            click(page, ["Next →"] * CLICKS, ".cards", "next pair", times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, metavar="CHECKOUT")
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    options = parser.parse_args()
    measured: Times = defaultdict(list)
    other: Times = defaultdict(list)
    with chromium() as browser:
        for _ in range(options.rounds):
            visit(browser, None, measured)
            visit(browser, HERE, measured)
            if options.against:
                visit(browser, options.against.resolve(), other)
    for (moment, what), each in sorted(measured.items()):
        seconds = median(each)
        line = f"{moment:15}{what:26}{seconds:6.3f} s"
        line += f"  {seconds / median(measured[moment, 'baseline']):5.2f} times the baseline"
        if theirs := other[moment, what]:
            line += f"  {seconds / median(theirs):5.2f} times the other's {median(theirs):.3f} s"
        print(line)


if __name__ == "__main__":
    main()
