"""The lessons in which a variant that keeps the meaning competes with one that changes it."""

from components.classroom.lessons.parts import predicted, probes, say, value
from components.html import marks, metric_styles
from components.html.markup import join, lead, number, show, table, tag
from components.pair.graph_view import graph_view
from components.shell.downloads import show_table
from components.state import address
from semlens.analysis.contrasts import preference
from semlens.metrics import METRICS
from semlens.metrics.graph_metric import GraphMetric
from semlens.studies.attempts import Attempt

_SHOWN = ("smatch", "s2match", "lensmatch", "sbert", "bertscore")


def negation() -> None:
    lead("One small word reverses a sentence. Does a metric notice?")
    if _contest("bakery", "paraphrase", "negation", "bertscore"):
        say(
            "A negation leaves nearly every word, and every triple, in place. In AMR it is one "
            "more triple, :polarity -, which Smatch counts like any other. lensmatch takes off a "
            "penalty for it:"
        )
        _graphs("bakery.negation", "lensmatch")


def roles() -> None:
    lead("The same words can tell of two different events.")
    if _contest("park", "passive", "role-swap", "sbert"):
        say(
            "The passive and the swap both move the same words around. A graph tells them apart, "
            "because it records who chases whom. But Smatch charges only for the edges that moved:"
        )
        _graphs("park.role-swap", "smatch")


def paraphrase() -> None:
    lead("The same event can be told in different words, and then its graph differs too.")
    if _contest("bakery", "paraphrase", "same-frame", "smatch"):
        say(
            "Smatch counts structure as much as content. A sentence about something else keeps "
            "credit for its predicate and every edge, while “buy” earns nothing against “sell”:"
        )
        _graphs("bakery.same-frame", "smatch")


def _contest(group: str, keeping: str, changing: str, metric: str) -> bool:
    """Ask which of two variants a metric prefers, then show what every metric does."""
    study = probes()
    pairs = [study.pair(f"{group}.{contrast}") for contrast in (keeping, changing)]
    texts = [("A", pairs[0].sentence_a), ("1", pairs[0].sentence_b), ("2", pairs[1].sentence_b)]
    show(tag("div.pair-text", ((tag("b", mark), tag("p", text)) for mark, text in texts)))
    options = ["Sentence 1, which means the same", "Sentence 2, which does not"]
    answer = options[value(metric, pairs[0].id) <= value(metric, pairs[1].id)]
    if not predicted(f"Which does {METRICS[metric].title} find closer to A?", options, answer):
        return False

    def row(name: str) -> list[object]:
        kept, changed = (value(name, pair.id) for pair in pairs)
        wins = preference(study.frame, name, preserving=[keeping], changing=[changing])
        cells = (tag("span.estimate", number(s), marks.bar(name, s)) for s in (kept, changed))
        verdict = "✓ 1" if kept > changed else "✗ 2" if changed > kept else "✗ neither"
        return [metric_styles.label(name), *cells, verdict, number(wins and wins.rate, ".0%")]

    sets = study.frame["group"].nunique()
    header = ["Metric", "A with 1", "A with 2", "Prefers", f"Right in our {sets} sets"]
    signatures = metric_styles.signatures(METRICS[name].signature for name in _SHOWN)
    show_table("Lesson", join(table(header, map(row, _SHOWN)), signatures))
    return True


def _graphs(id_: str, name: str) -> None:
    pair, metric = probes().pair(id_), METRICS[name]
    assert isinstance(metric, GraphMetric)
    alignment = metric.explain(pair, probes().score(name, id_))
    graph_view(alignment, pair.sentences, metric_title=metric.title, key="lesson")
    link = address.href("Sandbox", Attempt.of(pair).params())
    say(tag("a", "Change these sentences in the sandbox", href=link))
