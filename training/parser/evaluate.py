"""Score a parser: `python -m training.parser.evaluate dev|test`. Make choices on dev only."""

import argparse
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from scipy.stats import pearsonr, spearmanr

from semlens.amr.alignment.aligner import align
from semlens.amr.graph import Graph
from semlens.amr.writing import write_graph
from semlens.datasets import load_dataset
from semlens.errors import ParseFailure
from semlens.pairs import Pair
from semlens.parsers import DEFAULT_PARSER, Parser, get_parser
from semlens.parsers.builtin import BuiltinParser
from training.parser import checks, corpus
from training.parser.corpus import Example

Parses = dict[str, Graph | ParseFailure]
Check = Callable[[Graph, Graph], bool | None]


def parse_all(parser: Parser, examples: Iterable[Example]) -> Parses:
    sentences = sorted({example.sentence for example in examples})
    return dict(zip(sentences, parser.parse(sentences), strict=True))


def smatch(examples: Sequence[Example], parses: Parses) -> float:
    """Micro-averaged. A failure matches nothing."""
    matched = triples = 0.0
    for _, sentence, reference in examples:
        triples += len(reference.triples)
        if isinstance(parse := parses[sentence], Graph):
            matched += align(parse, reference).matched
            triples += len(parse.triples)
    return 2 * matched / triples


def report_smatch(title: str, examples: Sequence[Example], parses: Parses) -> None:
    failed = sum(isinstance(parses[example.sentence], ParseFailure) for example in examples)
    print(f"{title:28}Smatch {smatch(examples, parses):.3f}  n {len(examples)}, {failed} failed")


def report_rate(title: str, check: Check, examples: Iterable[Example], parses: Parses) -> None:
    """A failure counts as wrong."""
    verdicts = [
        isinstance(parse := parses[sentence], Graph) and bool(check(parse, reference))
        for _, sentence, reference in examples
        if check(reference, reference) is not None
    ]
    share = f"{sum(verdicts) / len(verdicts):.0%}" if verdicts else "-"
    print(f"  {title:26}{share:>4}  {sum(verdicts)} of {len(verdicts)}")


def report_rates(examples: Sequence[Example], parses: Parses) -> None:
    for check in (checks.negation, checks.affirmation, checks.question, checks.who_did_what):
        report_rate(check.__name__.replace("_", " "), check, examples, parses)
    for check in (checks.names, checks.numbers):
        report_rate(f"{check.__name__} copied", check, examples, parses)


def report_agreement(pairs: Sequence[Pair], parses: Parses) -> None:
    """How Smatch correlates with the ratings, on the pairs that have both kinds of graph."""
    rows = []
    for pair in pairs:
        a, b = (parses[sentence] for sentence in pair.sentences)
        if isinstance(a, Graph) and isinstance(b, Graph):
            rows.append((pair.gold, align(a, b).f1, align(*pair.graphs).f1))
    gold, ours, published = zip(*rows, strict=True)
    for title, scores in (("our graphs", ours), ("the paper's graphs", published)):
        r, rho = pearsonr(gold, scores)[0], spearmanr(gold, scores)[0]
        print(f"  {title:26}Pearson {r:.3f}  Spearman {rho:.3f}  n {len(rows)}")


def examples_of(pairs: Iterable[Pair]) -> list[Example]:
    return [
        Example(pair.source, sentence, graph)
        for pair in pairs
        for sentence, graph in zip(pair.sentences, pair.graphs, strict=True)
    ]


def sts3k_examples() -> list[Example]:
    """The distinct sentences of STS3k's reporting part, each with its first published graph."""
    pairs = [pair for pair in load_dataset("sts3k").pairs if "part: reporting" in pair.slices]
    return list({each.sentence: each for each in reversed(examples_of(pairs))}.values())[::-1]


def write_test_sets(folder: Path) -> None:
    """Each set's sentences for `semlens parse`, and its graphs for `semlens evaluate`."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, examples in {"bio": corpus.bio("test"), "sts3k": sts3k_examples()}.items():
        blocks = (
            f"# ::id {number}\n# ::snt {sentence}\n{write_graph(graph)}\n\n"
            for number, (_, sentence, graph) in enumerate(examples, 1)
        )
        (folder / f"{name}.amr").write_text("".join(blocks), "utf-8")
        (folder / f"{name}.txt").write_text("".join(f"{e.sentence}\n" for e in examples), "utf-8")


def evaluate_dev(parser: Parser) -> None:
    _, dev = corpus.load_splits()
    parses = parse_all(parser, dev)
    for source in ("prince", "sts", "written"):
        report_smatch(source, [example for example in dev if example.source == source], parses)
    report_rates([example for example in dev if example.source == "written"], parses)


def evaluate_test(parser: Parser) -> None:
    pairs = load_dataset("sts16").pairs
    sts16, prince = examples_of(pairs), corpus.prince_test()
    variants = load_dataset("probes").pairs
    anchors = {
        pair.group: Example("anchor", pair.sentences[0], pair.graphs[0]) for pair in variants
    }
    probes = [*anchors.values(), *examples_of(variants)[1::2]]
    bio, sts3k = corpus.bio("test"), sts3k_examples()
    parses = parse_all(parser, [*sts16, *prince, *probes, *bio, *sts3k])

    report_smatch("Bio test", bio, parses)
    report_smatch("sts3k, reporting part", sts3k, parses)
    report_smatch("Little Prince test", prince, parses)
    report_smatch("sts16", sts16, parses)
    for source in sorted({example.source for example in sts16}):
        report_smatch(f"  {source}", [each for each in sts16 if each.source == source], parses)
    report_agreement(pairs, parses)
    report_rates(sts16, parses)
    report_smatch("probes", probes, parses)
    report_rates(probes, parses)
    for title, check, sources in (
        ("negated variants", checks.negation, {"negation"}),
        ("passive variants", checks.who_did_what, {"passive"}),
        ("anchors and role swaps", checks.who_did_what, {"anchor", "role-swap"}),
    ):
        report_rate(title, check, (each for each in probes if each.source in sources), parses)


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("split", choices=("dev", "test"))
    options.add_argument("--parser", default=DEFAULT_PARSER, help="a name or an amrlib folder")
    options.add_argument("--weights", type=Path, help="another export of the built-in parser")
    options.add_argument("--write", type=Path, help="a folder for the Bio and sts3k test sets")
    arguments = options.parse_args()
    if arguments.write:
        write_test_sets(arguments.write)
    chosen = BuiltinParser(arguments.weights) if arguments.weights else get_parser(arguments.parser)
    {"dev": evaluate_dev, "test": evaluate_test}[arguments.split](chosen)
