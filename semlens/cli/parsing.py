"""`semlens parse`."""

from pathlib import Path

from semlens.base.text_files import read_text
from semlens.cli.studies import workspace
from semlens.cli.terminal import progress_bar, say
from semlens.errors import InputError, ParseFailure
from semlens.parsers import get_parser
from semlens.parsers.cautions import cautions
from semlens.parsers.parsing import parse_sentences


def print_parses(path: Path, parser_name: str) -> None:
    """A block for each line with text. A failure keeps its place, as a header with no graph."""
    parser = get_parser(parser_name)
    lines = enumerate((" ".join(line.split()) for line in read_text(path).split("\n")), 1)
    sentences = {number: line for number, line in lines if line}
    if not sentences:
        raise InputError("it holds no sentences", source=str(path))
    with progress_bar() as progress:
        parser.fetch(progress)
        parses = parse_sentences(sentences.values(), parser, workspace().cache, progress)
    for number, sentence in sentences.items():
        parse = parses[sentence]
        failed = isinstance(parse, ParseFailure)
        for warning in [f"not parsed: {parse}"] if failed else cautions(sentence):
            say(f"warning: {path}, line {number}: {warning}")
        print(f"# ::id {number}\n# ::snt {sentence}\n{'# ::problem ' * failed}{parse}\n")
    say(f"The graphs are machine-made by {parser.title} ({parser.signature}).")
