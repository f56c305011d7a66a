import pytest
from playwright.sync_api import expect

from support.bench import OPERATOR
from support.browser import settle
from support.texts import LIGHTHOUSE
from vouch.access.groups import list_groups

pytestmark = pytest.mark.browser


def test_a_draft_is_checked_sentence_by_sentence(bench, dashboard, tmp_path):
    bench.add_folder("authority", {"light.md": LIGHTHOUSE})
    bench.run()
    page = dashboard.open("ask")
    page.get_by_role("button", name="Check a draft").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("textbox").fill("The Corran Light was first lit in 1921. The Marrow Bridge has 14 arches.")
    dialog.get_by_role("button", name="Check").click()
    expect(dialog.get_by_text("contradicted", exact=True)).to_be_visible()
    expect(dialog.get_by_text("no source says")).to_be_visible()
    page.screenshot(path=tmp_path / "draft.png")


def test_an_operator_makes_a_group(ws, ada, dashboard, tmp_path):
    page = dashboard.open("admin")
    page.get_by_role("button", name="Change a group").click()
    group, members = (page.get_by_test_id("stPopoverBody").get_by_role("combobox").nth(at) for at in (0, 1))
    group.press_sequentially("bakers")
    page.get_by_role("option", name="bakers").click()
    members.click()
    page.get_by_role("option", name="ada").click()
    members.press("Tab")
    settle(page)
    page.screenshot(path=tmp_path / "group.png")
    page.get_by_test_id("stPopoverBody").get_by_role("button", name="Add them").click()
    expect(page.get_by_role("cell", name="bakers")).to_be_visible()
    assert list(list_groups(ws, OPERATOR)) == ["bakers"]
