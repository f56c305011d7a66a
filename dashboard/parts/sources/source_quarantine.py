"""Quarantine a source and release it, each after a preview."""

from collections.abc import Callable
from datetime import UTC, datetime, time, timedelta

import streamlit as st

from ui import tables, text, times
from ui.receipts import show_receipt
from vouch import withdrawal
from vouch.records import User
from vouch.workspace import Workspace


def show_quarantine(ws: Workspace, user: User, source_id: str) -> None:
    if (since := withdrawal.quarantined_since(ws, source_id)) is None:
        return
    latest = withdrawal.list_receipts(ws, user, source_id, 1)
    lines = [line for receipt in latest for line in withdrawal.describe(ws, user, receipt)]
    heading = text.strong(f"In quarantine: suspect from {times.moment(since)}.")
    words = tables.noted(heading, text.plain(" ".join(lines)))
    text.notice(words, "bad")


def offer(
    ws: Workspace,
    user: User,
    source_id: str,
    row: "st.delta_generator.DeltaGenerator",
    stamp: str,
    done: Callable[[str], None],
) -> None:
    """These are not forms, since the preview follows the time as it is chosen."""
    with row.popover("Quarantine", icon=":material/gpp_bad:", key=f"open-quarantine-{stamp}"), st.container(width=360):
        if _quarantined(ws, user, source_id, stamp):
            done("quarantined")
    if withdrawal.quarantined_since(ws, source_id):
        with row.popover("Release", icon=":material/undo:", key=f"open-release-{stamp}"), st.container(width=360):
            if _released(ws, user, source_id, stamp):
                done("released")


def _quarantined(ws: Workspace, user: User, source_id: str, stamp: str) -> bool:
    left, right = st.columns(2)
    day = left.date_input("Suspect since", ws.now().date() - timedelta(days=1), format="YYYY-MM-DD", key=f"day-{stamp}")
    since = datetime.combine(day, right.time_input("At (UTC)", time.min, key=f"time-{stamp}"), UTC)
    if since > ws.now():
        st.caption("That is in the future. Choose an earlier time.")
        return False
    show_receipt(ws, user, withdrawal.preview_quarantine(ws, user, source_id, since))
    reason = _confirmed("Quarantine source", stamp)
    if reason is not None:
        withdrawal.quarantine(ws, user, source_id, since, reason)
    return reason is not None


def _released(ws: Workspace, user: User, source_id: str, stamp: str) -> bool:
    st.caption("For a false alarm. To fetch a cleaned source and keep these versions out, enable it instead.")
    show_receipt(ws, user, withdrawal.preview_release(ws, user, source_id))
    reason = _confirmed("Release source", stamp)
    if reason is not None:
        withdrawal.release(ws, user, source_id, reason)
    return reason is not None


def _confirmed(label: str, stamp: str) -> str | None:
    """The reason, which may be empty, once the button is pressed."""
    reason = st.text_input("Reason", placeholder="Why, for the receipt", key=f"{label}-{stamp}")
    return reason.strip() if st.button(label, type="primary", key=f"do-{label}-{stamp}") else None
