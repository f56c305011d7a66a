"""Withdraw, purge and reinstate a document: first the preview, afterwards the receipt."""

import streamlit as st

from ui import session, text, times
from ui.receipts import show_receipt
from vouch import withdrawal
from vouch.access.roles import allows
from vouch.documents.library import Opened
from vouch.errors import ConflictError, VouchError
from vouch.records import Role, Status
from vouch.withdrawal.documents import LONGEST_REASON_CHARS

_RECEIPTS_SHOWN = 10
_MEANINGS = {
    "withdraw": "It leaves search, answers, evidence and the wiki at once, and can be reinstated.",
    "purge": "Its text is also erased from the workspace. This cannot be undone.",
    "reinstate": "It returns to where it stood: served if it was admitted, in the queue if it was held.",
}


def show(opened: Opened) -> None:
    ws, user, key = session.workspace(), session.user(), opened.document.id
    receipts = withdrawal.list_receipts(ws, user, key, _RECEIPTS_SHOWN)
    last = receipts[0] if receipts else None
    is_withdrawn = opened.document.status is Status.WITHDRAWN and not withdrawal.is_quarantined(ws, opened.document)
    actions = ["reinstate" if is_withdrawn else "withdraw", "purge"]
    if last and last.finished_at is None:
        st.warning("The last step did not finish. Doing it again resumes it.")
        actions = list(dict.fromkeys([last.action, "purge"]))
    elif last and last.action == "purge":
        actions = []
    if actions := [action for action in actions if action != "purge" or allows(user, Role.ADMIN)]:
        chosen = st.radio("Action", actions, format_func=str.capitalize, horizontal=True, label_visibility="collapsed")
        _show_form(key, chosen)
    for receipt in receipts:
        with st.container(border=True, gap="xxsmall"):
            when = times.moment(receipt.started_at) if receipt.started_at else ""
            text.draw(text.strong(f"Receipt {receipt.id}"), text.plain(f"· {receipt.who} · {when}"), style="note")
            show_receipt(ws, user, receipt)


def _show_form(key: str, action: str) -> None:
    ws, user, purge = session.workspace(), session.user(), action == "purge"
    try:
        returning = action == "reinstate"
        foreseen = (
            withdrawal.preview_reinstating(ws, user, key)
            if returning
            else withdrawal.preview(ws, user, key, purge=purge)
        )
    except ConflictError as error:
        st.info(text.message(str(error)))
        return
    with st.form(f"{action}-{key}", enter_to_submit=False):
        st.caption(_MEANINGS[action])
        show_receipt(ws, user, foreseen.receipt)
        reason = st.text_input("Reason", max_chars=LONGEST_REASON_CHARS, placeholder="It goes on the receipt")
        sure = not purge or st.checkbox("Erase it for good")
        if not st.form_submit_button(action.capitalize(), type="primary"):
            return
        if not sure:
            st.warning("Tick the box to confirm. Nothing was erased.")
            return
        try:
            with st.spinner("Working"):
                if returning:
                    withdrawal.reinstate(ws, user, key, reason)
                else:
                    withdrawal.withdraw(ws, user, key, reason, purge=purge)
        except VouchError as error:
            text.error(error)
            return
    st.rerun()
