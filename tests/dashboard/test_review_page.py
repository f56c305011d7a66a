import re

import pytest
from playwright.sync_api import expect

from support.browser import browser, close_dialog, dashboard, settle  # noqa: F401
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


def test_one_key_corrects_a_stale_value(bench, dashboard):  # noqa: F811
    bench.add_folder("authority", {"light.md": LIGHTHOUSE})
    bench.add_folder("magazine", {"trip.md": f"{CANAL} The Corran Light was first lit in 1921."}, tier="standard")
    bench.run()
    page = dashboard.open("review")
    expect(page.get_by_role("button", name="Correct to 1874")).to_be_visible()
    page.keyboard.press("f")
    expect(page.get_by_text("Nothing waits for review")).to_be_visible()
    assert bench.document("trip.md").status == "admitted"


def test_two_reviewers_cannot_override_each_other_unawares(bench, vouch, dashboard, tmp_path):  # noqa: F811
    files = {"bread.md": BREAD, "canal.md": CANAL, "light.md": LIGHTHOUSE, "orchard.md": ORCHARD}
    bench.add_folder("forum", files, tier="untrusted", enabled=True)
    bench.run()
    ada, ben = (
        dashboard.open("review", vouch("users", "add", name, "--role", "reviewer")["token"]) for name in ("ada", "ben")
    )

    def press(page, name, then, inside=None):
        (page.get_by_role(inside) if inside else page).get_by_role("button", name=re.compile(name)).first.click()
        expect(page.get_by_text(then).first).to_be_visible()
        settle(page)

    def reject(page, then):
        press(page, "Reject", "Why")
        page.get_by_role("dialog").get_by_label("Why").fill("Hearsay.")
        press(page, "Reject", then, inside="dialog")
        expect(page.get_by_role("dialog")).to_have_count(0)

    def statuses():
        return [document.status for document in bench.documents()]

    press(ada, "Approve", "Locks of the Wendle canal")
    reject(ben, "meanwhile ada approved version 1")
    assert statuses() == ["admitted", "held", "held", "held"]
    ben.screenshot(path=tmp_path / "refused.png")

    press(ben, "Look again", "A sourdough starter is a culture")
    reject(ben, "Locks of the Wendle canal")
    press(ada, "Undo", "meanwhile ben rejected version 1")
    assert statuses() == ["rejected", "held", "held", "held"]

    press(ada, "Edit", "Your text becomes")
    press(ben, "Approve", "The Corran Light")
    ada.get_by_role("dialog").get_by_role("textbox").fill("My own words.")
    press(ada, "Save and approve", "meanwhile ben approved version 1", inside="dialog")
    expect(ada.get_by_role("dialog").get_by_role("textbox")).to_have_value("My own words.")
    close_dialog(ada)

    ada.get_by_role("combobox").click()
    ada.get_by_role("option", name="forum").click()
    press(ada, "Decide all of these", "Approve all 2")
    vouch("review", "reject", bench.document("light.md").id, "--reason", "Stale.", "--as", "ben")
    press(ada, "Approve all 2", "meanwhile ben rejected version 1")
    assert statuses() == ["rejected", "admitted", "rejected", "admitted"]
