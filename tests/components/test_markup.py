from html.parser import HTMLParser

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from components.html.markup import number, table, tag
from components.results import charts

texts = st.lists(st.sampled_from(["<td>", "</p>", '"', "'", "&amp;", "{0}", "<!--", "é", " "])).map(
    "".join
)


class Reader(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(markup)

    def handle_starttag(self, name, attributes):
        self.tags.append((name, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@given(texts)
def test_text_stays_text_in_elements_and_attributes(text):
    read = Reader(tag("p", [text], data_tip=text))
    assert (read.tags, read.text) == ([("p", {"data-tip": text})], text)


@given(texts)
def test_text_stays_text_in_a_table(text):
    read = Reader(table([], [[text]]))
    assert ([name for name, _ in read.tags].count("td"), read.text) == (1, text)


def test_a_missing_number_is_a_dash_with_its_reason():
    read = Reader(number(float("nan"), why="no graph"))
    assert (read.text, read.tags[0][1]["data-tip"]) == ("–", "no graph")


def test_a_scatter_has_the_scored_pairs_and_knows_their_ids():
    columns = {"gold": [1.0, 4.0], "sentence_a": ["<b>x</b>", "y"], "sentence_b": ["z", None]}
    frame = pd.DataFrame(columns, index=["kept", "unscored"])
    chart = charts.against_rating(frame[::-1], pd.Series({"kept": 0.5}), charts.NEUTRAL)
    assert chart["dataset"]["source"].to_numpy().tolist() == [[1, 0.5, 1, "kept", "<b>x</b>", "z"]]
    assert charts.pair_at(chart, 0) == "kept"
