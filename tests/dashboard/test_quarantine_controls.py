from playwright.sync_api import expect

from support.browser import settle
from support.shelf import shelve
from support.texts import BREAD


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
