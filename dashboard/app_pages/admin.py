"""Admin: users and tokens, settings and the language model, backups, and the audit log."""

import streamlit as st

from ui import admin_audit, admin_backups, admin_settings, admin_users, session, tabs

SECTIONS = {
    "Users": admin_users.show,
    "Settings": admin_settings.show,
    "Backups": admin_backups.show,
    "Audit log": admin_audit.show,
}
ws, user = session.workspace(), session.user()

st.title("Admin", anchor=False)
tabs.show(SECTIONS, ws, user, key="admin_tab")
