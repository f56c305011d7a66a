import re

import pytest
from playwright.sync_api import expect

from support.browser import browser, dashboard, settle  # noqa: F401
from support.texts import BREAD, CANAL, LIGHTHOUSE, ORCHARD

pytestmark = pytest.mark.browser


def test_an_operator_clears_the_queue(bench, dashboard, tmp_path):  # noqa: F811
    bench.add_folder("authority", {"light.md": LIGHTHOUSE})
    markup = "\n\nSee ![a picture](http://127.0.0.2:9/a.png) and <img src='http://127.0.0.2:9/b.png'> too."
    bench.add_folder("forum", {"bread.md": BREAD, "orchard.md": ORCHARD}, tier="untrusted", enabled=True)
    bench.add_folder(
        "magazine", {"trip.md": f"{CANAL} The Corran Light was first lit in 1921.{markup}"}, tier="standard"
    )
    bench.run()

    def wait_for(title):
        expect(page.get_by_role("heading", name=title)).to_be_visible()
        settle(page)

    page = dashboard.open("review")
    wait_for("Keeping a sourdough starter")
    page.screenshot(path=tmp_path / "untrusted.png")
    page.get_by_role("button", name="Approve").click()
    wait_for("Pruning apple trees")
    assert bench.document("bread.md").served_version == 1

    page.keyboard.press("s")
    wait_for("Locks of the Wendle canal")
    expect(page.locator("mark", has_text="1921").first).to_be_visible()
    expect(page.locator("mark", has_text="1874")).to_be_visible()
    page.screenshot(path=tmp_path / "contradicted.png")
    page.keyboard.type("xa")  # The dialog has yet to open, and "a" must not approve.
    expect(page.get_by_role("dialog").get_by_label("Why")).to_be_visible()
    page.keyboard.type("as usual")
    expect(page.get_by_role("dialog").get_by_label("Why")).to_have_value(re.compile("as usual"))
    assert bench.document("trip.md").status == "held"
    page.get_by_role("dialog").get_by_role("button", name="Reject").click()
    wait_for("Pruning apple trees")
    assert bench.document("trip.md").status == "rejected"

    page.get_by_role("button", name="Edit").click()
    page.get_by_role("dialog").get_by_role("textbox").fill(ORCHARD.replace("a quarter", "a fifth"))
    page.get_by_role("button", name="Save and approve").click()
    expect(page.get_by_text("Nothing waits for review")).to_be_visible()
    assert bench.document("orchard.md").served_version == 2

    page.get_by_role("button", name="Undo").click()
    wait_for("Pruning apple trees")
    assert bench.document("orchard.md").served_version is None
