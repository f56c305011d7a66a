import pytest
from playwright.sync_api import expect

from support.bench import OPERATOR
from support.browser import choose, settle
from support.language_model import PATH, completion
from vouch.access.accounts import add_user
from vouch.access.tokens import authenticate
from vouch.records import Role

pytestmark = pytest.mark.browser
KEY = "sk-admin-page-0123456789"


def open_tab(page, name):
    settle(page)
    page.get_by_role("tab", name=name).click()
    settle(page)


def test_an_admin_manages_users_tests_the_model_backs_up_and_verifies(bench, ws, site, dashboard, tmp_path):
    site.routes[PATH] = completion("Ready.")
    settings = f'llm_url = "{site.url}/v1"\nllm_model = "scripted"\nllm_key = "{KEY}"\nbackup_url = "../safe"\n'
    (ws.home / "vouch.toml").write_text(settings)
    page = dashboard.open("admin", token=add_user(ws, OPERATOR, "root.admin", Role.ADMIN))

    page.get_by_role("textbox", name="Name").fill("ada")
    page.get_by_role("button", name="Add user").dblclick(delay=150)
    shown = page.get_by_test_id("stCode").locator("code")
    expect(shown).to_be_visible()
    settle(page)
    lost = shown.inner_text().strip()
    assert authenticate(ws, lost).name == "ada"
    page.get_by_role("button", name="Issue a new token").click()
    choose(page, "For", "ada")
    page.get_by_role("button", name="Issue token").click()
    expect(shown).not_to_have_text(lost)
    token = shown.inner_text().strip()
    assert authenticate(ws, token).name == "ada" and authenticate(ws, lost) is None
    page.keyboard.press("Escape")
    settle(page)
    page.screenshot(path=tmp_path / "admin.png")
    page.get_by_role("button", name="Revoke a user").click()
    page.get_by_test_id("stPopoverBody").get_by_role("combobox").click()
    page.get_by_role("option", name="ada").click()
    page.get_by_role("button", name="Revoke access").click()
    expect(page.get_by_role("cell", name="revoked today")).to_be_visible()
    assert authenticate(ws, token) is None

    open_tab(page, "Settings")
    page.get_by_role("button", name="Test connection").click()
    expect(page.get_by_text("scripted answered")).to_be_visible()
    expect(page.get_by_role("cell", name="**********").first).to_be_visible()
    assert site.requests[-1].headers["Authorization"] == f"Bearer {KEY}" and KEY not in page.content()

    open_tab(page, "Backups")
    page.get_by_role("button", name="Back up now").click()
    expect(page.get_by_role("cell", name="in place")).to_be_visible()
    assert len(list((tmp_path / "safe").glob("*.tar.gz"))) == 1

    open_tab(page, "Audit log")
    expect(page.get_by_role("cell", name="user.revoke")).to_be_visible()
    page.get_by_role("button", name="Verify the chain").click()
    expect(page.get_by_text("The audit log is whole")).to_be_visible()

    reviewer = dashboard.open("admin", token=add_user(ws, OPERATOR, "rex", Role.REVIEWER))
    expect(reviewer.locator("h1")).to_have_text("Health")
