"""Ask: each question is answered on its own, in sentences that open their source."""

import secrets
from typing import NamedTuple

import streamlit as st

from parts.ask.answers import show_answer
from parts.ask.drafts import show_draft_check
from parts.ask.filters import choose_filters, in_words
from parts.ask.gaps import show_gaps
from parts.ask.memories import show_memory
from ui import navigation, session, text
from vouch.answer.answers import Answer
from vouch.answer.asking import ask
from vouch.errors import VouchError
from vouch.memory import Memory, save_turn
from vouch.search.hits import Filters
from vouch.wiki.reading import edition, topic_labels

TURNS_KEPT = 10
QUESTION_CHARS = 2_000
WIDTH_PX = 900
WATCH_S = 5
ws, user = session.workspace(), session.user()


class Turn(NamedTuple):
    key: str
    question: str
    answer: Answer | VouchError
    saved: str | VouchError | None = None  # The memory's id, or why there is none.
    narrowed: str = ""
    edition: int = 0  # Of what was served when it was asked.


def take_turn(question: str, save: bool, filters: Filters) -> Turn:
    key = f"answer-{secrets.token_hex(4)}"
    try:
        answer = ask(ws, question, user, filters, door="dashboard")
    except VouchError as error:
        return Turn(key, question, error)
    if not save or answer.status == "ambiguous":
        return Turn(key, question, answer)
    try:
        return Turn(key, question, answer, save_turn(ws, user, question, answer.sentences, door="dashboard").id)
    except VouchError as error:
        return Turn(key, question, answer, error)


def show_turn(turn: Turn) -> str | None:
    """Returns the question to ask next, if one of a question back's options was chosen."""
    show_question(turn.question)
    with st.chat_message("assistant", avatar=":material/verified_user:"):
        if isinstance(turn.answer, VouchError):
            text.error(turn.answer)
            return None
        # The names on offer are documents' words, and nothing says whose.
        if turn.answer.options and turn.edition != edition(ws)[0]:
            st.caption("The sources have changed since this was asked. Ask again.")
            return None
        chosen = show_answer(turn.question, turn.answer, turn.key)
        if turn.answer.options:
            watch_the_sources(turn.edition)
        if turn.narrowed:
            st.caption(text.literal(f"Only from: {turn.narrowed}"))
        if isinstance(turn.saved, VouchError):
            st.warning(f"This turn was not saved. {text.message(str(turn.saved))}")
        elif turn.saved:
            st.caption(":material/bookmark: Saved to your memory.")
    return chosen


@st.fragment(run_every=WATCH_S)
def watch_the_sources(since: int) -> None:
    if edition(ws)[0] != since:
        st.rerun()


def show_question(question: str) -> None:
    with st.chat_message("user", avatar=":material/person:"):
        text.show(question)


def show_welcome() -> None:
    with st.container(border=True):
        st.markdown(
            "Every sentence of an answer shows where it came from and the chance that it is right. "
            "**Click a sentence** to see it in its source. Short of a sure answer, Vouch shows the closest passages."
        )
        if topics := list(topic_labels(ws, with_subtopics=False).values())[:12]:
            text.draw(text.plain("The sources cover:"), *map(text.badge, topics), style="note")


def drop_turns_that_may_repeat(forgotten: Memory) -> None:
    """An answer does not say which memory it used, so every turn that may have used one goes."""

    def may_repeat(turn: Turn) -> bool:
        if isinstance(turn.answer, VouchError):
            return False
        uncited = any(not sentence.citations for sentence in turn.answer.sentences)
        return uncited or turn.saved == forgotten.id or bool(turn.answer.options)

    st.session_state["ask_turns"] = [turn for turn in st.session_state["ask_turns"] if not may_repeat(turn)]


st.title("Ask", anchor=False)
st.caption("Each question stands alone: nothing from earlier ones is used.")
turns: list[Turn] = st.session_state.setdefault("ask_turns", [])
# Outside any container, so that it stays at the foot of the window.
asked = (st.chat_input("Ask one whole question", max_chars=QUESTION_CHARS, width=WIDTH_PX) or "").strip()
with st.bottom, st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    filters = choose_filters()
    saving = not user.service and st.toggle(
        "Save to my memory", help="Keeps your question and the spans that its answer cites, for you alone."
    )
    opens_memory = not user.service and st.button("My memory", icon=":material/bookmarks:", type="tertiary")
    opens_gaps = st.button("Gaps", icon=":material/search_off:", type="tertiary")
    opens_draft = st.button("Check a draft", icon=":material/fact_check:", type="tertiary")
    st.button("Clear the chat", icon=":material/mop:", type="tertiary", on_click=turns.clear, disabled=not turns)
if turns or asked:
    navigation.scroll_to_the_end(([turn.key for turn in turns], asked))
with st.container(width=WIDTH_PX):
    if not turns and not asked:
        show_welcome()
    for turn in turns:
        asked = show_turn(turn) or asked
    if asked:
        show_question(asked)
        with st.chat_message("assistant", avatar=":material/verified_user:"), st.spinner("Reading the sources…"):
            served = edition(ws)[0]
            turns.append(take_turn(asked, saving, filters)._replace(narrowed=in_words(filters), edition=served))
            del turns[:-TURNS_KEPT]
        st.rerun()
if opens_memory:
    show_memory(drop_turns_that_may_repeat)
elif opens_gaps:
    show_gaps()
elif opens_draft:
    show_draft_check()
