import re

import pytest
from playwright.sync_api import expect

from support.bench import OPERATOR
from support.browser import close_dialog, settle
from support.language_model import language_model
from support.shelf import shelve
from support.site import Reply
from support.texts import LIGHTHOUSE
from vouch import memory
from vouch.access.accounts import add_user
from vouch.access.tokens import authenticate
from vouch.answer import asking
from vouch.answer.feedback import count_flags

__all__ = ["language_model"]
pytestmark = pytest.mark.browser

HOW_TALL = "How tall is the tower of the Corran Light?"


def ask(page, question):
    page.get_by_placeholder("Ask one whole question").fill(question)
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("stChatMessage").filter(has_text=question)).to_be_visible()
    settle(page)


def click(page, name):
    settle(page)
    page.get_by_role("button", name=re.compile(re.escape(name))).click()


def test_with_no_sure_answer_the_closest_passages_open_in_their_source(bench, dashboard):
    shelve(bench, "light", LIGHTHOUSE)
    shelve(bench, "steps", "# Lamp runbook\n\n## Changing a bulb\n\nTo change a bulb, run:\n\n```\nlamp swap\n```")
    page = dashboard.open("ask", viewport={"width": 1200, "height": 900})
    ask(page, "how do i change a bulb")
    expect(page.locator("samp")).to_have_text("lamp swap")
    ask(page, "Who designed the Corran Light?")
    expect(page.get_by_text("No passage surely answers this.")).to_be_visible()
    click(page, "granite reef")
    expect(page.get_by_role("dialog")).to_contain_text("38 metres")


def test_a_question_back_a_disagreement_and_a_flag(bench, ws, dashboard):
    shelve(bench, "edda", "# Edda Voss\n\nEdda Voss was born in Harnes. She kept the Corran Light.")
    shelve(bench, "hanne", "# Hanne Voss\n\nHanne Voss was born in Tarn. She built canal boats.")
    shelve(bench, "light", LIGHTHOUSE)
    shelve(bench, "guide", "# A guide\n\nThe tower of the Corran Light is 52 metres tall.", "guides", "standard")
    page = dashboard.open("ask", viewport={"width": 1200, "height": 800})
    ask(page, "Where was Voss born?")
    click(page, "Where was Hanne Voss born?")
    expect(page.get_by_role("button", name="born in Tarn")).to_be_visible()

    ask(page, HOW_TALL)
    expect(page.locator("blockquote:visible")).to_contain_text(re.compile("Another source disagrees.*metres tall"))
    expect(page.get_by_role("button", name="This is wrong").last).to_be_in_viewport()
    page.get_by_role("button", name="This is wrong").last.click()
    page.get_by_test_id("stCheckbox").filter(has_text="The Corran Light").click()
    click(page, "Flag this answer")
    expect(page.get_by_text("Flagged as wrong")).to_be_visible()
    assert [vars(each) for each in count_flags(ws, authenticate(ws, dashboard.local_token))] == [
        {"id": "guides", "flag_count": 1}
    ]


def test_a_new_answer_comes_into_view_after_the_reader_has_scrolled_back(bench, dashboard):
    shelve(bench, "light", LIGHTHOUSE)
    page = dashboard.open("ask", viewport={"width": 1200, "height": 600})
    ask(page, "Who designed the Corran Light?")
    ask(page, "Who painted the Corran Light?")
    page.wait_for_function("() => stMain.scrollTop + stMain.clientHeight + 1 > stMain.scrollHeight", polling=500)
    page.mouse.move(700, 200)
    page.mouse.wheel(0, -100)
    # Until it stays at the top: Streamlit's own scrolling may still be under way.
    page.wait_for_function("() => !stMain.scrollTop || stMain.scrollTo(0, 0)", polling=500)
    ask(page, HOW_TALL)
    expect(page.get_by_test_id("stChatMessage")).to_have_count(6)
    expect(page.get_by_role("button", name="This is wrong").last).to_be_in_viewport()


