"""Run now: start a run, and show how far it is to anyone who is looking, also after a reload."""

from typing import Literal

import streamlit as st

from ui import session, text
from ui.labels import in_words
from vouch.access.roles import allows
from vouch.errors import VouchError
from vouch.launch.on_demand import Progress, request_run, requested_run
from vouch.records import Role
from vouch.text.plurals import counted

_REFUSED = "run_refused"
_POLL_S = 1.5
_DOING = {"plan": "Starting", "fetch": "Fetching", "review": "Deciding", "index": "Indexing"}


def button(label: str = "Run now", source_id: str | None = None, *, key: str, primary: bool = False) -> None:
    """For admins. Without a source, it fetches every one that is enabled."""
    if allows(session.user(), Role.ADMIN):
        kind: Literal["primary", "secondary"] = "primary" if primary else "secondary"
        st.button(label, key=key, icon=":material/play_circle:", type=kind, on_click=start, args=[source_id])


def start(source_id: str | None) -> None:
    try:
        request_run(session.workspace(), session.user(), source_id)
    except VouchError as error:
        st.session_state[_REFUSED] = error


def show_progress() -> None:
    if error := st.session_state.pop(_REFUSED, None):
        text.error(error)
    if (now := requested_run(session.workspace(), session.user())) is None:
        return
    if now.has_ended:
        _show(now)
    else:
        _follow(now.state)


@st.fragment(run_every=_POLL_S)
def _follow(drawn_as: str) -> None:
    """The rest of the page is drawn again when there is something new in it."""
    try:
        now = requested_run(session.workspace(), session.user())
    except VouchError:
        now = None
    if now is None or now.has_ended or now.state != drawn_as:
        st.rerun()
    _show(now)


def _show(now: Progress) -> None:
    what, where = now.source_id or "every source", " under Airflow" if now.by_airflow else ""
    if now.state == "running":
        doing = _DOING.get(now.step or "") or f"Vetting: {in_words(now.step or '').lower()}"
        st.progress(now.share, text.literal(f"Running {what}{where}. {doing}…"))
    elif now.state == "failed":
        text.notice(text.plain(f"The run of {what} did not get through. Health says what failed."), "bad")
    else:
        count = now.counts.get
        fetched = counted(count("new", 0) + count("changed", 0), "new or changed document")
        fates = {"served": "admit", "held for review": "hold", "rejected": "reject", "could not be read": "failed"}
        told = ", ".join(f"{count(name):,} {words}" for words, name in fates.items() if count(name))
        later = "" if now.has_ended else " The wiki and the marts are catching up."
        words = f"The run of {what} is done: {fetched}{f'; {told}' if told else ''}.{later}"
        text.notice(text.plain(words), "warn" if count("failed") else "good")
