"""The signed-in user's own memory: add, share after a preview, confirm and forget."""

from collections.abc import Callable

import streamlit as st

from ui import session, text, times
from ui.text import Html
from vouch import memory
from vouch.access.roles import allows
from vouch.errors import NotFoundError, VouchError
from vouch.memory import Memory
from vouch.records import Role

_SHOWN = 20


@st.dialog("My memory", width="medium", on_dismiss="rerun")
def show_memory(on_forget: Callable[[Memory], None]) -> None:
    # A dialog runs again on its own, outside the app's handling of errors.
    try:
        st.caption("Only you can read a private memory. Your answers put it before any document.")
        _add()
        _list(on_forget)
        if allows(session.user(), Role.ADMIN):
            _list_shared()
    except VouchError as error:
        text.error(error)


def _add() -> None:
    state = st.session_state
    # A widget's text can be cleared only by giving it a new key.
    with st.form(f"memory-new-{state.setdefault('memories_added', 0)}", border=False):
        statement = st.text_input(
            "Something to remember",
            placeholder="A short statement that stands alone",
            max_chars=memory.MAX_MEMORY_CHARS,
            key=f"memory-text-{state['memories_added']}",
            autocomplete="off",
        )
        with st.container(horizontal=True):
            keep = st.form_submit_button("Remember privately", icon=":material/lock:", type="primary")
            preview = st.form_submit_button("Preview for sharing", icon=":material/group:")
        try:
            if keep:
                state.pop("memory_preview", None)
                _remember(statement, shared=False)
            if preview:
                _preview(statement)
            if "memory_preview" in state:
                _offer_sharing(statement)
        except VouchError as error:
            text.error(error)


def _preview(statement: str) -> None:
    st.session_state.pop("memory_preview", None)
    with st.spinner("Taking out personal details. The first time, this downloads a model."):
        general = memory.preview_shared(session.workspace(), session.user(), statement)
    st.session_state["memory_preview"] = statement, general


def _offer_sharing(statement: str) -> None:
    """Share submits the form, since the server learns only then what the box holds."""
    previewed, _ = st.session_state["memory_preview"]
    if edited := statement != previewed:
        _preview(statement)
    with st.container(border=True):
        changed = "You changed the text, so nothing was shared yet. " if edited else ""
        st.caption(f"{changed}Everyone will be able to read this, without being told who wrote it:")
        text.show(st.session_state["memory_preview"][1])
        with st.container(horizontal=True):
            if st.form_submit_button("Share with everyone", type="primary") and not edited:
                _remember(statement, shared=True)
            st.form_submit_button("Cancel", on_click=st.session_state.pop, args=("memory_preview", None))


def _remember(statement: str, shared: bool) -> None:
    memory.remember(session.workspace(), session.user(), statement, shared=shared)
    st.session_state.pop("memory_preview", None)
    st.session_state["memories_added"] += 1
    st.rerun(scope="fragment")


def _list(on_forget: Callable[[Memory], None]) -> None:
    kept = memory.list_memories(session.workspace(), session.user())
    if not kept:
        st.caption("Nothing is remembered yet.")
    if len(kept) > _SHOWN:
        wanted = st.text_input("Find a memory", icon=":material/search:", autocomplete="off").casefold()
        kept = [each for each in kept if wanted in each.text.casefold()]
        st.caption(f"Showing {min(len(kept), _SHOWN)} of {len(kept):,}.")
    for each in sorted(kept, key=lambda each: each.confirmed)[:_SHOWN]:
        _show(each, on_forget)


def remove_shared(memory_id: str) -> None:
    try:
        memory.forget(session.workspace(), session.user(), memory_id)
    except NotFoundError:  # A second click, or a colleague, has done it.
        return


def _list_shared() -> None:
    if shared := memory.list_shared(session.workspace()):
        with st.expander(f"Shared by anyone ({len(shared):,})"):
            wanted = st.text_input("Find a shared memory", autocomplete="off").casefold() if shared[_SHOWN:] else ""
            for each in [each for each in shared if wanted in each.text.casefold()][:_SHOWN]:
                with st.container(horizontal=True, vertical_alignment="center"):
                    text.show(each.text)
                    st.button(
                        "Remove", key=f"remove-{each.id}", type="tertiary", on_click=remove_shared, args=[each.id]
                    )


def _show(kept: Memory, on_forget: Callable[[Memory], None]) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center", key=f"memory-{kept.id}"):
        with st.container(gap="xxsmall"):
            text.show(kept.text)
            for cited in kept.citations:
                text.draw(text.plain(f"“{cited.quote}”"), text.link(cited.url, cited.title), style="note")
            text.draw(*_badges(kept), text.plain(times.brief(kept.created_at)), style="note")
        if not kept.confirmed and st.button("Confirm", key=f"confirm-{kept.id}"):
            memory.confirm(session.workspace(), session.user(), kept.id)
            st.rerun(scope="fragment")
        if st.button("Forget", icon=":material/delete:", type="tertiary", key=f"forget-{kept.id}"):
            on_forget(kept)
            memory.forget(session.workspace(), session.user(), kept.id)
            st.rerun(scope="fragment")


def _badges(kept: Memory) -> list[Html]:
    badges = [text.badge("shared", "info") if kept.shared else text.badge("private"), *map(text.badge, kept.tags)]
    if kept.by_assistant:
        badges.append(
            text.badge("by an assistant") if kept.confirmed else text.badge("by an assistant, unconfirmed", "warn")
        )
    return badges
