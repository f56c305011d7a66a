import pytest
from playwright.sync_api import expect

from support.browser import settle
from support.quarter import copy_into, reviewed_quarter
from vouch.catalogue.sync import sync
from vouch.sources import quarterly

pytestmark = pytest.mark.sqlite  # Each test copies a workspace's folder.


@pytest.fixture
def ws(bench, tmp_path_factory):
    return copy_into(bench, reviewed_quarter(tmp_path_factory.getbasetemp()))


def card(page, source_id):
    return page.locator("[class*=st-key-proposal-]").filter(has=page.get_by_role("link", name=source_id))


def test_an_admin_applies_one_proposal_and_dismisses_another(ws, dashboard):
    page = dashboard.open("quarterly")
    expect(card(page, "flaky")).to_contain_text("4 of 7 fetches worked")
    card(page, "flaky").get_by_role("button", name="Apply").click()
    quarterly.review(ws)  # A colleague's, while the form is open.
    page.get_by_role("button", name="Change sources.yml").click()
    expect(card(page, "flaky")).to_have_count(0)
    settle(page)

    card(page, "steady").get_by_role("button", name="Apply").click()
    page.get_by_role("button", name="Change sources.yml").click()
    expect(page.get_by_text("Confirm every item of the checklist")).to_be_visible()
    page.keyboard.press("Escape")
    settle(page)
    card(page, "steady").get_by_role("button", name="Dismiss").click()
    page.get_by_placeholder("Why, for the audit log").locator("visible=true").fill("Not a primary source")
    page.get_by_role("button", name="Dismiss proposal").click()
    expect(card(page, "steady")).to_have_count(0)
    page.get_by_role("tab", name="Decided").click()
    expect(page.get_by_role("cell", name="dismissed")).to_be_visible()
    expect(page.get_by_role("cell", name="applied")).to_be_visible()

    sources = {source.id: source for source in sync(ws).sources}
    assert not sources["flaky"].enabled and sources["steady"].tier == "standard"
