import pytest
from playwright.sync_api import expect

from support.bench import OPERATOR
from vouch.access.accounts import add_user, revoke_user

pytestmark = pytest.mark.browser


def heading(page, name):
    return page.get_by_role("heading", name=name, exact=True)


def test_the_link_signs_in_until_any_tab_signs_out(dashboard):
    page = dashboard.open("wiki")
    expect(heading(page, "Wiki")).to_be_visible()
    assert page.url == f"{dashboard.url}/wiki"

    page.reload()
    expect(heading(page, "Wiki")).to_be_visible()
    assert all(dashboard.local_token not in cookie["value"] for cookie in page.context.cookies())

    other_tab = page.context.new_page()
    other_tab.goto(f"{dashboard.url}/library")
    expect(heading(other_tab, "Library")).to_be_visible()

    page.get_by_role("button", name="Sign out").click()
    expect(heading(page, "Sign in to Vouch")).to_be_visible()
    expect(heading(other_tab, "Sign in to Vouch")).to_be_visible()
    page.wait_for_function("localStorage.getItem('vouch.token') === null")
    page.reload()
    expect(heading(page, "Sign in to Vouch")).to_be_visible()

    page.get_by_role("textbox", name="Token").fill(dashboard.local_token)
    page.get_by_role("button", name="Sign in").click()
    expect(heading(page, "Wiki")).to_be_visible()
    expect(heading(other_tab, "Library")).to_be_visible()


def test_the_page_that_one_lands_on_has_an_address_too(dashboard):
    page = dashboard.open()
    expect(page).to_have_url(f"{dashboard.url}/health")
    page.reload()
    expect(heading(page, "Health")).to_be_visible()
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_reader_gets_the_readers_pages_until_revoked(ws, dashboard):
    token = add_user(ws, OPERATOR, "ada")
    page = dashboard.open(token="")
    page.get_by_role("textbox", name="Token").fill("vouch_" + "0" * 64)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_text("That token is unknown")).to_be_visible()

    page.get_by_role("textbox", name="Token").fill(token)
    page.get_by_role("button", name="Sign in").click()
    expect(heading(page, "Ask")).to_be_visible()
    expect(page.get_by_test_id("stSidebarNavLink")).to_contain_text(["Library", "Ask", "Wiki"])
    expect(page.get_by_test_id("stSidebarNavLink")).to_have_count(3)

    page.goto(f"{dashboard.url}/review")
    expect(page.locator("h1")).to_have_text("Ask")

    page.goto(dashboard.url)
    expect(heading(page, "Ask")).to_be_visible()
    revoke_user(ws, OPERATOR, "ada")
    page.get_by_role("link", name="Wiki").click()
    expect(heading(page, "Sign in to Vouch")).to_be_visible()
