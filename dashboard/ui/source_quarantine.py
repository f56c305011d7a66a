"""Quarantine a source and release it, each after a preview."""

from collections.abc import Callable
from datetime import UTC, datetime, time, timedelta

import streamlit as st

from ui import tables, text, times
from ui.text import Html
from vouch.records import User
from vouch.upkeep import withdrawal
from vouch.upkeep.withdrawal import Receipt
from vouch.workspace import Workspace


def show_standing(ws: Workspace, user: User, source_id: str) -> None:
    if (since := withdrawal.quarantined_since(ws, source_id)) is None:
        return
    lines = [line for last in withdrawal.list_receipts(ws, user, source_id, 1) for line in withdrawal.describe(last)]
    heading = text.strong(f"In quarantine: suspect from {times.moment(since)}.")
    words = tables.noted(heading, text.plain(" ".join(lines)))
    text.draw(Html(f'<div class="v-concern v-bad">{words}</div>'))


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
        left, right = st.columns(2)
        day = left.date_input(
            "Suspect since", ws.now().date() - timedelta(days=1), format="YYYY-MM-DD", key=f"day-{stamp}"
        )
        since = datetime.combine(day, right.time_input("At (UTC)", time.min, key=f"time-{stamp}"), UTC)
        if since > ws.now():
            st.caption("That is in the future. Choose an earlier time.")
        elif (
            reason := _confirmed("Quarantine source", withdrawal.preview_quarantine(ws, user, source_id, since), stamp)
        ) is not None:
            withdrawal.quarantine(ws, user, source_id, since, reason)
            done("quarantined")
    if withdrawal.quarantined_since(ws, source_id):
        with row.popover("Release", icon=":material/undo:", key=f"open-release-{stamp}"), st.container(width=360):
            st.caption("For a false alarm. To fetch a cleaned source and keep these versions out, enable it instead.")
            if (
                reason := _confirmed("Release source", withdrawal.preview_release(ws, user, source_id), stamp)
            ) is not None:
                withdrawal.release(ws, user, source_id, reason)
                done("released")


def _confirmed(label: str, foreseen: Receipt, stamp: str) -> str | None:
    first, *rest = withdrawal.describe(foreseen)
    text.draw(text.strong(first))
    for line in rest:
        text.draw(text.plain(line), style="note")
    reason = st.text_input("Reason", placeholder="Why, for the receipt", key=f"{label}-{stamp}")
    return reason.strip() if st.button(label, type="primary", key=f"do-{label}-{stamp}") else None
