from playwright.sync_api import expect

from support.browser import settle
from support.texts import BREAD
from vouch.catalogue.sync import sync


def test_an_admin_previews_adds_enables_and_retiers_a_source(ws, site, dashboard):
    page = dashboard.open("sources")
    page.get_by_label("Add a source").fill(site.serve_page("/bread", BREAD))
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("Add it as untrusted.")).to_be_visible()
    settle(page)
    assert sync(ws).sources == ()

    page.get_by_role("button", name="Add source").click()
    expect(page.get_by_text("probation: 30 days left")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Enable").click()
    page.get_by_test_id("stPopoverBody").get_by_label("Reason").fill("Read it *myself*")
    page.get_by_role("button", name="Enable source").click()
    expect(page.get_by_role("cell", name="Read it *myself*")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Change tier").click()
    page.get_by_test_id("stPopoverBody").get_by_text("standard", exact=True).click()
    page.get_by_role("button", name="Save tier").click()
    expect(page.get_by_role("cell", name="tier: untrusted → standard")).to_be_visible()

    (source,) = sync(ws).sources
    assert (source.enabled, source.tier) == (True, "standard")


def test_a_folder_is_standard_unless_another_tier_is_chosen(dashboard, tmp_path):
    (folder := tmp_path / "recipes").mkdir()
    (folder / "bread.md").write_text(BREAD)
    page = dashboard.open("sources")
    page.get_by_label("Add a source").fill(str(folder))
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("Add it as standard.")).to_be_visible()
    settle(page)

    page.get_by_role("combobox", name="Trust it as").click()
    page.get_by_role("option", name="untrusted").click()
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("Add it as untrusted.")).to_be_visible()
