"""One answer: its sentences with their origins, the sources, what disagrees, and a way to say that it is wrong."""

from collections.abc import Iterable, Sequence
from itertools import starmap

import streamlit as st

from parts.ask.memories import remove_shared
from ui import links, session, text, times
from ui.citations import Prose
from ui.labels import tier_badge
from ui.text import Html, Tone
from vouch.access.roles import allows
from vouch.access.served import read_cited
from vouch.answer.answers import Answer, Disagreement
from vouch.answer.feedback import MAX_REMARK_CHARS, flag
from vouch.answer.plain_text import link_lines, percent
from vouch.errors import VouchError
from vouch.memory import list_shared
from vouch.memory.retrieval import SHARED_LEAD
from vouch.quality.sent import send
from vouch.records import Citation, Link, Origin, Role, Sentence, ServedText
from vouch.search.hits import Hit
from vouch.store.memories import SharedMemory
from vouch.text.blocks import unwrap
from vouch.text.passages import SEPARATOR

_ORIGINS: dict[Origin, tuple[Tone, str]] = {
    Origin.RETRIEVED: ("good", "One passage says this."),
    Origin.INFERRED: ("info", "It takes two or more passages together."),
    Origin.USER_PROVIDED: ("muted", "You said this, in your question or your memory."),
    Origin.SUGGESTION: ("warn", "No source supports this."),
}
_UNSOURCED = "No source supports what follows. It may be wrong or out of date."


def show_answer(question: str, answer: Answer, key: str) -> str | None:
    """Returns the option that was just chosen, if the answer is a question back."""
    if answer.status == "ambiguous":
        return _offer(answer, key)
    citations = [citation for sentence in answer.sentences for citation in sentence.citations]
    shown = [*citations, *(hit.cite() for hit in answer.passages)]
    served = read_cited(session.workspace(), session.user(), shown)
    remembered = _shared_memories(answer)
    if any(citation not in served for citation in shown) or None in remembered:
        st.caption("This answer quoted text that has since changed or left service. Ask again.")
        return None
    if answer.status == "unknown" and answer.passages:
        st.markdown("**No passage surely answers this.** These come closest.")
        _show_passages(answer.passages, f"{key}-passages")
    elif answer.status == "unknown":
        st.markdown("**Nothing in the admitted sources answers this.**")
        st.caption("Name the subject in full, since earlier questions are not used, or add a source that covers it.")
    sources = {each.document: (served[each], each) for each in reversed(citations)}
    if answer.sentences:
        _show_sentences(answer, [sources[id] for id in dict.fromkeys(each.document for each in citations)], key)
    for each in dict.fromkeys(filter(None, remembered)) if allows(session.user(), Role.ADMIN) else ():
        label = "Remove this shared memory"
        st.button(
            label,
            key=f"{key}-{each.id}",
            icon=":material/delete:",
            type="tertiary",
            on_click=remove_shared,
            args=[each.id],
        )
    for note in answer.notes:
        st.caption(f":material/info: {text.message(note)}")
    if answer.status == "answered" and answer.passages:
        with st.expander("Other close passages"):
            _show_passages(answer.passages, f"{key}-passages")
    if cited := {each.document: each.title for sentence in answer.sentences for each in sentence.citations}:
        _offer_flag(question, cited, f"{key}-flag")
    elif answer.status == "unknown":
        _offer_sending(question, f"{key}-send")
    return None


def _is_shared(sentence: Sentence) -> bool:
    return not sentence.citations and sentence.text.startswith(SHARED_LEAD)


def _shared_memories(answer: Answer) -> list[SharedMemory | None]:
    """None for each that has been removed since."""
    said = [each.text.removeprefix(SHARED_LEAD) for each in answer.sentences if _is_shared(each)]
    kept = list_shared(session.workspace()) if said else []
    return [next((each for each in kept if words in unwrap(each.text)), None) for words in said]


def _offer(answer: Answer, key: str) -> str | None:
    st.markdown(text.message(" ".join(answer.notes) or "Which do you mean?"))
    with st.container(horizontal=True):
        chosen = [each for n, each in enumerate(answer.options) if st.button(text.literal(each), key=f"{key}-{n}")]
    return next(iter(chosen), None)


def _show_sentences(answer: Answer, sources: Sequence[tuple[ServedText, Citation]], key: str) -> None:
    prose = Prose([source.document_id for source, _ in sources])
    differs = {each.against: each for each in answer.disagreements}
    parts = [
        _disagreement(differs[each], prose) if each in differs else _sentence(each, prose, before)
        for before, each in zip([None, *answer.sentences], answer.sentences, strict=False)
        if each.origin is not Origin.SUGGESTION
    ]
    parts.append(_links(link for each in answer.sentences for cited in each.citations for link in cited.links))
    if sources:
        parts.append(f"<ol>{''.join(starmap(_source, sources))}</ol>")
    if suggested := [_sentence(each, prose) for each in answer.sentences if each.origin is Origin.SUGGESTION]:
        parts.append(f'<div class="v-suggested"><div class="v-note">{_UNSOURCED}</div>{"".join(suggested)}</div>')
    prose.draw(Html("".join(parts)), key)


