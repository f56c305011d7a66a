"""Admin: adding and revoking users."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from ui import session, tables, text, times
from vouch.access.accounts import add_user, list_users, revoke_user
from vouch.access.groups import change_group, list_groups
from vouch.errors import VouchError
from vouch.records import Role, User
from vouch.store.access.users import Account
from vouch.workspace import Workspace

_ISSUED, _REFUSED = "issued_token", "token_refused"


def show(ws: Workspace, user: User) -> None:
    _add()
    accounts = sorted(list_users(ws, user), key=lambda account: account.revoked_at is not None)
    if not accounts:
        st.caption("There are no users yet, so only the sign-in link opens Vouch.")
        return
    rows = [
        (
            text.strong(each.name),
            text.plain(each.role),
            text.plain("service" if each.service else "person"),
            text.plain(", ".join(sorted({*each.groups, *each.claimed_groups}))),
            text.plain(times.brief(each.added_at)),
            text.badge(f"revoked {times.brief(each.revoked_at)}") if each.revoked_at else text.badge("active", "good"),
        )
        for each in accounts
    ]
    tables.show(["Name", "Role", "Kind", "Groups", "Added", "Access"], rows)
    with st.container(horizontal=True):
        _change_group(ws, user, [each.name for each in accounts if not each.revoked_at])
        _reissue([each for each in accounts if each.name != user.name])
        _revoke(ws, user, [each for each in accounts if not each.revoked_at and each.name != user.name])


def _change_group(ws: Workspace, user: User, names: Sequence[str]) -> None:
    with st.popover("Change a group", icon=":material/group:"), st.form("change_group", border=False):
        known, hint = list(list_groups(ws, user)), "Choose one, or type a new name"
        group = st.selectbox("Group", known, index=None, placeholder=hint, accept_new_options=True)
        members = st.multiselect("Users", names)
        joining, leaving = st.form_submit_button("Add them", type="primary"), st.form_submit_button("Take them out")
        if (joining or leaving) and group and members:
            try:
                change_group(ws, user, group.strip(), members, joining=joining)
            except VouchError as error:
                text.error(error)
            else:
                st.rerun()


def _add() -> None:
    with st.form("add_user", clear_on_submit=True), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(
            "Name", placeholder="A name, or an email address for single sign-on", max_chars=100, key="new_name"
        )
        st.selectbox("Role", [each.value for each in Role], width=160, key="new_role")
        st.checkbox("Service", help="A program that many people share. It has no memory.", key="new_service")
        st.form_submit_button("Add user", type="primary", on_click=_add_user)
    if error := st.session_state.pop(_REFUSED, None):
        text.error(error)
    # Kept until it is dismissed, since a second click draws the page again before anyone could copy it.
    if issued := st.session_state.get(_ISSUED):
        st.success(f"The token of **{text.literal(issued[0])}**. Pass it on now; it is not shown again.")
        st.code(issued[1], language=None)
        st.button("I have copied it", on_click=st.session_state.pop, args=(_ISSUED, None))


def _add_user() -> None:
    state = st.session_state
    name, shown = state["new_name"].strip(), state.get(_ISSUED)
    if not shown or name not in ("", shown[0]):
        _issue(name, role=Role(state["new_role"]), service=state["new_service"])


def _issue(name: str, **options: Any) -> None:
    try:
        st.session_state[_ISSUED] = name, add_user(session.workspace(), session.user(), name, **options)
    except VouchError as error:
        st.session_state[_REFUSED] = error


def _reissue(accounts: Sequence[Account]) -> None:
    def issue() -> None:
        if name := st.session_state["reissue_name"]:
            _issue(name, reuse="same person")

    with st.popover("Issue a new token", icon=":material/key:"), st.form("reissue", border=False, clear_on_submit=True):
        st.selectbox("For", [each.name for each in accounts], index=None, key="reissue_name")
        st.caption(
            "Their old token ends, and a revoked user is let back in. A token opens its holder's private memory, so "
            "for anyone but a user whom you have just added, this needs the server's own sign-in link."
        )
        st.form_submit_button("Issue token", type="primary", on_click=issue)


def _revoke(ws: Workspace, user: User, accounts: Sequence[Account]) -> None:
    if not accounts:
        return
    with st.popover("Revoke a user", icon=":material/person_off:"), st.form("revoke_user", border=False):
        name = st.selectbox("User", [each.name for each in accounts], index=None)
        st.caption("Their next request is refused, until they are issued a new token.")
        if st.form_submit_button("Revoke access", type="primary") and name:
            revoke_user(ws, user, name)
            st.rerun()
