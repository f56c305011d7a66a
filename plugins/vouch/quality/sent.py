"""Questions that askers send to the operators. No other question's words are kept."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from vouch.access.roles import require
from vouch.answer.asking import answer_plainly
from vouch.answer.inquiry import Inquiry
from vouch.catalogue.sync import sync
from vouch.errors import ConflictError
from vouch.quality.question_files import question_of
from vouch.records import Document, Role, User
from vouch.store import questions
from vouch.store.documents import documents
from vouch.store.questions import Question
from vouch.text.secrets import mask_secrets
from vouch.workspace import Workspace

MOST_OPEN_A_USER, MOST_GROUPED = 100, 300
_ALIKE = 0.7
_CLOSED_SHOWN = timedelta(days=30)


@dataclass(frozen=True)
class Sent:
    id: int
    question: str
    sent_at: datetime


@dataclass(frozen=True)
class Flagged:
    document: Document
    count: int
    remarks: tuple[str, ...]


def send(ws: Workspace, user: User | None, text: str) -> Sent:
    """Sending it again adds nothing. A secret in it is masked."""
    name, now = user.name if user else None, ws.now()
    question = replace(question_of(mask_secrets(question_of(text).text)), answerable=True, user_name=name, sent_at=now)
    answer = answer_plainly(Inquiry(ws, user, remembers=False), question.text)
    cited = [each for sentence in answer.sentences for each in sentence.citations]
    then = f"{cited[0].document}:{cited[0].version}" if cited else None
    with ws.store.write() as db:
        own = [each for each in questions.still_open(db) if each.user_name == name]
        if same := next((each for each in own if each.text.casefold() == question.text.casefold()), None):
            return Sent(same.id, same.text, same.sent_at or now)
        if len(own) >= MOST_OPEN_A_USER:
            raise ConflictError(f"{MOST_OPEN_A_USER} of your questions wait already. Send this once some are answered.")
        key = questions.add(db, replace(question, answered_when_sent=then))
        questions.tie(db, key, [each.document for each in cited] + [each.document for each in answer.passages])
    return Sent(key, question.text, now)


def open_groups(ws: Workspace, user: User) -> list[list[Question]]:
    """The latest that wait, grouped by meaning. The largest group is first, and in each the oldest question."""
    require(user, Role.REVIEWER)
    sync(ws, strict=False)
    with ws.store.read() as db:
        waiting = questions.still_open(db, user)[-MOST_GROUPED:]
    if len(waiting) < 2:
        return [waiting] if waiting else []
    vectors = ws.models.embedder.embed([each.text for each in waiting])
    groups: dict[int, list[Question]] = {}
    for at, question in enumerate(waiting):
        first = next((each for each in groups if vectors[each] @ vectors[at] >= _ALIKE), at)
        groups.setdefault(first, []).append(question)
    return sorted(groups.values(), key=lambda group: -len(group))


def lately_answered(ws: Workspace, user: User) -> list[Question]:
    require(user, Role.REVIEWER)
    with ws.store.read() as db:
        return questions.closed_since(db, user, ws.now() - _CLOSED_SHOWN)


def flagged(ws: Workspace, user: User) -> list[Flagged]:
    """A flag stands until its version leaves service."""
    require(user, Role.REVIEWER)
    with ws.store.read() as db:
        remarks = dict(list(questions.standing_flags(db, user).items())[:MOST_GROUPED])
        found = {each.id: each for each in documents.find(db, user, *remarks)}
    return [Flagged(found[key], len(said), tuple(filter(None, said))) for key, said in remarks.items()]
