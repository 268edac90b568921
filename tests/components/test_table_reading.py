from components.html import metric_styles
from components.html.markup import join, number, table, tag
from components.shell.table_reading import read_sheet


def test_numbers_keep_their_precision_and_text_stays_text():
    row = [
        "007",
        number(-1 / 3),
        number(None),
        join(number(0.5), tag("small", "of 5")),
        "<td>&amp;",
    ]
    markup = join(
        table("abcde", [row, [tag("td", "Section", colspan=5)]]), metric_styles.signatures(["x|y"])
    )
    sheet = read_sheet("Title", markup)
    assert sheet.rows == [
        ["007", -1 / 3, None, "0.500 of 5", "<td>&amp;"],
        ["Section", None, None, None, None],
    ]
    assert sheet.signatures == ["x|y"]
