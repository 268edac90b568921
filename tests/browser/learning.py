"""Steps that the tests of the lessons, the games and a class share."""

from playwright.sync_api import expect

from tests.browser.dashboard import settle


def press_twice(button, pause=100):
    """As an impatient hand does, without waiting for the page to change."""
    button.focus()
    button.evaluate(
        """(button, pause) => new Promise((done) => {
          button.click();
          setTimeout(() => done(button.click()), pause);
        })""",
        pause,
    )


def predict(page, option=0):
    page.locator(".stMain [role=radiogroup] label").nth(option).click()
    page.get_by_test_id("stFormSubmitButton").get_by_role("button").click()
    expect(page.locator(".stMain .notice", has_text="predicted")).to_be_visible()
    settle(page)


def rate(page, digits, start=0):
    groups = page.locator(".stMain .stButtonGroup")
    expect(groups).to_have_count(10)
    for place, digit in enumerate(digits, start):
        groups.nth(place).get_by_text(digit, exact=True).click()
    settle(page)


def finish_round(page, digits, start=0):
    rate(page, digits, start)
    page.get_by_role("button", name="Show how I did").click()
    expect(page.locator("p.lead")).to_contain_text("with a Spearman of")
    settle(page)


def chosen_ratings(page):
    return page.locator('.stMain .stButtonGroup button[aria-checked="true"]')
