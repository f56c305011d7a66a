"""Moving about the Library without reloading the page."""

import streamlit as st

from ui import text
from ui.text import Html


def go_to(document_id: str | None) -> None:
    st.query_params.from_dict({"document": document_id} if document_id else {})


def document_button(label: str, document_id: str, place: str, bold: bool = False) -> None:
    words = text.literal(label[:200])
    st.button(
        f"**{words}**" if bold else words,
        key=f"card-title-{place}-{document_id}" if bold else f"card-{place}-{document_id}",
        type="tertiary",
        on_click=go_to,
        args=[document_id],
    )


def tag_badges(tags: tuple[str, ...]) -> list[Html]:
    return [text.badge(tag) for tag in tags]
