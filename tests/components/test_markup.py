from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st

from components.html.markup import number, tag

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


def test_a_missing_number_is_a_dash_with_its_reason():
    read = Reader(number(float("nan"), why="no graph"))
    assert (read.text, read.tags[0][1]["data-tip"]) == ("–", "no graph")
