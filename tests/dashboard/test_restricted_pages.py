import pytest
from playwright.sync_api import expect

from support.bench import OPERATOR
from support.browser import settle
from vouch.access.accounts import add_user
from vouch.records import Role

pytestmark = pytest.mark.browser


def test_no_page_shows_an_admin_a_source_that_was_closed_to_them(bench, ws, dashboard):
    text = "# The zanthip kiln\n\nThe zanthip kiln reaches 1260 degrees Celsius. It was built in 1931."
    bench.add_folder("zanthip-studio", {"kiln.md": text})
    bench.add_folder("zanthip-drafts", {"leak.md": "The zanthip kiln leaks."}, tier="untrusted", enabled=True)
    bench.run(until="wiki")
    for source in bench.sources.values():
        source["readers"] = ["ben"]
    bench.write_catalogue()

    listed = dashboard.open("review", add_user(ws, OPERATOR, "ben", Role.REVIEWER))
    expect(listed.get_by_text("The zanthip kiln leaks.").first).to_be_visible()

    page = dashboard.open("", add_user(ws, OPERATOR, "ada", Role.ADMIN))
    for name in ("Health", "Review", "Sources", "Wiki", "Ask"):
        page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()
        expect(page).to_have_title(f"{name} · Vouch")
        settle(page)
        assert "zanthip" not in page.content(), name
