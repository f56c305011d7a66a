"""Admin: users and tokens, settings and the language model, backups, and the audit log."""

import streamlit as st

from ui import admin_audit, admin_backups, admin_settings, admin_users, session

SECTIONS = {
    "Users": admin_users.show,
    "Settings": admin_settings.show,
    "Backups": admin_backups.show,
    "Audit log": admin_audit.show,
}
ws, user = session.workspace(), session.user()

st.title("Admin", anchor=False)
for tab, show in zip(st.tabs(list(SECTIONS), key="admin_tab", on_change="rerun"), SECTIONS.values(), strict=True):
    if tab.open:
        with tab:
            show(ws, user)
