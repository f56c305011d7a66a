from playwright.sync_api import expect

from support.bench import OPERATOR
from support.browser import choose, settle
from support.texts import BREAD
from vouch.access.accounts import add_user
from vouch.catalogue.sync import sync


def test_an_admin_previews_adds_enables_and_retiers_a_source(ws, site, dashboard):
    add_user(ws, OPERATOR, "ada")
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

    settle(page)
    page.get_by_role("button", name="Change address").click()
    page.get_by_role("textbox", name="Address").fill(f"{site.url}/loaf")
    page.get_by_role("button", name="Save address").click()
    expect(page.get_by_role("cell", name="/loaf")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Change readers").click()
    choose(page, "Readers", "ada")
    page.get_by_test_id("stPopoverBody").get_by_text("With none, everyone").click(force=True)
    page.get_by_role("button", name="Save readers").click()
    expect(page.get_by_role("cell", name="readers")).to_be_visible()

    (source,) = sync(ws).sources
    assert (source.enabled, source.tier, source.url, source.readers) == (True, "standard", f"{site.url}/loaf", ("ada",))


def test_a_folder_is_standard_unless_another_tier_is_chosen(ws, dashboard, tmp_path):
    (folder := tmp_path / "recipes").mkdir()
    (folder / "bread.md").write_text(BREAD)
    page = dashboard.open("sources")
    page.get_by_label("Add a source").fill(str(folder))
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("Add it as standard.")).to_be_visible()
    settle(page)

    choose(page, "Trust it as", "untrusted")
    expect(page.get_by_text("Add it as untrusted.")).to_be_visible()
    settle(page)
    page.screenshot(path=tmp_path / "preview.png")
    page.get_by_role("button", name="Add source").click()
    expect(page.get_by_text("Added recipes.")).to_be_visible()
    assert [source.tier for source in sync(ws).sources] == ["untrusted"]


def test_files_and_a_note_go_in_through_the_stages(bench, dashboard, tmp_path):
    files = {"bread.md": BREAD.encode(), "broken.pdf": b"%PDF-1.4 and no more"}
    page = dashboard.open("sources")
    page.get_by_role("tab", name="Upload files").click()
    chosen = [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    page.locator("input[type=file]").set_input_files(chosen)
    expect(page.get_by_text("broken.pdf")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Vet and add").click()
    expect(page.get_by_role("row").filter(has_text="Keeping a sourdough starter")).to_contain_text("admitted")
    expect(page.get_by_role("row").filter(has_text="broken.pdf")).to_contain_text("failed")
    settle(page)
    page.screenshot(path=tmp_path / "uploaded.png")

    page.get_by_role("tab", name="Write a note").click()
    page.get_by_role("textbox", name="Note").fill("The spare key to the boathouse hangs behind the tide table.")
    page.get_by_role("button", name="Add note").dblclick()
    expect(page.get_by_role("row").filter(has_text="The spare key")).to_contain_text("admitted")
    assert sum(each.served_version == 1 for each in bench.documents()) == 2
