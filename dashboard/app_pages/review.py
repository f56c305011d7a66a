"""One held document at a time, with everything needed to decide it."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from parts.review import outdated_dialog, past, review_item
from parts.review.review_keys import guard_shortcuts
from ui import links, session, text
from ui.labels import reason_words, status_badge
from ui.text import Html
from vouch.errors import ConflictError, NotFoundError, VouchError
from vouch.pipeline import review
from vouch.records import Document, Effect, Outcome, Reason, Status
from vouch.text.blocks import unwrap
from vouch.text.plurals import counted
from vouch.vetting.dry_run import typed
from vouch.vetting.inspection import find_document
from vouch.vetting.queue import Item, open_item, queue

ws, user, state = session.workspace(), session.user(), st.session_state
skipped: list[str] = state.setdefault("review_skipped", [])
DECIDED = "Decided"
Group = tuple[str, Reason | None]


def decide(action: Callable[..., Document], documents: list[Document], *arguments: object, **options: object) -> None:
    """Each document is as it was drawn. Callbacks run before the page does, so the token is checked here again."""
    state["review_last"], state["review_refused"] = [], []
    state.pop("review_again", None)
    st.query_params.pop("document", None)
    for document in documents:
        try:
            made = action(ws, session.user(), document.id, *arguments, last_decision=document.last_decision, **options)
            state["review_last"].append(made)
        except VouchError as error:
            state["review_refused"].append((document, error))


def approve(documents: list[Document]) -> None:
    decide(review.approve, documents)


def ask_what_is_outdated(document: Document) -> None:
    state.pop(outdated_dialog.FOUND, None)
    open_dialog(
        outdated_dialog.show,
        document,
        lambda only: decide(review.approve, [document], evidence_outdated=True, only=only),
    )


def undo(documents: list[Document]) -> None:
    decide(review.undo, documents)
    state["review_first"] = documents[0].id
    state.pop("review_last")


def skip(document: Document) -> None:
    skipped[:] = [other for other in skipped if other != document.id] + [document.id]
    for name in ("review_first", "review_again", "review_refused"):
        state.pop(name, None)
    st.query_params.pop("document", None)


def look_again(document: Document) -> None:
    state["review_again"] = document.id


def open_dialog(dialog: Callable[..., None], *arguments: object) -> None:
    """From a callback, so that the dialog is about the item that was drawn, even if that has left the queue."""
    state["review_dialog"] = partial(dialog, *arguments)


def show_last() -> None:
    for document, error in state.get("review_refused", ()):
        with st.container(horizontal=True, vertical_alignment="center"):
            text.draw(text.badge("not decided", "warn"), text.plain(document.title or document.url))
            if isinstance(error, ConflictError) and document.id != state.get("review_again"):
                st.button("Look again", key=f"again.{document.id}", on_click=look_again, args=[document])
        text.error(error)
    if decided := state.get("review_last"):
        last = decided[-1]
        with st.container(horizontal=True, vertical_alignment="center"):
            tone: text.Tone = "good" if last.status is Status.ADMITTED else "bad"
            more = f" and {len(decided) - 1} more" if len(decided) > 1 else ""
            text.draw(text.badge(last.status, tone), text.plain(f"{last.title or last.url}{more}"))
            label, key = f"Undo all {len(decided)}" if more else "Undo", f"undo.{last.id}.{last.last_decision}"
            st.button(
                label, key=key, icon=":material/undo:", type="tertiary", shortcut="U", on_click=undo, args=[decided]
            )
        if last.status is not Status.ADMITTED and last.reason is not Reason.OPERATOR:
            show_refusal(last)
        if isinstance(last, review.Approved) and last.outdated:
            with st.expander(f"{counted(len(last.outdated), 'outdated statement')} left service", expanded=True):
                for each in last.outdated:
                    text.draw(text.plain(f"“{each.quote}” ·"), links.document(each.document, each.url), style="note")


def show_refusal(edited: Document) -> None:
    """Only an edit can come out otherwise than the reviewer meant."""
    if item := open_item(ws, user, edited.id):
        alarms = (each for each in item.findings if each.effect in (Effect.HOLD, Effect.REJECT))
        quoted = " ".join(
            f"“{unwrap(each.span.of(item.content.text))[:300]}”" for each in alarms if each.start < each.end
        )
        words = (
            f"Your edit was saved, but not approved. {item.advice.why} {quoted} Undo brings back the text before it."
        )
        text.notice(text.plain(words), "warn")


def show_linked(document_id: str) -> None:
    """A link may be older than a colleague's decision."""
    try:
        document = find_document(ws, user, document_id)
    except NotFoundError:
        st.warning("There is no such document here.")
    else:
        name = links.document(document.id, document.title or document.url)
        text.notice(Html(f"{name} does not wait for review. It is {status_badge(document.status)}"), "info")
        past.show_of(document, undo)
    st.button("Go to the queue", type="primary", on_click=st.query_params.clear)


