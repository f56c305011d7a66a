from playwright.sync_api import expect

from support.bench import OPERATOR
from support.browser import settle
from support.shelf import shelve
from support.texts import CANAL, LIGHTHOUSE
from vouch.access.accounts import add_user
from vouch.answer.feedback import flag
from vouch.pipeline.run import measure_answers

LOCKS = "How many locks does the Wendle canal have?"


def test_a_reader_s_question_is_sent_adopted_answered_and_lost(bench, ws, dashboard, tmp_path):
    flag(ws, OPERATOR, [shelve(bench, "light", LIGHTHOUSE)], "It is <b>taller</b> now.")
    reader = dashboard.open("ask", add_user(ws, OPERATOR, "ada"))
    reader.get_by_placeholder("Ask one whole question").fill(LOCKS)
    reader.keyboard.press("Enter")
    reader.get_by_role("button", name="Send to the operators").locator("visible=true").click()
    expect(reader.get_by_text("Sent to the operators.")).to_be_visible()

    page = dashboard.open("quality")

    def click(role, name, then):
        page.get_by_role(role, name=name).locator("visible=true").click()
        expect(page.get_by_text(then).locator("visible=true").first).to_be_visible()
        settle(page)

    click("tab", "Flagged answers", "It is <b>taller</b> now.")
    click("tab", "Sent by askers", LOCKS)
    page.screenshot(path=tmp_path / "sent.png")
    click("button", "Add to the set", "In the set")
    click("tab", "Question set", "not asked yet")
    click("button", "Add questions", "declining it is right")
    page.get_by_label("Question", exact=True).fill("How tall is the tower of the Corran Light?")
    page.get_by_label("Words of its answer").fill("38 metres")
    click("button", "Add to the set", "Corran Light?")
    shelve(bench, "canal", CANAL)
    click("button", "Ask them now", "2 of 2 right")
    click("tab", "Sent by askers", "Answered lately")

    shelve(bench, "light", LIGHTHOUSE.replace("38", "41"))
    measure_answers(bench.day(1).ws, "run")
    click("link", "Health", "No longer answered rightly")
    page.screenshot(path=tmp_path / "health.png")
    click("link", "Open Quality", "changed to version 2")
    page.screenshot(path=tmp_path / "quality.png")
