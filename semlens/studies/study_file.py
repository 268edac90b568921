"""A study as one file: gzipped JSON Lines, with a header line and then a line for each pair.

The file holds all its scores with their evidence, so it opens with no model and no cache.
"""

import gzip
import io
import json
import math
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple, get_args

from semlens.base import limits, profile
from semlens.base.languages import language_code
from semlens.base.saving import replace_file
from semlens.datasets import DATASETS
from semlens.datasets.corpora.probes import CHANGING, PRESERVING
from semlens.datasets.tables import told_apart
from semlens.errors import InputError
from semlens.metrics.base import NOT_COMPUTED, Metric, Score
from semlens.metrics.given import Given
from semlens.metrics.records import from_record, to_record
from semlens.notebook import Note
from semlens.pairs import About, Dataset, Meaning, Pair
from semlens.studies.study import Study

SUFFIX = ".semlens"
VERSION = 2
_KIND = "semlens-study"
_MOST_UNPACKED = 1 << 30
_LONGEST_LINE = 1 << 26
_MOST_IN_HEADER, _MOST_IN_PAIR = 4_000_000, 400_000  # JSON values
_MOST_METRICS = 1_000
_MAY_BE_MISPOOLED = re.compile(r"sbert\|model:(?!sentence-transformers/(all|paraphrase)-)[^|@]+\|")
# Spelled out, so that a new field of ours can't change the format unawares.
_PAIR_TEXTS = (
    "sentence_a",
    "sentence_b",
    "amr_a",
    "amr_b",
    "source",
    "group",
    "contrast",
    "graph_problem",
)
_PAIR_LISTS = ("labels", "slices")
_PAIR_OTHERS = ("id", "gold", "meaning", "ratings", "texts")
_NOTE_FIELDS = ("pair", "text", "tags", "parser_error", "amr_a", "amr_b")


class StudyFile(NamedTuple):
    study: Study
    notes: list[Note]


def write_study(study: Study, notes: Iterable[Note], out: IO[bytes]) -> None:
    header = {
        "format": _KIND,
        "version": VERSION,
        "about": {
            key: value for key, value in asdict(study.dataset.about).items() if key != "name"
        },
        "pairs": len(study.dataset.pairs),
        "metrics": [to_record(metric, study.dataset.pairs) for metric in study.metrics.values()],
        "notes": [{key: getattr(note, key) for key in _NOTE_FIELDS} for note in notes],
    }
    # A model that could not load may load next time, so its scores are saved as yet to be computed.
    failures = [Score(None, study.failed.get(name, NOT_COMPUTED.problem)) for name in study.metrics]
    corrected = _corrected_records(study.corrections) if study.corrections else {}
    with gzip.GzipFile("", "wb", compresslevel=3, fileobj=out, mtime=0) as packed:
        packed.write(_line(header))
        for pair, *scores in zip(study.dataset.pairs, *study.scores.values(), strict=True):
            fields = {
                key: getattr(pair, key) for key in (*_PAIR_OTHERS, *_PAIR_TEXTS, *_PAIR_LISTS)
            }
            fields["scores"] = [
                None if score in (NOT_COMPUTED, failure) else score
                for score, failure in zip(scores, failures, strict=True)
            ]
            if pair.id in corrected:
                fields["corrected"] = corrected[pair.id]
            packed.write(_line(fields))


def pack_study(study: Study, notes: Iterable[Note] = ()) -> bytes:
    """The content of a study's file."""
    out = io.BytesIO()
    write_study(study, notes, out)
    return out.getvalue()


def save_study(path: Path, study: Study, notes: Iterable[Note] = ()) -> None:
    """Write a study's file. The old file stays whole until the new one is."""
    replace_file(path, pack_study(study, notes))


def open_study_file(path: Path) -> StudyFile:
    """The study in a file, named after that file."""
    with _reading(path) as file:
        # Under a built-in dataset's name, it would be taken for all of that dataset.
        return read_study(file, path.name if path.stem in DATASETS else path.stem, str(path))


def open_about(path: Path) -> About:
    """What a file's header says of its pairs, which is quick to read."""
    with _reading(path) as file, _explained(str(path)):
        return _about(_header(_records(file, str(path)), str(path)), path.stem)