@st.dialog("Edit and approve", width="large")
def edit(item: Item) -> None:
    st.caption("Your text becomes a new version under your name. It is scanned again, and the original is kept.")
    edited = st.text_area("Text", item.content.text, height=420)
    if st.button("Save and approve", type="primary"):
        decide(review.edit, [item.document], typed(edited))
        if not state["review_refused"]:
            st.rerun()
        text.error(state["review_refused"][0][1])  # The dialog stays open, so that the text is not lost.


@st.dialog("Reject")
def reject(documents: list[Document], suggestion: str = "") -> None:
    with st.form("reject", border=False):
        remark = st.text_input("Why", suggestion)
        if st.form_submit_button("Reject" if len(documents) == 1 else f"Reject all {len(documents)}", type="primary"):
            decide(review.reject, documents, remark)
            st.rerun()


def show_actions(item: Item) -> None:
    document = item.document
    # Keyed by state, so that a click meant for one item cannot land on the next.
    key = f"{document.id}.{document.last_decision}"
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
            hint = "See which statements of the old fact would leave answers, the wiki and evidence, and then approve."
            label = "The evidence is outdated"
            st.button(
                label, key=f"outdated.{key}", shortcut="O", help=hint, on_click=ask_what_is_outdated, args=[document]
            )
        if item.corrections:
            label = text.literal(f"Correct to {', '.join(dict.fromkeys(each.right for each in item.corrections))}"[:60])
            hint, edit_to = (
                "Save the evidence's value as your edit, and approve that.",
                [review.edit, [document], typed(item.corrected_text)],
            )
            st.button(
                label, key=f"correct.{key}", type="primary", shortcut="F", help=hint, on_click=decide, args=edit_to
            )
        st.button(
            "Edit", key=f"edit.{key}", icon=":material/edit:", shortcut="E", on_click=open_dialog, args=[edit, item]
        )
        st.button(
            "The claim is wrong" if item.claims else "Reject",
            key=f"reject.{key}",
            type="primary" if item.advice.outcome is Outcome.REJECT else "secondary",
            icon=":material/block:",
            shortcut="X",
            on_click=open_dialog,
            args=[reject, [document], "" if document.reason is Reason.UNTRUSTED else item.advice.why],
        )
        st.button("Skip", key=f"skip.{key}", icon=":material/redo:", shortcut="S", on_click=skip, args=[document])


def show_item(item: Item) -> None:
    with st.container(border=True):
        review_item.show_heading(item)
        show_actions(item)
    review_item.show_case(item)


def item_to_look_at_again() -> Item | None:
    """It may have left the queue, so this is how a colleague's decision is changed on purpose."""
    try:
        return open_item(ws, user, state["review_again"]) if "review_again" in state else None
    except NotFoundError:  # Its source has been closed to this reviewer.
        return None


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
                key = str(hash(tuple((document.id, document.last_decision) for document in shown)))
                st.button(f"Approve all {len(shown)}", key=f"approve.{key}", on_click=approve, args=[shown])
                st.button(f"Reject all {len(shown)}…", key=f"reject.{key}", on_click=open_dialog, args=[reject, shown])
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
linked = st.query_params.get("document")
its_list = next((name for name, listed in lists.items() if any(each.id == linked for each in listed)), None)
if its_list and state.get("review_linked") != linked:
    state["review_list"], state["review_linked"] = its_list, linked
state.setdefault("review_list", "Waiting")
picked = bar.segmented_control(
    "List",
    [*lists, DECIDED],
    key="review_list",
    required=True,
    label_visibility="collapsed",
    on_change=st.query_params.clear,
)
show_last()
if again := item_to_look_at_again():
    show_item(again)
elif linked and not its_list:
    show_linked(linked)
elif picked == DECIDED:
    past.show(undo)
elif waiting := lists[picked or "Waiting"]:
    if item := open_item(ws, user, min(choose_group(waiting, bar), key=place_in_line).id):
        show_item(item)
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
if dialog := state.pop("review_dialog", None):
    dialog()
