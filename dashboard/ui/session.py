"""The workspace and the signed-in user, for the page that is being drawn."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import streamlit as st

from vouch.access.oidc import user_for_claims
from vouch.access.tokens import authenticate
from vouch.errors import ForbiddenError
from vouch.records import User
from vouch.settings import find_home
from vouch.workspace import Workspace, open_workspace


def workspace() -> Workspace:
    home = find_home()
    settings = home / "vouch.toml"
    return _open(home, settings.stat().st_mtime_ns if settings.exists() else 0)


def visitor() -> User | None:
    """The holder of the session's token or, where there is none, the user whom the OIDC provider vouches for."""
    return _holder(workspace(), st.session_state.get("token"), st.user.to_dict())


def user() -> User:
    """Checks the token anew. A widget's callback must call this, since callbacks run before the script's own check."""
    return user_later()()


def user_later() -> Callable[[], User]:
    """`user`, for a thread that has no session, as a download's has none."""
    return partial(_signed_in, workspace(), st.session_state.get("token"), st.user.to_dict())


def _holder(ws: Workspace, token: str | None, claims: Mapping[str, object]) -> User | None:
    if token:
        return authenticate(ws, token)
    return user_for_claims(ws, claims) if claims.get("is_logged_in") else None


def _signed_in(ws: Workspace, token: str | None, claims: Mapping[str, object]) -> User:
    signed_in = _holder(ws, token, claims)
    if signed_in is None:
        raise ForbiddenError("Your sign-in is no longer valid. Sign in again.")
    return signed_in


@st.cache_resource(max_entries=1, show_spinner=False)
def _open(home: Path, settings_changed_ns: int) -> Workspace:
    """Shared by all visitors, so that models load once. Changed settings open it anew."""
    return open_workspace(home)
