"""Admin: the settings in force, and a test of the language model."""

import json

import streamlit as st

from ui import tables, text
from vouch.access.admin import ShownSetting, list_settings, probe_language_model
from vouch.records import User
from vouch.workspace import Workspace


def show(ws: Workspace, user: User) -> None:
    settings = list_settings(ws, user)
    st.subheader("Language model", anchor=False)
    values = {each.name: each.value for each in settings}
    if values["llm_url"] or values["llm_model"]:
        _connection(ws, user, f"{values['llm_model'] or 'No model'} at {values['llm_url'] or 'no address'}")
    else:
        st.caption("None is set, so answers are whole source sentences. To use one, set `llm_url` and `llm_model`.")
    st.subheader("Settings", anchor=False)
    text.draw(text.with_code(f"Edit `{ws.home / 'vouch.toml'}` to change them. Secrets are hidden."), style="note")
    tables.show(["Setting", "Value", "Set by"], map(_row, settings), scrolls=False)


def _connection(ws: Workspace, user: User, label: str) -> None:
    text.draw(text.plain(f"{label}. The test asks it as answers do, and sends nothing from the store."))
    if st.button("Test connection", icon=":material/cable:"):
        with st.spinner("Waiting for the model"):
            probe = probe_language_model(ws, user)
        (st.success if probe.works else st.error)(text.message(f"{probe.message} It took {probe.duration_s:.1f} s."))


def _row(setting: ShownSetting) -> list[text.Html]:
    value = setting.value if isinstance(setting.value, str) else json.dumps(setting.value)
    return [
        tables.noted(text.with_code(f"`{setting.name}`"), text.with_code(setting.description)),
        text.plain("–" if setting.value is None else value),
        text.badge(setting.origin, "muted" if setting.origin == "default" else "info"),
    ]
