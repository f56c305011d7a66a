import pytest
from playwright.sync_api import expect

from support.browser import close_dialog
from support.quillet import shelve_pages
from vouch.wiki import graph
from vouch.wiki.publishing import publish

pytestmark = pytest.mark.browser


def test_an_edge_opens_its_sentence_and_a_name_its_neighbourhood(bench, ws, dashboard):
    shelve_pages(bench)
    publish(ws)
    page = dashboard.open(f"wiki?article={graph.list_entities(ws, 'Quillet')[0].id}")
    page.get_by_text("Graph", exact=True).click()
    page.get_by_role("button", name="Quillet uses Fernbase", exact=True).press("Enter")
    expect(page.get_by_role("dialog").locator("mark")).to_have_text(
        "Quillet uses Fernbase for storage on each machine."
    )
    close_dialog(page)
    page.locator(f'[data-part="{graph.list_entities(ws, "Norvale")[0].id}"] circle').click()
    expect(page.get_by_role("button", name="Piet Zyxwombat belongs to Norvale")).to_be_attached()