def test_a_reader_sees_their_own_gaps_and_nobody_else_s(bench, ws, dashboard):
    shelve(bench, "light", LIGHTHOUSE)
    ada, ben = (add_user(ws, OPERATOR, name) for name in ("ada", "ben"))
    asking.ask(ws, "Who composed the opera about the glass harp?", authenticate(ws, ada), door="dashboard")
    for token, shown in ((ada, re.compile(r"Near no topic\s*1")), (ben, "There are none so far.")):
        page = dashboard.open("ask", token)
        click(page, "Gaps")
        expect(page.get_by_role("dialog")).to_contain_text(shown)


def test_a_model_s_own_words_are_set_apart_and_stay_text(bench, site, language_model, dashboard):
    shelve(bench, "light", LIGHTHOUSE)
    # Markup whose addresses are the test's own server, which would see any request for them.
    markup = f"Puffins nest at ![cliff]({site.url}/pixel) and <img src='{site.url}/pixel'> in spring."
    language_model.says(f"The Corran Light has a tower 38 metres tall. {markup}")
    page = dashboard.open("ask")
    ask(page, HOW_TALL)
    expect(page.locator(".v-suggested")).to_contain_text(markup)
    click(page, "has a tower 38 metres tall")
    expect(page.get_by_role("dialog").locator("mark")).to_have_text("The tower of the Corran Light is 38 metres tall.")
    close_dialog(page)

    language_model.replies(Reply("", 503))
    shelve(bench, "lamp", "# Lamp\n\nTo restart the lamp, run this command:\n\n```sh\nlampctl restart --warm\n```")
    ask(page, "How do I restart the lamp?")
    expect(page.get_by_text("HTTP 503")).to_be_visible()
    expect(page.locator("samp")).to_have_text("lampctl restart --warm")
    assert site.statuses("/pixel") == []


def test_memory_is_added_shared_confirmed_saved_and_forgotten(bench, ws, dashboard):
    shelve(bench, "light", LIGHTHOUSE)
    user = authenticate(ws, dashboard.local_token)
    noted = memory.remember(ws, user, "My boat is called <b>*Tern*</b>.", by_assistant=True)
    page = dashboard.open("ask")
    dialog = page.get_by_role("dialog")

    def submit(statement, button):
        settle(page)
        page.get_by_label("Something to remember").fill(statement)
        click(page, button)

    click(page, "My memory")
    expect(dialog).to_contain_text(noted.text)
    click(page, "Confirm")
    expect(dialog).not_to_contain_text("unconfirmed")
    submit(" ", "Remember privately")
    expect(dialog).to_contain_text("There is nothing to remember")
    submit("My favourite tea is rooibos.", "Remember privately")
    expect(dialog).to_contain_text("rooibos")
    submit("The night keeper broke the lamp again, says ada@example.org.", "Preview for sharing")
    expect(dialog).to_contain_text("broke the lamp")
    expect(dialog).not_to_contain_text("ada@example.org")
    submit("The lamp needs a restart after storms.", "Share with everyone")
    expect(dialog).to_contain_text("nothing was shared yet")
    expect(dialog).not_to_contain_text("broke the lamp")
    assert memory.list_shared(ws) == []
    click(page, "Share with everyone")
    expect(dialog.get_by_text("shared", exact=True)).to_be_visible()
    assert [each.text for each in memory.list_shared(ws)] == ["The lamp needs a restart after storms."]
    close_dialog(page)

    ask(page, "What is my favourite tea?")
    expect(page.get_by_text(re.compile(r"user-provided · \d+%"))).to_be_visible()
    page.get_by_text("Save to my memory").click()
    ask(page, HOW_TALL)
    expect(page.get_by_text("Saved to your memory")).to_be_visible()
    kept = memory.list_memories(ws, user)
    assert [each.text for each in kept if each.tags] == [HOW_TALL] and all(each.confirmed for each in kept)

    click(page, "My memory")
    tea = next(each for each in kept if "rooibos" in each.text)
    page.locator(f".st-key-forget-{tea.id} button").click()
    expect(dialog).not_to_contain_text("rooibos")
    close_dialog(page)
    expect(page.get_by_text("rooibos")).to_have_count(0)
    assert len(memory.list_memories(ws, user)) == len(kept) - 1
