"""Signing in by link, by token or through OIDC, and staying signed in across a reload."""

import streamlit as st
from streamlit.errors import StreamlitAuthError

from ui import session, text
from vouch.records import User

# Not a cookie: browsers send those to every port of a host, and so to any other server on this machine.
# A tab writes only when its own sign-in changes, and otherwise follows what the other tabs wrote.
_KEEPER = """
export default function ({ data, setStateValue, setTriggerValue }) {
  const name = "vouch.token";
  const kept = () => localStorage.getItem(name) ?? "";
  if (data.keep === null) return setStateValue("kept", kept());
  if (window.vouchKept !== data.keep) {
    window.vouchKept = data.keep;
    if (data.keep) localStorage.setItem(name, data.keep);
    else localStorage.removeItem(name);
  }
  const follow = () => {
    if (kept() === window.vouchKept) return;
    // The provider's cookie may not have gone yet, and a reload would sign in with it again.
    if (data.by_provider && !kept()) setTriggerValue("left", true);
    else location.reload();
  };
  window.onstorage = window.onpageshow = follow;
  follow();
}
"""
# Kept in place of a token, so that the end of a sign-in through OIDC shows in the other tabs too.
_BY_PROVIDER = "oidc"


def identify() -> User | None:
    """Who is visiting. The token is checked on every run of the script, so revoking it takes effect at once.

    In the session, `token` is None until the browser has said what it kept, and empty when signed out.
    """
    state = st.session_state
    if "token" in st.query_params:
        state["token"] = st.query_params.pop("token")
    if state.get("token") is None:
        kept = state.get("keeper", {}).get("kept")
        state["token"] = "" if kept == _BY_PROVIDER else kept
    user = session.visitor() if state["token"] is not None else None
    if state["token"] and user is None:
        _forget_visitor()
        state["refused"] = True
    keeper = st.components.v2.component("token_keeper", js=_KEEPER)
    by_provider = user is not None and not state["token"]
    data = {"keep": _BY_PROVIDER if by_provider else state["token"], "by_provider": by_provider}
    keeper(key="keeper", data=data, on_kept_change=lambda: None, on_left_change=_sign_out)
    return user


def show_form() -> None:
    if st.session_state["token"] is None:
        return
    with st.container(horizontal_alignment="center"), st.container(width=440):
        st.space("large")
        st.title("Sign in to Vouch", anchor=False)
        _offer_provider()
        with st.form("sign_in", clear_on_submit=True):
            st.text_input("Token", type="password", key="typed_token", autocomplete="current-password")
            st.form_submit_button("Sign in", type="primary", width="stretch", on_click=_take_typed_token)
        if st.session_state.get("refused"):
            st.error("That token is unknown, revoked, or from an older sign-in link.", icon=":material/lock:")
        st.caption(
            "Open the link that `vouch up` or `vouch dashboard` printed, "
            "or paste the token that an admin made for you with `vouch users add`."
        )


def show_account(user: User) -> None:
    with st.sidebar:
        st.caption(f"Signed in as **{text.literal(user.name)}** ({user.role})")
        st.button("Sign out", icon=":material/logout:", type="tertiary", on_click=_sign_out)


def _offer_provider() -> None:
    # Streamlit has this key only where a provider is set up.
    logged_in = st.user.get("is_logged_in")
    if logged_in:
        address = text.literal(str(st.user.get("email") or "this account"))
        st.error(
            f"Your provider signed you in, but {address} is not the confirmed email address of a Vouch user. "
            "Ask an admin to add it.",
            icon=":material/lock:",
        )
        st.button("Use another account", width="stretch", on_click=_sign_out)
    elif logged_in is not None and st.button("Use single sign-on", icon=":material/login:", width="stretch"):
        try:
            st.login()
        except StreamlitAuthError:
            st.error("Single sign-on is set up wrongly. Check the `[auth]` table of `sign-in.toml`.")


def _take_typed_token() -> None:
    st.session_state.update(token=st.session_state["typed_token"], refused=False)


def _sign_out() -> None:
    _forget_visitor()
    if st.user.get("is_logged_in"):
        st.logout()


def _forget_visitor() -> None:
    st.session_state.clear()  # The next person at this browser must not find the last one's questions.
    st.session_state["token"] = ""
