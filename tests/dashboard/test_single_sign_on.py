import socket
import subprocess
import time

import httpx
import pytest
from playwright.sync_api import expect

from support.bench import OPERATOR
from support.browser import PATIENCE_S
from support.provider import Provider
from vouch.access.accounts import add_user, revoke_user
from vouch.launch import programs
from vouch.launch.addresses import LOOPBACK, Address

pytestmark = pytest.mark.browser


@pytest.fixture
def provider(site):
    return Provider(site)


@pytest.fixture
def url(ws, provider):
    """The dashboard, started as `vouch dashboard` starts it."""
    with socket.create_server((LOOPBACK, 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://{LOOPBACK}:{port}"
    (ws.home / programs.SIGN_IN_FILE).write_text(provider.sign_in_file(url))
    program = programs.dashboard(ws.home, Address(LOOPBACK, port))
    with subprocess.Popen(program.command, env=program.env, cwd=program.cwd) as server:
        deadline = time.monotonic() + PATIENCE_S
        while server.poll() is None and time.monotonic() < deadline:
            try:
                httpx.get(f"{url}/_stcore/health", trust_env=False)
                break
            except httpx.HTTPError:
                time.sleep(0.2)
        yield url
        server.kill()


def test_the_provider_signs_in_an_existing_user_and_nobody_else(ws, browser, provider, url):
    add_user(ws, OPERATOR, "ada@example.org")
    context = browser.new_context()
    page = context.new_page()
    context.set_default_timeout(PATIENCE_S * 1000)
    page.goto(url)
    provider.claims = {"email": "eve@example.org", "email_verified": True}
    page.get_by_role("button", name="Use single sign-on").click()
    expect(page.get_by_text("is not the confirmed email address of a Vouch user")).to_be_visible()

    provider.claims = {"email": "Ada@example.org", "email_verified": True}
    with page.expect_navigation():
        page.get_by_role("button", name="Use another account").click()
    page.get_by_role("button", name="Use single sign-on").click()
    expect(page.locator("h1")).to_have_text("Ask")
    expect(page.get_by_test_id("stSidebar")).to_contain_text("(reader)")

    other_tab = context.new_page()
    other_tab.goto(url)
    expect(other_tab.locator("h1")).to_have_text("Ask")
    with other_tab.expect_navigation(), page.expect_navigation():
        other_tab.get_by_role("button", name="Sign out").click()
    for tab in (other_tab, page):
        expect(tab.locator("h1")).to_have_text("Sign in to Vouch")
    other_tab.close()
    page.get_by_role("button", name="Use single sign-on").click()
    expect(page.locator("h1")).to_have_text("Ask")

    revoke_user(ws, OPERATOR, "ada@example.org")
    page.get_by_role("link", name="Wiki").click()
    expect(page.locator("h1")).to_have_text("Sign in to Vouch")
    context.close()
