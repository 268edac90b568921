"""Shorthand for reading a file that a test writes out. The sentences are model-written."""

from dataclasses import replace
from pathlib import Path

from semlens.datasets.user_files import Upload, guess_layout, read_upload, to_user_file

CASES = Path(__file__).parents[2] / "cases" / "files"
HUNT, SLEEP = "(h / hunt-01 :ARG0 (o / owl))", "(s / sleep-01 :ARG0 (o / owl))"


def upload(content, name="in.csv"):
    return Upload(name, content.encode() if isinstance(content, str) else content)


def table_of(content, name="in.csv", **options):
    return read_upload(upload(content, name), **options)


def opened(table, **corrections):
    return to_user_file(table, replace(guess_layout(table), **corrections))


def triples(table):
    return [(p.sentence_a, p.sentence_b, p.gold) for p in opened(table).dataset.pairs]
