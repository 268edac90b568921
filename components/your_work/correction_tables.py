"""What the user's corrected graphs do to the scores and the correlations."""

from markupsafe import Markup

from components.html import metric_styles
from components.html.glossary import term
from components.html.markup import join, number, table, tag
from components.results import pair_lists
from components.state.view import View
from semlens.analysis.statistics.correlation import METHODS, Method, correlate
from semlens.studies.study import Study

_NONE = "the scores are not all computed, or too few pairs are rated"


def correlation_moves(view: View, published: Study, corrected: Study) -> Markup:
    def figure(study: Study, name: str, method: Method) -> float | None:
        frame = study.frame.loc[view.rows]
        return None if study.waiting(name) else correlate(frame[name], frame["gold"], method)

    rows = (
        [
            metric_styles.label(name),
            *(
                _move(figure(published, name, m), figure(corrected, name, m), _NONE)
                if metric.family == "graph"
                else join(
                    number(figure(published, name, m), ".4f", _NONE),
                    tag("small", " reads no graphs"),
                )
                for m in METHODS
            ),
        ]
        for name, metric in published.metrics.items()
    )
    header = ["Published → corrected", *(term(method.title()) for method in METHODS)]
    return join(table(header, rows), metric_styles.signatures(view.signatures))


def score_moves(view: View, published: Study, corrected: Study) -> Markup:
    names = [name for name, metric in published.metrics.items() if metric.family == "graph"]
    rows = (
        [
            *pair_lists.opening_cells(published.pair(id_), {"list": "notes"}),
            number(published.pair(id_).gold, ".3g", "not rated"),
            *(
                _move(
                    published.score(n, id_).value,
                    corrected.score(n, id_).value,
                    corrected.score(n, id_).problem,
                )
                for n in names
            ),
        ]
        for id_ in view.rows
        if published.pair(id_) != corrected.pair(id_)
    )
    return table(["Pair", "Sentences", "Rating", *map(metric_styles.label, names)], rows, "pairs")


def _move(before: float | None, after: float | None, why: str) -> Markup:
    change = (
        None if before is None or after is None else tag("b", " ", number(after - before, "+.4f"))
    )
    return tag("td.figure", number(before, ".4f", why), " → ", number(after, ".4f", why), change)
