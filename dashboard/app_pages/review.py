"""One held document at a time, with everything needed to decide it."""

from collections import Counter
from collections.abc import Callable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ui import review_item, session, text
from ui.labels import reason_words
from ui.review_keys import guard_shortcuts
from vouch.errors import VouchError
from vouch.pipeline import reviewing
from vouch.records import Document, Outcome, Reason, Status
from vouch.vetting import review
from vouch.vetting.queue import Item, open_item, queue
from vouch.vetting.trial import typed

ws, user, state = session.workspace(), session.user(), st.session_state
skipped: list[str] = state.setdefault("review_skipped", [])
Group = tuple[str, Reason | None]


def act(action: Callable[..., Document], *arguments: object, **options: object) -> None:
    """Callbacks run before the page does, so the token is checked here again."""
    try:
        state["review_last"] = action(ws, session.user(), *arguments, **options)
    except VouchError as error:
        state["review_error"] = error


def undo(document: Document) -> None:
    act(review.undo, document.id)
    state["review_first"] = document.id
    state.pop("review_last", None)


def skip(document: Document) -> None:
    skipped[:] = [other for other in skipped if other != document.id] + [document.id]
    state.pop("review_first", None)
    st.query_params.pop("document", None)


def show_last() -> None:
    if error := state.pop("review_error", None):
        text.error(error)
    if last := state.get("review_last"):
        with st.container(horizontal=True, vertical_alignment="center"):
            tone: text.Tone = "good" if last.status is Status.ADMITTED else "bad"
            text.draw(text.badge(last.status, tone), text.plain(last.title or last.url))
            if last.status is Status.ADMITTED or last.reason is Reason.OPERATOR:
                st.button("Undo", icon=":material/undo:", type="tertiary", shortcut="U", on_click=undo, args=[last])


@st.dialog("Edit and approve", width="large")
def edit(item: Item) -> None:
    st.caption("Your text becomes a new version under your name. It is scanned again, and the original is kept.")
    edited = st.text_area("Text", item.content.text, height=420)
    if st.button("Save and approve", type="primary"):
        act(reviewing.edit, item.document.id, typed(edited), version=item.document.version)
        st.rerun()


@st.dialog("Reject")
def reject(documents: list[Document], suggestion: str = "") -> None:
    with st.form("reject", border=False):
        remark = st.text_input("Why", suggestion)
        if st.form_submit_button("Reject" if len(documents) == 1 else f"Reject all {len(documents)}", type="primary"):
            for document in documents:
                act(review.reject, document.id, remark, version=document.version)
            st.rerun()


def approve(documents: list[Document], evidence_outdated: bool = False) -> None:
    for document in documents:
        act(reviewing.approve, document.id, version=document.version, evidence_outdated=evidence_outdated)


def show_actions(item: Item) -> None:
    document = item.document
    # Keyed by version, so that a click meant for one item cannot land on the next.
    key = f"{document.id}.{document.version}"
    with st.container(horizontal=True):
        st.button(
            "Both stand" if item.claims else "Approve",
            key=f"approve.{key}",
            type="primary" if item.advice.outcome is Outcome.ADMIT else "secondary",
            icon=":material/check:",
            shortcut="A",
            on_click=approve,
            args=[[document]],
        )
        if item.claims:
            hint = "Approve this, and take the contradicting passage out of answers, the wiki and evidence."
            label = "The evidence is outdated"
            st.button(label, key=f"outdated.{key}", shortcut="O", help=hint, on_click=approve, args=[[document], True])
        if st.button("Edit", key=f"edit.{key}", icon=":material/edit:", shortcut="E"):
            edit(item)
        if st.button(
            "The claim is wrong" if item.claims else "Reject",
            key=f"reject.{key}",
            type="primary" if item.advice.outcome is Outcome.REJECT else "secondary",
            icon=":material/block:",
            shortcut="X",
        ):
            reject([document], "" if document.reason is Reason.UNTRUSTED else item.advice.why)
        st.button("Skip", key=f"skip.{key}", icon=":material/redo:", shortcut="S", on_click=skip, args=[document])


def choose_group(waiting: list[Document], bar: DeltaGenerator) -> list[Document]:
    counts: Counter[Group] = Counter((document.source, document.reason) for document in waiting)

    def label(group: Group | None) -> str:
        return "Every source and reason" if group is None else f"{group[0]}: {reason_words(group[1])}"

    with bar:
        group = st.selectbox("Show", [None, *counts], format_func=label, label_visibility="collapsed", width=380)
        shown = [document for document in waiting if group in (None, (document.source, document.reason))]
        st.caption(f"{len(shown)} to go through", width="content")
        if group is not None and len(shown) > 1:
            with st.popover("Decide all of these"):
                text.show("\n".join(document.title or document.url for document in shown))
                key = str(hash(tuple((document.id, document.version) for document in shown)))
                st.button(f"Approve all {len(shown)}", key=f"approve.{key}", on_click=approve, args=[shown])
                if st.button(f"Reject all {len(shown)}…", key=f"reject.{key}"):
                    reject(shown)
    return shown


def place_in_line(document: Document) -> int:
    if document.id in (state.get("review_first"), st.query_params.get("document")):
        return -2
    return skipped.index(document.id) if document.id in skipped else -1


st.title("Review", anchor=False)
guard_shortcuts()
held = queue(ws, user)
rejected = [d for d in queue(ws, user, status=Status.REJECTED) if d.reason is not Reason.OPERATOR]
lists = {"Waiting": held, "Rejected by the system": rejected}
bar = st.container(horizontal=True, vertical_alignment="center")
picked = bar.segmented_control("List", list(lists), default="Waiting", required=True, label_visibility="collapsed")
show_last()
if waiting := lists[picked or "Waiting"]:
    if item := open_item(ws, user, min(choose_group(waiting, bar), key=place_in_line).id):
        with st.container(border=True):
            review_item.show_heading(item)
            show_actions(item)
        review_item.show_case(item)
elif picked == "Waiting":
    st.success(
        "Nothing waits for review. Untrusted pages, and those that a check holds, will appear here.",
        icon=":material/check_circle:",
    )
else:
    st.success(
        "The system has rejected nothing. Pages with planted instructions would appear here, to be released.",
        icon=":material/check_circle:",
    )
