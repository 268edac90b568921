"""A table of ours read back from its HTML, so that every table on a page can be downloaded."""

from html.parser import HTMLParser

from semlens.export.tables.sheets import Cell, Sheet


def read_sheet(title: str, markup: str) -> Sheet:
    reader = _Reader()
    reader.feed(markup)
    header, *rows = reader.rows
    padded = [[*row, *[None] * (len(header) - len(row))] for row in rows]
    return Sheet(title, [str(cell or "") for cell in header], padded, signatures=reader.signatures)


class _Reader(HTMLParser):
    """A cell that holds just one `data` element is that number. Any other is its text."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[list[Cell]] = []
        self.signatures: list[str] = []
        self._text = ""
        self._numbers: list[tuple[str | None, int]] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        if tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th", "code"):
            self._text, self._numbers = "", []
        elif tag == "data":
            self._numbers.append((attributes.get("value"), len(self._text.strip())))
        elif self._text.strip() and ("dir" in attributes or attributes.get("class") == "chip"):
            self._text += " | "
        elif tag == "small":
            self._text += " "

    def handle_data(self, data: str) -> None:
        self._text += data

    def handle_endtag(self, tag: str) -> None:
        if tag == "code":
            self.signatures.append(self._text)
        elif tag in ("td", "th"):
            self.rows[-1].append(self._cell())

    def _cell(self) -> Cell:
        words = self._text.split()
        if len(words) == len(self._numbers) == 1 and not self._numbers[0][1]:
            value = self._numbers[0][0]
            return float(value) if value else None
        return " ".join(words)
