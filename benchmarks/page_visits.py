"""What `benchmarks.pages` runs in each checkout. It knows semlens by its pages' URLs alone."""

import json
import resource
import sys
import time
from pathlib import Path

from streamlit.testing.v1 import AppTest

_PATTERNS = (
    "(possible-01)",
    "(* :polarity -)",
    "(* :ARG0 * :ARG1 *)",
    "(* :ARG0 (x / *) :ARG1 (* :ARG0 x))",
    "(* :* * :* * :* *)",
)


def visit(checkout: Path, page: str, **params: str) -> float:
    """The seconds of a page's script."""
    app = AppTest.from_file(checkout / "app.py", default_timeout=3600)
    app.query_params.update(params)
    began = time.perf_counter()
    app.switch_page("app.py" if page == "Overview" else f"pages/{page}.py").run()
    if app.exception:
        raise RuntimeError(app.exception[0].message)
    return time.perf_counter() - began


def main(checkout: Path, study: str, rows: list[str]) -> None:
    pages = [row for row in rows if row != "search"]
    for page in pages:
        visit(checkout, page, dataset="probes")  # imports
    found = {"opening the study, s": visit(checkout, "Export", dataset=study)}
    for page in pages:
        began = time.process_time()
        found[f"{page}, first visit, s"] = visit(checkout, page, dataset=study)
        found[f"{page}, first visit, CPU s"] = time.process_time() - began
        found[f"{page}, next visit, s"] = visit(checkout, page, dataset=study)
    if "search" in rows and (checkout / "pages" / "Pairs.py").exists():
        visit(checkout, "Pairs", dataset="probes", graph=_PATTERNS[0])
        for pattern in _PATTERNS:
            found[f"search {pattern}, s"] = visit(checkout, "Pairs", dataset=study, graph=pattern)
    found["peak memory, MB"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(json.dumps(found))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], sys.argv[3:])
