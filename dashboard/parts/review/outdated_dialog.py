"""Show what calling the evidence outdated would take out of service, and let the reviewer narrow it."""

from collections.abc import Callable, Sequence

import streamlit as st

from ui import links, session, text
from ui.text import Highlight
from vouch.errors import VouchError
from vouch.pipeline import review
from vouch.records import Document, Span
from vouch.text.blocks import unwrap
from vouch.text.plurals import counted
from vouch.vetting.factcheck.restatements import Restatement

FOUND = "review_outdated"


@st.dialog("The evidence is outdated", width="large")
def show(document: Document, approve: Callable[[Sequence[Restatement]], None]) -> None:
    if FOUND not in st.session_state:
        try:
            with st.spinner("Looking for every statement of the old fact…"):
                st.session_state[FOUND] = review.preview_outdated(session.workspace(), session.user(), document.id)
        except VouchError as error:
            return text.error(error)
    st.caption(
        "The marked words will leave answers, the wiki and evidence. Where a sentence also says something that still "
        "holds, keep only the outdated words in its box. Empty a box to leave that statement alone."
    )
    chosen = [_choose(each) for each in st.session_state[FOUND]]
    going = [each for each in chosen if isinstance(each, Restatement)]
    if st.button("Approve, and take these out", type="primary") and False not in chosen:
        if not going:
            st.warning("Nothing is left to take out. Close this, and choose Both stand.")
        else:
            approve(going)
            st.rerun()
    st.caption(f"{counted(len(going), 'statement')} will go. The decision can be undone.")
    return None


def _choose(found: Restatement) -> Restatement | bool | None:
    """None to leave it alone, and False while the words are not its own."""
    with st.container(border=True):
        shown = st.container()
        key = f"outdated.{found.document}.{found.version}.{found.start}"
        words = st.text_input("Words to take out", unwrap(found.quote), key=key)
        part = found.narrowed_to(words)
        with shown:
            marks = [Highlight(Span(part.start - found.start, part.end - found.start), "bad")] if part else []
            text.draw(text.highlighted(found.quote, marks))
            text.draw(links.document(found.document, found.url), style="note")
        if words.strip() and not part:
            st.error("These words do not stand together in the sentence. Copy them from it.")
            return False
    return part
