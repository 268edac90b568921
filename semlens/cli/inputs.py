"""The options that say which file holds a user's pairs, and how it is laid out."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from semlens.base.languages import ENGLISH
from semlens.cli.terminal import say
from semlens.errors import InputError

if TYPE_CHECKING:
    from semlens.datasets.tables import Table
    from semlens.datasets.user_files import Layout, UserFile

_PARALLEL: tuple[Literal["amr", "text"], ...] = ("amr", "text")
_Column = Annotated[str | None, Option(metavar="COLUMN", help="Its column. By default, guessed.")]


@dataclass(frozen=True)
class InputOptions:
    """Two parallel files in place of one, and corrections to the guessed layout."""

    amr: Annotated[
        tuple[Path, Path] | None, Option(metavar="A B", help="Two parallel PENMAN files instead.")
    ] = None
    text: Annotated[
        tuple[Path, Path] | None,
        Option(metavar="A B", help="Two files with a sentence on each line instead."),
    ] = None
    sentence_a: _Column = None
    sentence_b: _Column = None
    gold: _Column = None
    amr_a: _Column = None
    amr_b: _Column = None
    id: _Column = None
    source: _Column = None
    scale: Annotated[
        tuple[float, float] | None, Option(metavar="LOW HIGH", help="The scale of the ratings.")
    ] = None
    metric_column: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="A column of scores, to compare as a metric."),
    ] = None
    slice_column: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="A column to slice by.")
    ] = None
    ratings: Annotated[Path | None, Option(help="A file with a rating on each line.")] = None
    header: Annotated[
        bool | None,
        Option(
            "--header/--no-header", help="Whether the first row holds names. By default, guessed."
        ),
    ] = None
    sheet: Annotated[str | None, Option(help="The sheet of an XLSX file.")] = None

    @property
    def paths(self) -> list[Path | None]:
        """The files that these options name."""
        return [*(self.amr or ()), *(self.text or ()), self.ratings]

    def read(self, file: Path | None, language: str = ENGLISH) -> "UserFile":
        """The pairs in a file, or in the two parallel ones. Guesses and warnings go to stderr."""
        from semlens.datasets.user_files import describe_guess, from_disk, read_upload, to_user_file

        kinds = [kind for kind in _PARALLEL if getattr(self, kind)]
        if len(kinds) + bool(file) != 1:
            raise InputError("give either one file of pairs, or --amr or --text with two files")
        table = read_upload(
            *map(from_disk, [file] if file else getattr(self, kinds[0])),
            kind=kinds[0] if kinds else None,
            ratings=from_disk(self.ratings) if self.ratings else None,
            header=self.header,
            sheet=self.sheet,
        )
        layout = self._layout(table)
        if said := describe_guess(table, layout):
            say(said)
        source = to_user_file(table, layout, language)
        for warning in source.warnings:
            say(f"warning: {warning}")
        return source

    def _layout(self, table: "Table") -> "Layout":
        """The guess, corrected. A column that a flag names loses the role guessed for it."""
        from semlens.datasets.tables import column_name
        from semlens.datasets.user_files import guess_layout
        from semlens.datasets.user_files.layout import ROLES

        guess = guess_layout(table)
        roles = {role: getattr(self, role) for role in ROLES if getattr(self, role)}
        metrics, slices = tuple(self.metric_column or ()), tuple(self.slice_column or ())
        taken = set(map(column_name, [*roles.values(), *metrics, *slices]))
        freed: dict[str, Any] = {
            role: None for role in ROLES if column_name(getattr(guess, role) or "") in taken
        }
        layout = replace(
            guess,
            **freed | roles,
            metrics=metrics or guess.metrics,
            slices=slices or tuple(name for name in guess.slices if column_name(name) not in taken),
        )
        is_guessed = layout.gold == guess.gold
        return replace(layout, scale=self.scale or (guess.scale if is_guessed else None))