def read_study(file: IO[bytes], name: str, source: str, *, is_upload: bool = True) -> StudyFile:
    """A study under a new name. An upload may have no more pairs than the profile allows."""
    with _explained(source):
        records = _records(file, source)
        header = _header(records, source)
        if is_upload:
            limits.check_pairs(header["pairs"], source)
        if len(header["metrics"]) > _MOST_METRICS:
            raise InputError(
                f"it has more than {_MOST_METRICS:,} metrics, the limit", source=source
            )
        pairs: list[Pair] = []
        columns: list[list[Score]] = [[] for _ in header["metrics"]]
        corrected: list[tuple[Pair, dict[str, Any]]] = []
        for record in islice(records, header["pairs"] + 1):
            pairs.append(_pair(record if header["version"] > 1 else _from_format_1(record)))
            for column, score in zip(columns, record["scores"], strict=True):
                column.append(NOT_COMPUTED if score is None else _score(score))
            if "corrected" in record:
                graphs = {key: record["corrected"][key] for key in ("amr_a", "amr_b")}
                corrected.append((_pair(record | graphs), record["corrected"]["scores"]))
        if not len({pair.id for pair in pairs}) == len(pairs) == header["pairs"] > 0:
            raise ValueError("its pairs are not those that its header counts")
        if header["version"] == 1:
            columns = list(map(_doubted, header["metrics"], columns))
        dataset = Dataset(_about(header, name), tuple(pairs))
        metrics = [
            from_record(*each, dataset) for each in zip(header["metrics"], columns, strict=True)
        ]
        metrics = _told_apart(metrics)
        scores = {
            metric.name: column if metric.is_computed else metric.score(pairs)
            for metric, column in zip(metrics, columns, strict=True)
        }
        notes = [Note(name, **note | {"tags": tuple(note["tags"])}) for note in header["notes"]]
        for note in notes:
            _check_fields(note)
        study = Study(dataset, {metric.name: metric for metric in metrics}, scores)
        return StudyFile(replace(study, corrections=_corrections(study, corrected)), notes)


def _check_fields(note: Note) -> None:
    texts = (note.pair, note.text, *note.tags, note.amr_a or "", note.amr_b or "")
    if not all(isinstance(text, str) for text in texts):
        raise ValueError("a note holds something that is not text")


def _told_apart(metrics: list[Metric]) -> list[Metric]:
    """Two runs of one function both come back as saved scores, and need a name each."""
    names = told_apart([metric.name for metric in metrics])
    return [
        replace(metric, key=name) if isinstance(metric, Given) else metric
        for metric, name in zip(metrics, names, strict=True)
    ]


def _corrected_records(corrections: Study) -> dict[str, dict[str, Any]]:
    return {
        pair.id: {
            "amr_a": pair.amr_a,
            "amr_b": pair.amr_b,
            "scores": {
                name: score
                for name in corrections.metrics
                if (score := corrections.score(name, pair.id)) != NOT_COMPUTED
            },
        }
        for pair in corrections.dataset.pairs
    }


def _corrections(study: Study, corrected: list[tuple[Pair, dict[str, Any]]]) -> Study | None:
    if not corrected:
        return None
    metrics = {name: each for name, each in study.metrics.items() if each.is_computed}
    scores = {
        name: [_score(known[name]) if name in known else NOT_COMPUTED for _, known in corrected]
        for name in metrics
    }
    return Study(
        replace(study.dataset, pairs=tuple(pair for pair, _ in corrected)), metrics, scores
    )


def _doubted(metric: dict[str, Any], scores: list[Score]) -> list[Score]:
    """Format 1's scores of a model that may not pool by the mean, each with a caution."""
    if not _MAY_BE_MISPOOLED.match(metric["signature"]):
        return scores
    caution = "an earlier semlens may have pooled this model wrongly: score these pairs anew"
    return [each if each.value is None else each._replace(caution=caution) for each in scores]


def _from_format_1(record: dict[str, Any]) -> dict[str, Any]:
    """In format 1 only the probe suite had contrasts, whose names told their meaning."""
    meanings = dict.fromkeys(PRESERVING, "kept") | dict.fromkeys(CHANGING, "changed")
    return record | {"meaning": meanings.get(record["contrast"], ""), "ratings": [], "texts": []}


