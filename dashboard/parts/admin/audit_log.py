"""Admin: the audit log and its verification."""

import json
import re

import streamlit as st

from ui import links, tables, text, times
from vouch.access.admin import list_audit, verify_audit
from vouch.records import User
from vouch.store.audit import Entry
from vouch.workspace import Workspace

PAGE_ROWS = 50
_DETAIL_CHARS = 140
_DOCUMENT_ID = re.compile(r"[0-9a-f]{16}")
_HASH = re.compile(r"\b([0-9a-f]{12})[0-9a-f]{52}\b")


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
    cells = map(text.plain, (str(entry.sequence), times.brief(entry.at), entry.who))
    is_document = _DOCUMENT_ID.fullmatch(entry.subject)
    subject = links.document(entry.subject, f"Document {entry.subject}") if is_document else text.plain(entry.subject)
    return [*cells, text.badge(entry.action), tables.noted(subject, text.plain(note))]


def _detail(detail: str) -> str:
    try:
        words = _HASH.sub(r"\1…", _in_words(json.loads(detail)))
    except ValueError:  # A log that was tampered with must still show.
        words = detail
    return words if len(words) <= _DETAIL_CHARS else words[:_DETAIL_CHARS] + "…"


def _in_words(value: object) -> str:
    if isinstance(value, dict):
        said = {name: each for name, each in value.items() if each is not None and each != []}
        return ", ".join(f"{name.replace('_', ' ')}: {_in_words(each)}" for name, each in said.items())
    if isinstance(value, list):
        return f"[{', '.join(map(_in_words, value))}]"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
