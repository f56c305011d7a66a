"""A document's whole text, and a word diff of two."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from ui import downloads, session, text
from ui.documents import Rendering
from ui.text import Highlight, Html
from vouch.access.roles import allows
from vouch.access.served import mask_reasons
from vouch.documents.library import open_document
from vouch.errors import ConflictError
from vouch.records import Role, ServedText, User
from vouch.text.diff import word_diff
from vouch.vetting.inspection import inspect
from vouch.workspace import Workspace

MOST_CHARS = 60_000
_CHARS_AFTER_A_CITATION = 5_000
_SHAPES = {
    "same": "{}",
    "removed": '<del><mark class="v-bad">{}</mark></del>',
    "added": '<mark class="v-good">{}</mark>',
}


def show_body(body: str, document_id: str, marks: Sequence[Highlight] = ()) -> None:
    """Character for character, as a reviewer has to see it."""
    text.show(body[:MOST_CHARS], marks)
    _offer_the_rest(body, document_id, MOST_CHARS)


def show_document(served: ServedText, marks: Sequence[Highlight], reach: int = 0) -> Html | None:
    """At least as far as `reach`. Returns its outline, if it needs one."""
    most = max(MOST_CHARS, reach + _CHARS_AFTER_A_CITATION)
    rendering = Rendering(served.text[:most], marks, mask_reasons(session.workspace(), served))
    st.html(rendering.whole(served.title))
    _offer_the_rest(served.text, served.document_id, most)
    return rendering.contents()


def _offer_the_rest(body: str, document_id: str, shown_chars: int) -> None:
    if len(body) > shown_chars:
        make = partial(_if_still_readable, body=body, document_id=document_id)
        downloads.button("The text goes on. Download all of it", make, f"{document_id}.txt", "text/plain")


def _if_still_readable(ws: Workspace, user: User, body: str, document_id: str) -> str:
    served = open_document(ws, user, document_id).served
    latest = inspect(ws, user, document_id).content if allows(user, Role.REVIEWER) else None
    if body not in (each.text for each in (served, latest) if each):
        raise ConflictError("The document has changed since the page was drawn. Open it again.")
    return body


def show_diff(before: str, after: str) -> None:
    runs = (_SHAPES[change].format(text.plain(words)) for change, words in word_diff(before, after))
    text.draw(Html("".join(runs)), style="body")
