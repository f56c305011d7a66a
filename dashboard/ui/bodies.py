"""A document's whole text, and a word diff of two."""

from collections.abc import Sequence

import streamlit as st

from ui import text
from ui.text import Highlight, Html
from vouch.text.diff import word_diff

MOST_CHARS = 60_000
_SHAPES = {
    "same": "{}",
    "removed": '<del><mark class="v-bad">{}</mark></del>',
    "added": '<mark class="v-good">{}</mark>',
}


def show_body(body: str, document_id: str, marks: Sequence[Highlight] = ()) -> None:
    text.show(body[:MOST_CHARS], marks)
    if len(body) > MOST_CHARS:
        st.download_button("The text goes on. Download all of it", body, f"{document_id}.txt")


def show_diff(before: str, after: str) -> None:
    runs = (_SHAPES[change].format(text.plain(words)) for change, words in word_diff(before, after))
    text.draw(Html("".join(runs)), style="body")
