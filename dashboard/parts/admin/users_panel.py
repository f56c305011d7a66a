"""Admin: adding and revoking users."""

from collections.abc import Sequence

import streamlit as st

from ui import tables, text, times
from vouch.access.accounts import add_user, list_users, revoke_user
from vouch.access.groups import change_group, list_groups
from vouch.errors import VouchError
from vouch.records import Role, User
from vouch.store.access.users import Account
from vouch.workspace import Workspace


def show(ws: Workspace, user: User) -> None:
    _add(ws, user)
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


def _add(ws: Workspace, user: User) -> None:
    with st.form("add_user", clear_on_submit=True), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name", placeholder="A name, or an email address for single sign-on", max_chars=100)
        role = st.selectbox("Role", [each.value for each in Role], width=160)
        service = st.checkbox("Service", help="A program that many people share. It has no memory.")
        submitted = st.form_submit_button("Add user", type="primary")
    if submitted:
        try:
            token = add_user(ws, user, name.strip(), Role(role), service=service)
        except VouchError as error:
            text.error(error)
        else:
            st.success(f"Added **{text.literal(name)}**. Pass this token on now; it is not shown again.")
            st.code(token, language=None)


def _revoke(ws: Workspace, user: User, accounts: Sequence[Account]) -> None:
    if not accounts:
        return
    with st.popover("Revoke a user", icon=":material/person_off:"), st.form("revoke_user", border=False):
        name = st.selectbox("User", [each.name for each in accounts], index=None)
        st.caption("Their next request is refused. Only `vouch users add --same-person` can let them back in.")
        if st.form_submit_button("Revoke access", type="primary") and name:
            revoke_user(ws, user, name)
            st.rerun()
