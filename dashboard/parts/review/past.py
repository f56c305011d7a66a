"""Past decisions, any of which can be undone while it stands."""

from collections.abc import Callable

import streamlit as st

from ui import links, session, text, times
from ui.text import Html, Tone
from vouch.records import Document
from vouch.vetting.past_decisions import PAGE_SIZE, PastDecision, past_decisions

_PAGE = "review_past_page"
_TONES: dict[str, Tone] = {"approved": "good", "edited": "good", "rejected": "bad"}


def show(undo: Callable[[list[Document]], None]) -> None:
    words = st.text_input("Find", placeholder="Title, address or reviewer", max_chars=200, on_change=_turn_to, args=[0])
    page = st.session_state.setdefault(_PAGE, 0)
    found = past_decisions(session.workspace(), session.user(), words, page)
    if not found:
        st.caption("No decision matches." if words else "Nobody has decided anything yet.")
    for each in found[:PAGE_SIZE]:
        _show(each, undo)
    if page or len(found) > PAGE_SIZE:
        with st.container(horizontal=True):
            st.button("Newer", disabled=not page, on_click=_turn_to, args=[page - 1])
            st.button("Older", disabled=len(found) <= PAGE_SIZE, on_click=_turn_to, args=[page + 1])


def show_of(document: Document, undo: Callable[[list[Document]], None]) -> None:
    for each in past_decisions(session.workspace(), session.user(), document.url):
        if each.document.id == document.id:
            _show(each, undo)


def _turn_to(page: int) -> None:
    st.session_state[_PAGE] = page


def _show(past: PastDecision, undo: Callable[[list[Document]], None]) -> None:
    document, stands = past.document, past.standing == "in force"
    with st.container(border=True, horizontal=True, vertical_alignment="center", key=f"past-{past.id}"):
        with st.container(gap="xxsmall"):
            deed = text.badge(past.deed, _TONES[past.deed] if stands else "muted")
            name = links.document(document.id, document.title or document.url)
            text.draw(deed, name, Html("") if stands else text.badge(past.standing))
            facts = past.who, times.moment(past.at), document.source, past.remark
            text.draw(text.plain(" · ".join(filter(None, facts))), style="note")
        if past.can_be_undone:
            key, label = f"undo.{past.id}.{document.last_decision}", "Undo" if stands else "Restore the evidence"
            st.button(label, key=key, icon=":material/undo:", on_click=undo, args=[[document]])
