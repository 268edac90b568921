"""Our own contrast sets: an anchor sentence against ten variants, each changed in one way."""

from collections.abc import Iterator
from pathlib import Path

from semlens.amr.reading import read_metadata, split_blocks
from semlens.datasets.corpus import Corpus, without_comments
from semlens.pairs import About, Pair

PRESERVING = ("paraphrase", "passive", "synonym")
CHANGING = ("antonym", "negation", "role-swap", "number", "name", "same-frame", "unrelated")


def _read() -> Iterator[Pair]:
    anchors: dict[str, tuple[str, str]] = {}
    for path in sorted(Path(__file__).with_name("probe_sets").glob("*.amr")):
        for block in split_blocks(path.read_text(encoding="utf-8")):
            fields, amr = read_metadata(block.text), without_comments(block.text)
            group, contrast = fields["id"].split(".")
            if contrast == "anchor":
                anchors[group] = fields["snt"], amr
                continue
            anchor, anchor_amr = anchors[group]
            yield Pair(
                id=fields["id"],
                sentence_a=anchor,
                sentence_b=fields["snt"],
                gold=float(fields["rating"]),
                amr_a=anchor_amr,
                amr_b=amr,
                source=contrast,
                group=group,
                contrast=contrast,
                meaning="kept" if contrast in PRESERVING else "changed",
            )


PROBES = Corpus(
    About(
        name="probes",
        title="Probe suite",
        summary="30 sentences, each against three variants that keep its meaning and "
        "seven that change it.",
        scale=(0, 5),
        rated_by="a language model (model-labelled)",
        graphs_by="model-written",
        licence="MIT, as the rest of semlens.",
        citation="The semlens probe suite",
        model_written=True,
    ),
    files=[],
    read=_read,
    has_sets=True,
)
