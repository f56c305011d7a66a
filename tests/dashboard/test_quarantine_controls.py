from datetime import timedelta

from playwright.sync_api import expect

from support.bench import OPERATOR
from support.browser import settle
from support.shelf import shelve
from support.texts import BREAD
from vouch.withdrawal import quarantine


def test_an_admin_previews_a_quarantine_applies_it_and_releases_it(bench, dashboard):
    shelve(bench, "bread", BREAD)
    page = dashboard.open("sources?source=library")
    page.get_by_role("button", name="Quarantine").click()
    expect(page.get_by_text("Would stop fetching and withdraw 1 version of 1 document.")).to_be_visible()
    settle(page)
    assert bench.document("bread").served_version == 1

    page.get_by_role("button", name="Quarantine source").click()
    expect(page.get_by_text("In quarantine")).to_be_visible()
    settle(page)
    assert bench.document("bread").served_version is None

    page.get_by_role("button", name="Release").click()
    page.get_by_role("button", name="Release source").click()
    expect(page.get_by_role("cell", name="released")).to_be_visible()
    assert bench.document("bread").served_version == 1


def test_a_quarantine_ends_without_serving_what_it_took_out(bench, ws, dashboard, tmp_path):
    planted = shelve(bench, "bread", BREAD)
    quarantine(ws, OPERATOR, "library", ws.now() - timedelta(days=1))
    page = dashboard.open(f"library?document={planted}")
    expect(page.get_by_text("quarantined", exact=True)).to_be_visible()
    expect(page.get_by_test_id("stMain")).not_to_contain_text("reinstate")
    page.get_by_role("link", name="Health").click()
    expect(page.get_by_text("The source library is in quarantine")).to_be_visible()
    settle(page)
    page.get_by_test_id("stHorizontalBlock").filter(has_text="in quarantine").get_by_role("link").click()
    page.get_by_role("button", name="Release").click()
    expect(page.get_by_text("Keeping a sourdough starter").locator("visible=true")).to_be_visible()
    page.screenshot(path=tmp_path / "quarantine.png")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="End quarantine").click()
    page.get_by_role("button", name="It is clean").dblclick()
    expect(page.get_by_role("button", name="Run now")).to_be_visible()
    expect(page.get_by_text("In quarantine")).to_have_count(0)
    assert bench.document("bread").served_version is None
