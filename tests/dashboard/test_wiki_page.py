import pytest
from playwright.sync_api import expect

from support.shelf import shelve
from support.shelves import pages
from vouch.wiki.publishing import publish

pytestmark = pytest.mark.browser


def test_the_page_says_what_changed_and_which_source_caused_it(bench, ws, dashboard):
    for name, text in pages("bees", 2).items():
        shelve(bench, name, text, source="club")
    for sentence in ("The oldest hive holds forty frames of comb.", "Smoke from <b>dried</b> hay calms a colony."):
        shelve(bench, "hives", f"# Bee hives\n\n{sentence}\n\nBeekeepers open their hives in spring.", "institute")
        publish(ws)
    page = dashboard.open("wiki")
    page.get_by_role("tab", name="Timeline").click()
    expect(page.get_by_role("heading", name="Trends")).to_be_visible()
    page.get_by_role("tab", name="Recent changes").click()
    expect(page.get_by_text("“Bee hives” (institute) was edited.")).to_be_visible()

    page.goto(f"{dashboard.url}/wiki?article=topic-1")
    page.get_by_role("tab", name="What changed").click()
    expect(page.locator("del")).to_contain_text(["The oldest hive holds forty frames of comb."])
    expect(page.locator(".v-line", has_text="Smoke from <b>dried</b> hay calms a colony.")).to_be_visible()
