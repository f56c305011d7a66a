"""Ask: each question is answered on its own, in sentences that open their source."""

import streamlit as st

from ui import session, text
from ui.citations import TIER_TONES, Prose
from ui.text import Html, Tone
from vouch.access.citations import read_cited
from vouch.answer.asking import Answer, ask
from vouch.errors import VouchError
from vouch.records import Origin, Sentence
from vouch.wiki.reading import list_topics

TURNS_SHOWN = 10
QUESTION_CHARS = 2_000
WIDTH_PX = 900
ORIGIN_TONES: dict[Origin, Tone] = {
    Origin.RETRIEVED: "good",
    Origin.INFERRED: "info",
    Origin.USER_PROVIDED: "muted",
    Origin.SUGGESTION: "warn",
}
ws, user = session.workspace(), session.user()


def show_answer(answer: Answer | VouchError, key: str) -> None:
    if isinstance(answer, VouchError):
        text.error(answer)
        return
    citations = [citation for sentence in answer.sentences for citation in sentence.citations]
    served = read_cited(ws, user, citations)
    if any(citation not in served for citation in citations):
        st.caption("This answer quoted text that has since changed or left service. Ask again.")
        return
    if answer.status == "unknown":
        st.markdown("**Nothing in the admitted sources answers this.**")
        st.caption(
            "Name the subject in full, since earlier questions are not remembered, or add a source that covers it."
        )
    if answer.status == "ambiguous":
        st.markdown("\n".join(["**Which do you mean?**", *(f"- {text.literal(option)}" for option in answer.options)]))
    if answer.sentences:
        sources = {source.document_id: source for source in served.values()}
        prose = Prose(list(sources))
        listed = "".join(
            f"<li>{text.link(source.url, source.title)} · {text.plain(source.source_id)} "
            f"{text.badge(source.tier, TIER_TONES[source.tier])}</li>"
            for source in sources.values()
        )
        prose.draw(Html("".join(sentence_html(each, prose) for each in answer.sentences) + f"<ol>{listed}</ol>"), key)


def sentence_html(sentence: Sentence, prose: Prose) -> str:
    # Rounding must never claim certainty.
    confidence = "" if sentence.confidence is None else f" · {min(sentence.confidence, 0.99):.0%}"
    return (
        f"<p>{text.badge(sentence.origin + confidence, ORIGIN_TONES[sentence.origin])} {prose.sentence(sentence)}</p>"
    )


def show_question(question: str) -> None:
    with st.chat_message("user", avatar=":material/person:"):
        text.show(question)


def show_welcome() -> None:
    with st.container(border=True):
        st.markdown(
            "Answers are whole sentences from admitted documents, each with its origin and the chance that it is "
            "right. **Click a sentence** to see it in its source. When nothing answers, Vouch says so."
        )
        if topics := [topic.label for topic in list_topics(ws) if topic.parent is None][:12]:
            text.draw(text.plain("The sources cover:"), *map(text.badge, topics), style="note")


def answer_to(question: str) -> Answer | VouchError:
    try:
        return ask(ws, question, user)
    except VouchError as error:
        return error


st.title("Ask", anchor=False)
st.caption("Each question stands alone: nothing from earlier ones is used.")
turns: list[tuple[str, Answer | VouchError]] = st.session_state.setdefault("ask_turns", [])
asked = (st.chat_input("Ask one whole question", max_chars=QUESTION_CHARS, width=WIDTH_PX) or "").strip()
with st.container(width=WIDTH_PX):
    if not turns and not asked:
        show_welcome()
    for number, (question, answer) in list(enumerate(turns))[-TURNS_SHOWN:]:
        show_question(question)
        with st.chat_message("assistant", avatar=":material/verified_user:"):
            show_answer(answer, f"answer-{number}")
    if asked:
        show_question(asked)
        with st.chat_message("assistant", avatar=":material/verified_user:"), st.spinner("Reading the sources…"):
            turns.append((asked, answer_to(asked)))
        st.rerun()
