import re

import pytest
from playwright.sync_api import expect

from tests.browser.dashboard import score, visit


@pytest.mark.corpus
def test_the_fit_follows_the_features_and_an_error_opens_that_fit(page, serve):
    visit(page, f"{serve('app.py')}/SAND?language=esp")
    result = page.locator("table.refit .estimate b")
    ridge = page.locator("tr", has_text="submitted").locator(".estimate b").inner_text()
    expect(result).to_have_text(ridge)
    page.locator(".st-key-url-features").get_by_text("AnglE").click()
    expect(result).not_to_have_text(ridge)
    page.locator(".st-key-url-regressor").get_by_text("Random forest").click()
    errors = page.locator(".st-key-table-largest-errors")
    expect(errors.locator(".sentences a").first).to_have_attribute("href", re.compile("forest"))
    spearman, predicted = (
        result.inner_text(),
        errors.locator("td data").nth(1).get_attribute("value"),
    )

    errors.locator(".sentences a").first.click()
    expect(page.locator(".st-key-pager")).to_contain_text("1 of 8 in the largest errors")
    expect(
        page.get_by_text("SAND is your own fit here: Random forest, with ST, 1-grams")
    ).to_be_visible()
    assert float(score(page, "sand").inner_text()) == pytest.approx(float(predicted), abs=0.0006)
    expect(page.locator(".notice.ignored")).to_have_count(0)
    waterfall = page.locator("table.waterfall")
    end = waterfall.locator("tr").last.locator("b").inner_text()
    assert float(end) == pytest.approx(float(predicted), abs=0.0001)
    expect(waterfall).not_to_contain_text("AnglE")
    expect(page.get_by_text("there is no Spanish parser").first).to_be_visible()

    page.get_by_role("link", name="the largest errors").click()
    expect(result).to_have_text(spearman)
