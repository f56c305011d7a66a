import pytest
from playwright.sync_api import expect

from support.bench import OPERATOR
from support.browser import settle
from support.shelf import shelve
from support.shelves import pages
from vouch.access.accounts import add_user
from vouch.documents.descriptions import describe_pending
from vouch.store.documents import documents

pytestmark = pytest.mark.browser


def click(page, role, name):
    page.get_by_role(role, name=name, exact=role == "button" and " " not in name).click()
    settle(page)


def test_an_operator_compares_labels_withdraws_reinstates_and_purges(bench, ws, site, dashboard):
    first = pages("bees", 1)["bees-0.md"]
    shelve(bench, "bees", first)
    bees = shelve(bench, "bees", first.replace("spring", "April"))
    page = dashboard.open(f"library?document={bees}")
    click(page, "tab", "Versions")
    expect(page.locator("del")).to_have_text("spring")

    markup = f"![pixel]({site.url}/pixel) **Hives**"
    click(page, "tab", "Title, tags and note")
    page.get_by_role("textbox", name="Title").fill(markup)
    click(page, "button", "Save")
    expect(page.get_by_role("heading", name="**Hives**")).to_be_visible()

    click(page, "tab", "Withdrawal")
    expect(page.get_by_text("Would withdraw 2 versions")).to_be_visible()
    page.get_by_label("Reason").fill("Out of date")
    click(page, "button", "Withdraw")
    expect(page.get_by_text("Withdrew 2 versions")).to_be_visible()
    click(page, "button", "Reinstate")
    expect(page.get_by_text("Reinstated 2 versions")).to_be_visible()
    assert bench.document("bees").served_version == 2

    page.get_by_text("Purge", exact=True).click()
    expect(page.get_by_text("Would erase")).to_be_visible()
    settle(page)
    page.get_by_label("Reason").fill("Asked to")
    click(page, "button", "Purge")
    expect(page.get_by_text("Nothing was erased")).to_be_visible()
    page.get_by_text("Erase it for good").click()
    click(page, "button", "Purge")
    expect(page.get_by_text("Erased 2 versions")).to_be_visible()
    expect(page.get_by_text("Hives")).to_have_count(0)
    assert site.statuses("/pixel") == []


def test_a_reader_finds_reads_and_is_recommended_only_what_is_served(bench, ws, dashboard):
    *_, withdrawn = (shelve(bench, name, text) for name, text in pages("bees", 3).items())
    shelve(bench, "trains", pages("trains", 1)["trains-0.md"])
    describe_pending(ws)
    with ws.store.write() as db:
        documents.set_state(db, withdrawn, "withdrawn", ws.now())
    page = dashboard.open(f"library?document={withdrawn}", token=add_user(ws, OPERATOR, "ada"))
    expect(page.get_by_text("There is no such document")).to_be_visible()
    expect(page.get_by_role("tab")).to_have_text(["Documents", "For you", "Tags"])
    page.get_by_label("Find").fill("bees")
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 to 2 of 2 documents")).to_be_visible()
    click(page, "button", "The bees of Aldmoor")
    expect(page.get_by_text("Summary", exact=True)).to_be_visible()
    expect(page.get_by_role("tab")).to_have_text(["Text", "Provenance"])
    click(page, "button", "All documents")
    expect(page.get_by_label("Find")).to_have_value("bees")
    click(page, "tab", "For you")
    expect(page.get_by_text("You read “The bees of Aldmoor”").first).to_be_visible()
    expect(page.get_by_text("Corve")).to_have_count(0)
