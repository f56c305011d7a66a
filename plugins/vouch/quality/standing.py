"""How each question of the set fared last, and for one that used to be right, what has changed since."""

from dataclasses import dataclass
from datetime import datetime

from vouch.access.roles import require
from vouch.catalogue.sync import sync
from vouch.quality.causes import WHY
from vouch.records import Document, Role, Status, User
from vouch.store import Connection, questions
from vouch.store.documents import documents
from vouch.store.questions import Outcome, Question, Result
from vouch.workspace import Workspace

_MEASUREMENTS_SHOWN = 90


@dataclass(frozen=True)
class Standing:
    """`change` is there only for a question that was right before. It names `document` by its source and id."""

    question: Question
    outcome: Outcome | None = None
    why: str | None = None
    change: str | None = None
    document: Document | None = None


def standings(ws: Workspace, user: User) -> list[Standing]:
    require(user, Role.REVIEWER)
    sync(ws, strict=False)
    with ws.store.read() as db:
        last, last_right = questions.last_results(db), questions.last_results(db, "right")
        asked = questions.in_set(db, user)
        return [_standing(db, user, each, last.get(each.id), last_right.get(each.id)) for each in asked]


def history(ws: Workspace, user: User) -> list[tuple[datetime, int, int]]:
    require(user, Role.REVIEWER)
    with ws.store.read() as db:
        return questions.history(db, user, _MEASUREMENTS_SHOWN)


def _standing(db: Connection, user: User, question: Question, last: Result | None, right: Result | None) -> Standing:
    if last is None or last.cause is None:
        return Standing(question, last.outcome if last else None)
    document, change = _document(db, user, last), None
    if right:
        before = _document(db, user, right)
        if before and before.served_version != right.version:
            document, change = before, _what_became_of(before)
        elif document and last.outcome == "wrong" and document != before:
            change = f"It is now answered from {_named(document)}."
        else:
            change = "The page that answered it is unchanged, so other pages or an upgrade made the difference."
    return Standing(question, last.outcome, WHY[last.cause], change, document)


def _document(db: Connection, user: User, result: Result) -> Document | None:
    return next(iter(documents.find(db, user, result.document_id)), None) if result.document_id else None


def _what_became_of(document: Document) -> str:
    if document.served_version:
        return f"Its page, {_named(document)}, changed to version {document.served_version}."
    state = "out of service" if document.status is Status.ADMITTED else document.status
    return f"Its page, {_named(document)}, is {state}."


def _named(document: Document) -> str:
    return f"document {document.id} of {document.source}"
