"""Tabs of which only the open one is run, so that it never pays for the others."""

from collections.abc import Callable, Mapping

import streamlit as st


def show(views: Mapping[str, Callable[..., None]], *arguments: object, key: str) -> None:
    """The open tab's view is called with `arguments`."""
    for tab, view in zip(st.tabs(list(views), key=key, on_change="rerun"), views.values(), strict=True):
        if tab.open:
            with tab:
                view(*arguments)
