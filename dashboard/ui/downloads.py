"""Download buttons that check the visitor at the click."""

from collections.abc import Callable

import streamlit as st

from ui import session
from vouch.records import User
from vouch.workspace import Workspace


def button(label: str, make: Callable[[Workspace, User], str | bytes], name: str, mime: str) -> None:
    """A click reaches `make` without a run of the script, so `make` must check what the user may have by then."""
    ws, user = session.workspace(), session.user_later()
    st.download_button(label, lambda: make(ws, user()), name, mime, on_click="ignore", icon=":material/download:")
