"""What every page has: the header, the menu, Back and Copy link."""

import pytest
from playwright.sync_api import expect

from tests.browser.dashboard import settle, visit


@pytest.fixture
def url(serve):
    return serve("app.py")


def test_the_top_edge_of_the_pagers_buttons_takes_clicks(page, url):
    page.set_viewport_size({"width": 1280, "height": 800})
    visit(page, f"{url}/Pair?dataset=probes&metrics=smatch")
    for name in "Next", "Previous", "Open in sandbox":
        before = page.url
        page.locator(".st-key-pager :is(button, a)", has_text=name).click(
            position={"x": 20, "y": 2}
        )
        expect(page).not_to_have_url(before)
        if name != "Open in sandbox":
            expect(page.locator(".stMain h1")).to_contain_text(page.url.rpartition("id=")[2])
            settle(page)


def test_back_returns_to_the_readers_place_in_a_list(page, url):
    visit(page, f"{url}/Disagreement?dataset=probes&n=30")
    row = page.locator("td.sentences a").nth(25)
    row.scroll_into_view_if_needed()
    row.click()
    expect(page.locator(".stMain h1")).to_contain_text("Pair")
    expect(page.locator(".stMain h1")).to_be_in_viewport()
    settle(page)
    page.go_back()
    expect(row).to_be_in_viewport()


def test_on_a_phone_the_menu_button_covers_no_text(page, url):
    page.set_viewport_size({"width": 390, "height": 700})
    visit(page, f"{url}/Glossary")
    button = page.get_by_test_id("stExpandSidebarButton").bounding_box()
    assert button["y"] + button["height"] <= page.locator(".stMain").bounding_box()["y"]


def test_a_copied_link_names_its_dataset(page, url):
    page.context.grant_permissions(["clipboard-read"])
    visit(page, f"{url}/Glossary")
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").startswith(f"{url}/Glossary?dataset=")
