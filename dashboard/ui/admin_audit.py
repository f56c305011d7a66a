"""Admin: the audit log and its verification."""

import json

import streamlit as st

from ui import tables, text, times
from vouch.records import User
from vouch.store.audit import Entry
from vouch.upkeep.administering import list_audit, verify_audit
from vouch.workspace import Workspace

PAGE_ROWS = 50
_DETAIL_CHARS = 140


def show(ws: Workspace, user: User) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        words = st.text_input("Filter", placeholder="Who, action or subject", max_chars=200, on_change=_turn, args=(0,))
        verifying = st.button("Verify the chain", icon=":material/verified:")
    if verifying:
        _verify(ws, user)
    offset = st.session_state.get("audit_offset", 0)
    entries = list_audit(ws, user, words, PAGE_ROWS + 1, offset)
    if entries:
        tables.show(["No.", "When", "Who", "Action", "Subject"], map(_row, entries[:PAGE_ROWS]), scrolls=False)
    else:
        st.caption("No entry matches.")
    if offset or len(entries) > PAGE_ROWS:
        with st.container(horizontal=True):
            st.button("Newer", disabled=not offset, on_click=_turn, args=(offset - PAGE_ROWS,))
            st.button("Older", disabled=len(entries) <= PAGE_ROWS, on_click=_turn, args=(offset + PAGE_ROWS,))


def _turn(offset: int) -> None:
    st.session_state["audit_offset"] = offset


def _verify(ws: Workspace, user: User) -> None:
    check = verify_audit(ws, user)
    if check.problem:
        st.error(f"The audit log is broken: {check.problem}. Compare it with a backup.")
    else:
        st.success(f"The audit log is whole. Entries: {check.entries:,}. Last hash: `{check.head or 'none'}`")


def _row(entry: Entry) -> list[text.Html]:
    note = " · ".join(filter(None, [entry.remark and f"“{entry.remark}”", _detail(entry.detail)]))
    cells = map(text.plain, (str(entry.sequence), times.brief(entry.at), entry.who, entry.action))
    return [*cells, tables.noted(text.plain(entry.subject), text.plain(note))]


def _detail(detail: str) -> str:
    try:
        words = _in_words(json.loads(detail))
    except ValueError:  # A log that was tampered with must still show.
        words = detail
    return words if len(words) <= _DETAIL_CHARS else words[:_DETAIL_CHARS] + "…"


def _in_words(value: object) -> str:
    if isinstance(value, dict):
        said = {name: each for name, each in value.items() if each is not None and each != []}
        return ", ".join(f"{name.replace('_', ' ')}: {_in_words(each)}" for name, each in said.items())
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
