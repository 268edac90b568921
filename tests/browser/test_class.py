"""A teacher, a projector and students, each in a browser of their own."""

import csv
from contextlib import ExitStack
from urllib.parse import urlencode

import pytest
import segno
from playwright.sync_api import expect

from semlens.studies.study_file import open_study_file
from tests.browser.conftest import PATIENCE_SECONDS
from tests.browser.dashboard import follow, settle, visit
from tests.browser.learning import finish_round, predict, press_twice

MARKUP = "<b>**Zoë**</b>"


@pytest.fixture
def url(serve):
    return serve("app.py", SEMLENS_MIRROR="/nonexistent")


@pytest.fixture
def arrive(browser):
    """`arrive(link)` opens a link in a browser that has seen nothing else."""
    with ExitStack() as contexts:

        def open_(link):
            context = contexts.enter_context(browser.new_context())
            context.set_default_timeout(PATIENCE_SECONDS * 1000)
            page = context.new_page()
            visit(page, link)
            return page

        yield open_


@pytest.fixture
def teacher(page, url):
    visit(page, f"{url}/Class?dataset=probes")
    press_twice(page.get_by_role("button", name="Open a class"))
    expect(page.locator("p.lead")).to_contain_text("is open. Nobody has handed anything in")
    settle(page)
    return page


def link_of(teacher):
    return teacher.locator(".invitation .link").inner_text()


def hand_in(student):
    press_twice(student.get_by_role("button", name="Hand in my"))
    expect(student.get_by_text("✓ Handed in")).to_be_visible()
    settle(student)


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name).click()
    return download.value.path()


def test_ratings_and_predictions_fill_the_projector(teacher, arrive):
    link = link_of(teacher)
    room, ann, bo = arrive(f"{link}&view=projector"), arrive(link), arrive(link)
    for student, digits in (ann, "0123450125"), (bo, "0123450125"):
        student.get_by_role("link", name="Rate ten pairs").click()
        finish_round(student, digits)
        hand_in(student)
    expect(room.get_by_text("2 students have rated")).to_contain_text("alpha of 1.00")
    expect(room.get_by_label("The class among the metrics")).to_contain_text("Smatch")

    bo.reload()
    follow(bo, bo.url.replace("mine=0", "mine=5"))
    expect(bo.get_by_text("It replaces your earlier entry.")).to_be_visible()
    hand_in(bo)
    expect(room.get_by_role("img", name="1 gave 0, 1 gave 5")).to_be_visible()
    expect(room.get_by_text("2 students have rated")).to_be_visible()

    follow(ann, "./Lessons?lesson=amr")
    predict(ann, 1)
    hand_in(ann)
    expect(room.get_by_text("1 prediction, hidden until")).to_be_visible()
    expect(room.locator(".votes :is(b, .answer)")).to_have_count(0)
    expect(room.get_by_role("button", name="Reveal")).to_have_count(0)
    press_twice(teacher.get_by_role("button", name="Reveal"))
    expect(room.locator(".votes b")).to_have_text(["0", "1", "0"])

    settle(teacher)
    study, _ = open_study_file(downloaded(teacher, "The ratings, as a study"))
    assert [len(pair.ratings) for pair in study.dataset.pairs] == [2] * 10
    teacher.locator('[class*="st-key-entry-student"]').get_by_role("button").first.click()
    expect(room.get_by_text("1 student has rated")).to_be_visible()


def test_a_students_words_wait_for_the_teacher(teacher, arrive):
    link = link_of(teacher)
    room, student = arrive(f"{link}&view=projector"), arrive(link)
    student.get_by_label("Nickname").fill(MARKUP)
    student.keyboard.press("Enter")
    settle(student)
    pair = {"a": "The goose chased the farmer.", "b": "The farmer chased the goose."}
    follow(student, f"./Fool?{urlencode(pair)}")
    hand_in(student)
    expect(room.get_by_text("1 pair waits for the teacher")).to_be_visible()
    assert "goose" not in room.content() and "Zoë" not in room.content()

    waiting = teacher.locator('[class*="st-key-entry-waiting"]')
    expect(waiting).to_contain_text(MARKUP)
    waiting.get_by_role("button", name="Show").click()
    shown = room.get_by_role("link", name=pair["a"]).first
    expect(shown).to_contain_text(f"Meant to differ, by {MARKUP}")
    expect(waiting).to_have_count(0)
    settle(teacher)
    with downloaded(teacher, "The Fool pairs").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["nickname"], row["sbert verdict"]) == (MARKUP, "fooled")
    shown.click()
    expect(room.locator('[data-graph="a"]')).to_contain_text("goose")


def test_a_class_is_joined_by_its_code_then_closed_and_deleted(teacher, arrive, url):
    code, link = teacher.locator(".invitation .code").inner_text(), link_of(teacher)
    assert link == f"{url}/Class?code={code}"
    picture = teacher.get_by_role("img", name="QR code").get_attribute("src")
    assert picture == segno.make_qr(link).png_data_uri(scale=8)
    expect(teacher.get_by_text("Only this computer can open that link")).to_be_visible()

    student = arrive(f"{url}/Class?teacher={code}")
    expect(student.get_by_text("not the teacher's link of any class")).to_be_visible()
    for typed, said in ("AAAA-AAAA", "No class has the code"), (code.lower(), "You are in class"):
        student.get_by_label("Class code").fill(typed)
        press_twice(student.get_by_role("button", name="Join"))
        expect(student.get_by_text(said)).to_be_visible()
        settle(student)
    follow(student, "./Lessons?lesson=amr&guess=1")
    expect(student.get_by_role("button", name="Hand in my prediction")).to_be_visible()
    press_twice(teacher.get_by_role("button", name="Close the class"), pause=0)
    expect(teacher.locator("p.lead")).to_contain_text("is closed")
    student.get_by_role("button", name="Hand in my prediction").click()
    expect(student.get_by_role("alert")).to_contain_text("The teacher has closed this class")

    teacher.get_by_role("button", name="Delete the class").click()
    teacher.get_by_role("button", name="Delete for good").click()
    expect(teacher.get_by_text("The class is deleted")).to_be_visible()
    expect(teacher.get_by_label("Your classes")).to_have_count(0)  # two presses opened one
    visit(student, link)
    expect(student.get_by_text("No class has the code")).to_be_visible()
