"""The workspace and the signed-in user, for the page that is being drawn."""

from pathlib import Path

import streamlit as st

from vouch.records import User
from vouch.settings import find_home
from vouch.workspace import Workspace, open_workspace


def workspace() -> Workspace:
    home = find_home()
    settings = home / "vouch.toml"
    return _open(home, settings.stat().st_mtime_ns if settings.exists() else 0)


def user() -> User:
    """Whose token was checked at the start of this run of the script."""
    signed_in: User = st.session_state["user"]
    return signed_in


def begin_request(signed_in: User) -> None:
    st.session_state["user"] = signed_in


@st.cache_resource(max_entries=1, show_spinner=False)
def _open(home: Path, settings_changed_ns: int) -> Workspace:
    """Shared by all visitors, so that models load once. Changed settings open it anew."""
    return open_workspace(home)