@contextmanager
def _reading(path: Path) -> Iterator[IO[bytes]]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"could not read it: {error.strerror}", source=str(path)) from error


def _line(record: dict[str, Any]) -> bytes:
    return json.dumps(record, separators=(",", ":")).encode() + b"\n"


def _records(file: IO[bytes], source: str) -> Iterator[Any]:
    most, longest = map(limits.unpacked_bytes, (_MOST_UNPACKED, _LONGEST_LINE))
    most_values = profile.current().limits.study_values
    values_left, most_in_line = most_values, _MOST_IN_HEADER
    with gzip.GzipFile(fileobj=file, mode="rb") as packed:
        while line := packed.readline(longest):
            if packed.tell() > most or len(line) == longest:
                cause = f"it unpacks to more than the limit: {most >> 20:,} MB in all, and "
                cause += f"{longest >> 20} MB a line"
                raise InputError(cause, source=source)
            # Read as JSON, two bytes can swell to sixty, so the values are counted first.
            values = sum(map(line.count, b",:[{"))
            if values > min(values_left, most_in_line):
                cause = f"it unpacks to more than the limit: {most_values:,} values in all, and "
                cause += f"{_MOST_IN_PAIR:,} for a pair"
                raise InputError(cause, source=source)
            values_left, most_in_line = values_left - values, _MOST_IN_PAIR
            yield json.loads(line)


def _header(records: Iterator[Any], source: str) -> dict[str, Any]:
    header = next(records, None)
    if not isinstance(header, dict) or header.get("format") != _KIND:
        raise InputError("it is not a semlens study", source=source)
    if header["version"] > VERSION:
        cause = f"it has format {header['version']}, from a newer semlens: upgrade to open it"
        raise InputError(cause, source=source)
    return header


def _about(header: dict[str, Any], name: str) -> About:
    about = About(name, **header["about"])
    if language_code(about.language) != about.language:
        raise ValueError(f"its language {about.language!r} is unknown")
    known = {(each.about.title, each.about.citation): key for key, each in DATASETS.items()}
    return replace(
        about,
        scale=about.scale and (float(about.scale[0]), float(about.scale[1])),
        corpus=about.corpus or known.get((about.title, about.citation), ""),
    )


def _pair(record: dict[str, Any]) -> Pair:
    texts = {key: record[key] for key in _PAIR_TEXTS}
    if not all(isinstance(text, str | None) for text in texts.values()):
        raise ValueError(f"pair {record['id']} has a sentence or graph that is not text")
    lists: dict[str, Any] = {key: tuple(map(str, record[key])) for key in _PAIR_LISTS}
    if record["meaning"] not in get_args(Meaning):
        raise ValueError(f"pair {record['id']} neither keeps nor changes the meaning")
    return Pair(
        str(record["id"]),
        gold=_number(record["gold"]),
        meaning=record["meaning"],
        ratings=tuple((str(rater), _finite(value)) for rater, value in record["ratings"]),
        texts=tuple((str(heading), str(text)) for heading, text in record["texts"]),
        **texts,
        **lists,
    )


def _score(data: Any) -> Score:
    score = Score.from_data(data)
    return score._replace(value=_number(score.value))


def _number(value: Any) -> float | None:
    return None if value is None else _finite(value)


def _finite(value: Any) -> float:
    if not math.isfinite(value):
        raise ValueError(f"{value} is no score or rating")
    return value


@contextmanager
def _explained(source: str) -> Iterator[None]:
    try:
        yield
    except gzip.BadGzipFile as error:
        raise InputError(
            f"it is not a semlens study, or is damaged: {error}", source=source
        ) from error
    except (EOFError, zlib.error) as error:
        raise InputError("it is cut short or damaged", source=source) from error
    except KeyError as error:
        raise InputError(f"it is damaged: the field {error} is missing", source=source) from error
    except (
        ValueError,
        TypeError,
        AttributeError,
        IndexError,
        OverflowError,
        RecursionError,
    ) as error:
        raise InputError(f"it is damaged: {error}", source=source) from error
