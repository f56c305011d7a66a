"""A document's whole text, and a word diff of two."""

from collections.abc import Sequence
from functools import partial

from ui import downloads, text
from ui.text import Highlight, Html
from vouch.access.roles import allows
from vouch.documents.library import open_document
from vouch.errors import ConflictError
from vouch.records import Role, User
from vouch.text.diff import word_diff
from vouch.vetting.inspection import inspect
from vouch.workspace import Workspace

MOST_CHARS = 60_000
_SHAPES = {
    "same": "{}",
    "removed": '<del><mark class="v-bad">{}</mark></del>',
    "added": '<mark class="v-good">{}</mark>',
}


def show_body(body: str, document_id: str, marks: Sequence[Highlight] = ()) -> None:
    text.show(body[:MOST_CHARS], marks)
    if len(body) > MOST_CHARS:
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
