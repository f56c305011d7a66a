"""Keeps Review's one-letter shortcuts from deciding a document while a dialog is open, or about to open."""

import streamlit as st

# Streamlit's shortcuts stay live behind a dialog, where the "a" of a reason typed too early would approve.
_GUARD = """
export default function () {
  const OPENING_MS = 2000;
  let askedAt = -Infinity;
  const guard = (event) => {
    const dialog = document.querySelector('[role="dialog"]');
    if (dialog) askedAt = -Infinity;
    const letter = /^[a-z]$/i.test(event.key) && !event.ctrlKey && !event.metaKey && !event.altKey;
    if (!letter || event.target.matches("input, textarea")) return;
    if (dialog || event.timeStamp - askedAt < OPENING_MS) {
      event.stopImmediatePropagation();
      dialog?.querySelector("input, textarea")?.focus();
    } else if (/[eox]/i.test(event.key)) askedAt = event.timeStamp;
  };
  addEventListener("keydown", guard, true);
  return () => removeEventListener("keydown", guard, true);
}
"""


def guard_shortcuts() -> None:
    st.components.v2.component("review_keys", js=_GUARD)(key="review_keys")
