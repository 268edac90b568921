"""Text, tables and documents in LaTeX."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import groupby

from semlens.export.tables.cells import Cell, Sheet, shown
from semlens.export.text import one_line

__all__ = ["document", "escape", "table"]

_COMMANDS = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar\allowbreak{}",  # signatures have no spaces to break at
    '"': r"\texttt{\char34}",  # the default text font has no straight quote
    "`": r"\`{}",
    "²": r"\textsuperscript{2}",
    "³": r"\textsuperscript{3}",
    "ε": r"$\varepsilon$",
    "ρ": r"$\rho$",
    "−": "$-$",
    "≠": r"$\neq$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "±": r"$\pm$",
    "×": r"$\times$",
    "→": r"$\rightarrow$",
    "†": r"$\dagger$",
    "‡": r"$\ddagger$",
}
# pdflatex sets these with no package, as it does Latin letters under the common accents.
_NATIVE = "ßæÆøØœŒłŁı¿¡“”‘’–—…€£°§"
_ACCENTED = re.compile("[A-Za-z][\u0300-\u0304\u0306-\u0308\u030a-\u030c\u0327]")
_LIGATURE = re.compile(r"([-',])(?=\1)")
_OTHER_SCRIPT = r"\otherscript"
_OTHER_SCRIPT_SETUP = r"""% Some of this text is in a script that pdflatex can't set, and shows as [?]. Compile with lualatex
% or xelatex and a font that has the script; for right to left, add \usepackage[bidi=basic]{babel}.
\providecommand{\otherscript}[1]{\ifdefined\Umathchar#1\else\textbf{[?]}\fi}
"""  # noqa: E501
_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2.5cm]{geometry}
\usepackage{booktabs,graphicx,longtable}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\setlength{\belowcaptionskip}{1ex}
\setlength{\emergencystretch}{3em}
"""
_UNICODE_PREAMBLE = r"""\ifdefined\Umathchar
  \usepackage{fontspec}
  \ifdefined\directlua\usepackage[english,bidi=basic]{babel}\fi
  \IfFontExistsTF{DejaVu Sans}{\setmainfont{DejaVu Sans}[Scale=0.9]}{}
\fi
"""
# In characters of the table's font, on a page of one column.
_LINE, _GUTTER, _NARROWEST, _LONG = 95, 3, 14, 28
_LINES_ON_A_PAGE = 45


def escape(text: str) -> str:
    r"""Text that LaTeX sets as it is.

    >>> print(escape("S²match: 5% of a_b"))
    S\textsuperscript{2}match: 5\% of a\_b
    """
    pieces = []
    for word in unicodedata.normalize("NFC", one_line(text)).split(" "):
        runs = ((known, "".join(run)) for known, run in groupby(word, _is_known))
        pieces.append(
            "".join(_spelled(run) if known else f"{_OTHER_SCRIPT}{{{run}}}" for known, run in runs)
        )
    return " ".join(pieces)


def table(sheet: Sheet) -> str:
    """A booktabs table to paste into a paper, which says in a comment what it needs."""
    widths = _wrapped_widths(sheet)
    height = sum(
        max(math.ceil(_length(cell) / (width or math.inf)) or 1 for cell, width in cells)
        for cells in (zip(row, widths, strict=True) for row in sheet.rows)
    )

    mark_ems = sheet.mark_ems

    def line(cells: Iterable[str]) -> str:
        text = " & ".join(cells)
        # After a rule or the end of a row, these would be read as its options.
        return "{}" * text.startswith(("[", "*")) + text + r" \\"

    columns = "@{}" + "".join("r" if numeric else "l" for numeric in sheet.numeric) + "@{}"
    head = [r"\toprule", line(map(_heading, sheet.headings, widths)), r"\midrule"]
    body = [*(line(map(_cell, row, widths, mark_ems)) for row in sheet.rows), r"\bottomrule"]
    caption = rf"\caption{{{escape(sheet.title)}}}"
    if height > _LINES_ON_A_PAGE:
        packages = "booktabs,longtable"
        lines = [r"\begingroup\small", rf"\begin{{longtable}}{{{columns}}}", caption + r" \\"]
        lines += [*head, r"\endfirsthead", *head, r"\endhead", *body, r"\end{longtable}"]
        lines += [*_notes(sheet), r"\endgroup"]
    else:
        packages = "booktabs,graphicx"
        lines = [r"\begin{table}[htbp]", r"\centering\small", caption]
        lines += [
            r"\providecommand{\resizebox}[3]{#3}% With graphicx, a wide table shrinks to fit.",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        ]
        lines += [rf"\begin{{tabular}}{{{columns}}}", *head, *body, r"\end{tabular}}"]
        lines += [*_notes(sheet), r"\end{table}"]
    text = "\n".join(lines) + "\n"
    setup = _OTHER_SCRIPT_SETUP if _OTHER_SCRIPT in text else ""
    return f"% In the preamble: \\usepackage{{{packages}}}\n{setup}{text}"


def document(blocks: Sequence[str]) -> str:
    """A whole document of blocks that are LaTeX already."""
    body = "\n\n".join(block.strip() for block in blocks)
    setup = _OTHER_SCRIPT_SETUP + _UNICODE_PREAMBLE if _OTHER_SCRIPT in body else ""
    return f"{_PREAMBLE}{setup}\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"


def _is_known(character: str) -> bool:
    if character.isascii() or character in _COMMANDS or character in _NATIVE:
        return True
    return character < "ƀ" and bool(_ACCENTED.fullmatch(unicodedata.normalize("NFD", character)))


def _spelled(text: str) -> str:
    return _LIGATURE.sub(r"\1{}", "".join(_COMMANDS.get(each, each) for each in text))


def _length(cell: Cell) -> int:
    return len("".join(shown(cell)))


def _wrapped_widths(sheet: Sheet) -> list[int | None]:
    """For each column, the width at which its text wraps, or None if it needn't."""
    lengths = [
        max([min(len(heading), _LONG), *map(_length, cells)])
        for heading, cells in zip(sheet.headings, sheet.columns, strict=True)
    ]
    long = [
        length > _LONG and not numeric
        for length, numeric in zip(lengths, sheet.numeric, strict=True)
    ]
    fixed = sum(length for length, wraps in zip(lengths, long, strict=True) if not wraps)
    room = _LINE - fixed - _GUTTER * len(lengths)
    share = max(_NARROWEST, room // max(1, sum(long)))
    return [
        share if wraps and length > share else None
        for length, wraps in zip(lengths, long, strict=True)
    ]


def _heading(text: str, width: int | None) -> str:
    return _cell(text, width or (_LONG if len(text) > _LONG else None), 0)


def _cell(cell: Cell, width: int | None, mark_ems: float) -> str:
    text, aside, mark = map(escape, shown(cell))
    if width and isinstance(cell, str):
        return rf"\parbox[t]{{{width / _LINE:.2f}\linewidth}}{{\raggedright {text}\strut}}"
    if mark_ems:
        raised = mark if mark in ("", "*") else rf"\textsuperscript{{{mark}}}"
        text += rf"\makebox[{mark_ems}em][l]{{{raised}}}"
    return rf"{text} {{\scriptsize {aside}}}" if aside else text


def _notes(sheet: Sheet) -> list[str]:
    notes = list(map(escape, sheet.notes))
    if sheet.signatures:
        notes.append(escape(f"Signatures: {'; '.join(sheet.signatures)}"))
    if not notes:
        return []
    return [r"\par\smallskip{\footnotesize\raggedright", *(rf"{note}\par" for note in notes), "}"]