def _show_passages(passages: Sequence[Hit], key: str) -> None:
    prose, parts = Prose([]), []
    for hit in passages:
        name = links.cited(hit.cite(), SEPARATOR.join(filter(None, [hit.title, hit.section])))
        words = "\n".join(filter(None, [hit.header, hit.text]))
        body = prose.passage(words, hit.cite())
        parts.append(
            f'<blockquote><div class="v-note">{name} {tier_badge(hit.tier)}</div>{body}{_links(hit.links)}</blockquote>'
        )
    prose.draw(Html("".join(parts)), key)


def _sentence(sentence: Sentence, prose: Prose, before: Sentence | None = None) -> str:
    """One that goes on from the sentence `before` it shares that one's badge."""
    if before and before.citations and sentence.citations:
        ours, theirs = ((each.origin, each.confidence, each.citations[0].document) for each in (sentence, before))
        if ours == theirs:
            return f'<div class="v-said">{prose.sentence(sentence)}</div>'
    tone, meaning = _ORIGINS[sentence.origin]
    # Rounding must never claim certainty.
    confidence = "" if sentence.confidence is None else f" · {percent(sentence.confidence)}"
    badge = text.badge(sentence.origin + confidence, tone)
    if _is_shared(sentence):
        meaning, badge = (
            "A colleague shared this. No source vouches for it.",
            text.badge("shared memory · not vetted", "warn"),
        )
    return f'<div class="v-said"><span title="{meaning}">{badge}</span> {prose.sentence(sentence)}</div>'


def _disagreement(disagreement: Disagreement, prose: Prose) -> str:
    both_cited = disagreement.sentence.citations and disagreement.against.citations
    heading = "Another source disagrees" if both_cited else "This differs"
    return f'<blockquote><div class="v-note">{heading}:</div>{_sentence(disagreement.against, prose)}</blockquote>'


def _links(found: Iterable[Link]) -> str:
    """As text, since a source chose these addresses and nobody has vetted what is there."""
    return "".join(f'<div class="v-note">{text.plain(line)}</div>' for line in link_lines(found))


def _source(source: ServedText, first: Citation) -> str:
    name = SEPARATOR.join(filter(None, [source.title, first.section]))
    about = text.plain(f"{source.source_id} · fetched {times.day(times.local(source.updated_at).date())}")
    original = f" · {text.link(first.link, 'original')}" if first.link.startswith(("http://", "https://")) else ""
    return f"<li>{links.cited(first, name)}{original} · {about} {tier_badge(source.tier)}</li>"


def _offer_sending(question: str, key: str) -> None:
    done: set[str] = st.session_state.setdefault("ask_sent", set())
    hint = "They see the question's words, and not who sent it. Nothing is kept otherwise."
    if key in done:
        st.caption(":material/outgoing_mail: Sent to the operators.")
    elif st.button("Send to the operators", key=key, icon=":material/outgoing_mail:", type="tertiary", help=hint):
        try:
            send(session.workspace(), session.user(), question)
        except VouchError as error:
            text.error(error)
        else:
            done.add(key)
            st.rerun()


def _offer_flag(question: str, titles: dict[str, str], key: str) -> None:
    flagged: set[str] = st.session_state.setdefault("ask_flagged", set())
    if key in flagged:
        st.caption(":material/flag: Flagged as wrong. Thank you.")
        return
    with (
        st.popover("This is wrong", icon=":material/flag:", type="tertiary", key=key),
        st.form(f"{key}-form", border=False),
    ):
        if len(titles) > 1:
            st.markdown("Which sources are wrong?")
        wrong = [
            document
            for document, title in titles.items()
            if len(titles) == 1 or st.checkbox(text.literal(title or document), True, key=f"{key}-{document}")
        ]
        remark = st.text_area("What is wrong? (optional)", max_chars=MAX_REMARK_CHARS, key=f"{key}-remark", width=380)
        sending = st.checkbox("Send my question to the operators too", key=f"{key}-too")
        st.caption("The flag keeps your name and remark.")
        if st.form_submit_button("Flag this answer", type="primary"):
            try:
                flag(session.workspace(), session.user(), wrong, remark)
                if sending:
                    send(session.workspace(), session.user(), question)
            except VouchError as error:
                text.error(error)
            else:
                flagged.add(key)
                st.rerun()
