"""Admin: users and tokens, settings and the language model, backups, and the audit log."""

import streamlit as st

from parts.admin import audit_log, backups, settings_panel, users_panel
from ui import session, tabs

SECTIONS = {
    "Users": users_panel.show,
    "Settings": settings_panel.show,
    "Backups": backups.show,
    "Audit log": audit_log.show,
}
ws, user = session.workspace(), session.user()

st.title("Admin", anchor=False)
tabs.show(SECTIONS, ws, user, key="admin_tab")
