"""Quarantine a source, and end that or release it."""

from collections.abc import Callable
from datetime import UTC, datetime, time, timedelta

import streamlit as st

from ui import tables, text, times
from ui.receipts import show_receipt
from vouch import withdrawal
from vouch.records import User
from vouch.workspace import Workspace


def show_quarantine(ws: Workspace, user: User, source_id: str, *, is_enabled: bool) -> None:
    if (since := withdrawal.quarantined_since(ws, source_id)) is None:
        return
    latest = withdrawal.list_receipts(ws, user, source_id, 1)
    lines = [line for receipt in latest for line in withdrawal.describe(ws, user, receipt)]
    if is_enabled:
        heading = f"Fetched again. What it sent from {times.moment(since)} until it was enabled stays out."
        text.notice(tables.noted(text.strong(heading), text.plain("End the quarantine to make that final.")), "info")
    else:
        heading = f"In quarantine: suspect from {times.moment(since)}."
        text.notice(tables.noted(text.strong(heading), text.plain(" ".join(lines))), "bad")


def offer(
    ws: Workspace,
    user: User,
    source_id: str,
    row: "st.delta_generator.DeltaGenerator",
    stamp: str,
    done: Callable[[str], None],
) -> None:
    """These are not forms, since the preview follows the time as it is chosen."""
    # Its preview reads all of the source's documents, so it waits until it is asked for.
    asking = row.popover("Quarantine", icon=":material/gpp_bad:", key=f"open-quarantine-{stamp}", on_change="rerun")
    with asking, st.container(width=360):
        if asking.open and _quarantined(ws, user, source_id, stamp):
            done("quarantined")
    if withdrawal.quarantined_since(ws, source_id):
        with (
            row.popover("End quarantine", icon=":material/task_alt:", key=f"open-end-{stamp}"),
            st.container(width=360),
        ):
            st.caption(
                "For a source that is clean again. What it sent while suspect stays out for good, and fetching resumes."
            )
            if (reason := _confirmed("It is clean: end it", stamp)) is not None:
                withdrawal.end_quarantine(ws, user, source_id, reason)
                done("quarantine ended")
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
    st.caption("Only for a false alarm: these are served again. For a cleaned source, end the quarantine.")
    show_receipt(ws, user, withdrawal.preview_release(ws, user, source_id))
    reason = _confirmed("Release source", stamp)
    if reason is not None:
        withdrawal.release(ws, user, source_id, reason)
    return reason is not None


def _confirmed(label: str, stamp: str) -> str | None:
    """The reason, which may be empty, once the button is pressed."""
    reason = st.text_input("Reason", placeholder="Why, for the receipt", key=f"{label}-{stamp}")
    return reason.strip() if st.button(label, type="primary", key=f"do-{label}-{stamp}") else None
