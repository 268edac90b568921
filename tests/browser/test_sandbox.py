import re
from urllib.parse import urlencode

from playwright.sync_api import expect

from semlens.metrics.encoders import models
from tests.browser.dashboard import card, score, settle, visit

SMALL = {"dataset": "probes", "sbert.model": models.MINILM, "bertscore.model": models.ROBERTA_BASE}
HUNT = "(h / hunt-01\n    :ARG0 (o / owl)\n    :ARG1 (m / mouse))"
GRAPHS = {"dataset": "probes", "metrics": "smatch", "a": "", "b": "", "amr_a": HUNT, "amr_b": HUNT}


def sandbox(page, serve, params):
    visit(page, f"{serve('app.py')}/Sandbox?{urlencode(params, doseq=True)}")


def type_pair(page, a, b):
    page.get_by_label("Sentence A").fill(a)
    page.get_by_label("Sentence B").fill(b)
    page.get_by_role("button", name="Compare").click()


def test_a_typed_pair_gets_graphs_every_score_and_its_explanation(page, serve):
    sandbox(page, serve, SMALL | {"why": "bertscore"})
    type_pair(page, "Herons wade in the creek.", "Birds stand in the stream.")
    expect(score(page, "bertscore")).to_have_text("0.910")
    for metric in ("smatch", "s2match", "sbert"):
        expect(score(page, metric)).to_have_text(re.compile(r"0\.\d{3}"))
    expect(page.get_by_text("machine-made by the built-in parser")).to_be_visible()
    page.locator('[data-sentence="a"] [data-word]', has_text="creek").hover()
    expect(page.locator('[data-graph="a"] [data-node][data-lit]')).to_contain_text("creek")
    page.get_by_role("button", name="Explain BERTScore").click()
    expect(page.locator("tr", has_text="their harmonic mean")).to_contain_text("0.910")
    expect(page.locator("table.history tbody tr")).to_have_count(2)


def test_a_variation_moves_the_score_and_a_link_restores_it(page, serve):
    sandbox(page, serve, GRAPHS)
    page.get_by_role("button", name="Negate B").click()
    expect(card(page, "smatch")).to_contain_text("0.923▼ 0.077")
    expect(page.locator(".stack .notice")).to_contain_text("Graph B: added hunt-01 :polarity -")
    page.reload()
    expect(score(page, "smatch")).to_have_text("0.923")


def test_the_history_brings_a_pair_back(page, serve):
    sandbox(page, serve, GRAPHS)
    page.get_by_role("button", name="Swap :ARG0 and :ARG1 in A").click()
    expect(score(page, "smatch")).to_have_text("0.667")
    page.locator("table.history .sentences a").nth(1).click()
    expect(score(page, "smatch")).to_have_text("1.000")


def test_a_penman_error_points_at_its_line_and_keeps_the_text(page, serve):
    sandbox(page, serve, GRAPHS)
    broken = HUNT.replace("owl", "barn owl")
    page.get_by_text("Edit or paste the graphs").click()
    page.get_by_role("textbox", name="Graph B").fill(broken)
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_role("alert")).to_contain_text("Graph B, line 2: stray token 'owl'")
    expect(page.get_by_role("alert").locator("mark")).to_contain_text("barn owl")
    expect(page.get_by_role("textbox", name="Graph B")).to_have_value(broken)
    expect(card(page, "smatch")).to_contain_text("Missing")


def test_a_model_that_cannot_load_says_why_and_the_others_show(page, serve, tmp_path):
    params = {
        "a": "Owls hunt.",
        "b": "Owls eat.",
        "metrics": ["smatch", "sbert"],
        "sbert.model": tmp_path,
    }
    sandbox(page, serve, GRAPHS | params)
    expect(card(page, "sbert")).to_contain_text("could not load")
    expect(score(page, "smatch")).to_have_text("1.000")


def test_markup_in_a_sentence_stays_text(page, serve):
    typed = '<img src=x onerror="document.title=1"> **bold** &amp; $x$ שלום'
    sandbox(page, serve, {"dataset": "probes", "metrics": "smatch"})
    type_pair(page, typed, "El perro no come la carne.")
    expect(page.locator("table.history .sentences span").first).to_have_text(typed)
    expect(page.get_by_text("Sentence B: it does not look like English")).to_be_visible()
    settle(page)
    expect(page.locator(".stMain img")).to_have_count(0)


def test_a_pair_opens_in_the_sandbox_with_its_graphs(page, serve):
    visit(page, f"{serve('app.py')}/Pair?dataset=probes&metrics=smatch&source=paraphrase")
    expected, sentence = (
        score(page, "smatch").inner_text(),
        page.locator(".pair-text p").last.inner_text(),
    )
    page.get_by_role("link", name="Open in sandbox").click()
    expect(page.get_by_label("Sentence B")).to_have_value(sentence)
    expect(score(page, "smatch")).to_have_text(expected)
