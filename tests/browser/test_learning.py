"""The lessons and the two games, with no corpus on disk."""

import pytest
from playwright.sync_api import expect

from components.classroom.lessons import LESSONS
from tests.browser.dashboard import go_to, settle, visit


@pytest.fixture
def url(serve):
    return serve("app.py", SEMLENS_MIRROR="/nonexistent")


def predict(page, option=0):
    page.locator(".stMain [role=radiogroup] label").nth(option).click()
    page.get_by_test_id("stFormSubmitButton").get_by_role("button").click()
    expect(page.locator(".stMain .notice", has_text="predicted")).to_be_visible()
    settle(page)


def test_each_lesson_asks_before_it_reveals_and_leads_to_the_next(page, url):
    visit(page, f"{url}/Lessons")
    for lesson in LESSONS.values():
        expect(page.locator(".stMain h1")).to_have_text(lesson.title)
        settle(page)
        evidence = page.locator(".stMain :is([data-graph-view], table, .card, .stSelectbox)")
        expect(evidence).to_have_count(0)
        predict(page)
        expect(evidence.first).to_be_visible()
        page.get_by_role("link", name="Next:").click()
    expect(page.locator(".stMain h1")).to_have_text("Rate it yourself")


def test_a_student_aligns_nodes_and_then_sees_the_best_alignment(page, url):
    visit(page, f"{url}/Lessons?lesson=smatch")
    predict(page)
    for concept, total in ("chase-01", "0.250"), ("dog", "0.375"), ("cat", "0.500"):
        page.get_by_role("combobox", name=f"Partner in B of {concept}").click()
        page.get_by_role("option", name=concept).click()
        expect(page.locator("[data-score]")).to_have_text(total)
    expect(page.get_by_text("The answer")).to_have_count(0)
    page.get_by_text("Show the best alignment").click()
    expect(page.get_by_text("The answer: Chaser with chaser")).to_be_visible()
    expect(page.locator("[data-score]")).to_have_text(["0.500", "0.750"])


def test_rating_is_blind_until_all_ten_are_given(page, url):
    visit(page, f"{url}/Rate?dataset=probes")
    expect(page.locator(".stMain :is(table, data)")).to_have_count(0)
    groups = page.locator(".stMain .stButtonGroup")
    expect(groups).to_have_count(10)
    for place in range(9):
        groups.nth(place).get_by_text(str(place % 6), exact=True).click()
    page.get_by_role("button", name="Show how I did").click()
    expect(page.get_by_text("Still to be rated: pair 10.")).to_be_visible()
    groups.nth(9).get_by_text("5", exact=True).click()
    page.get_by_role("button", name="Show how I did").click()
    expect(page.locator("p.lead")).to_contain_text("with a Spearman of")
    expect(page.locator("table.scored tbody tr")).to_have_count(10)
    assert "mine=0123450125" in page.url


def test_swapped_roles_split_the_metrics_by_keyboard_alone(page, url):
    visit(page, f"{url}/Glossary?metrics=lensmatch&metrics=sbert")
    go_to(page, "Fool a metric")
    page.get_by_label("Sentence A").focus()
    page.keyboard.type("The goose chased the farmer.")
    page.keyboard.press("Tab")
    page.keyboard.type("The farmer chased the goose.\n")
    expect(page.get_by_role("status")).to_contain_text(
        "You fooled Sentence-BERT, but not lensmatch"
    )
    expect(page.locator("table.history tbody tr")).to_have_count(1)


def test_the_ledger_of_lensmatch_adds_up_with_its_penalty(page, url):
    visit(page, f"{url}/Pair?dataset=probes&id=park.negation&align=lensmatch&why=lensmatch")
    penalty = page.locator("tr[data-status=penalty]")
    expect(penalty).to_contain_text("polarity")
    credits = page.locator("[data-credit]").all_inner_texts()
    total = sum(float(credit.replace("−", "-")) for credit in credits)
    assert total == pytest.approx(float(page.locator("[data-score]").inner_text()), abs=0.004)
    penalty.hover()
    expect(page.locator('[data-edge=":polarity"]')).to_have_attribute("data-lit", "")
    expect(page.locator('.card[data-metric="lensmatch"]')).to_contain_text("trained")
