"""The workspace's question set, which operators keep."""

from collections.abc import Sequence
from dataclasses import replace

from vouch.access.roles import require
from vouch.catalogue.sync import sync
from vouch.errors import NotFoundError, UsageError
from vouch.quality.question_files import MOST_QUESTIONS
from vouch.quality.scoring import pages_of
from vouch.records import Role, User
from vouch.store import Connection, audit, questions
from vouch.store.questions import Question
from vouch.workspace import Workspace


def list_questions(ws: Workspace, user: User) -> list[Question]:
    require(user, Role.REVIEWER)
    sync(ws, strict=False)
    with ws.store.read() as db:
        return questions.in_set(db, user)


def add_questions(ws: Workspace, user: User, added: Sequence[Question]) -> list[Question]:
    """Returns the set. A question that is there already gets the new page and answer, and starts its record afresh."""
    require(user, Role.REVIEWER)
    sync(ws, strict=False)
    asker = None if user.local else user
    pages = {each: pages_of(ws, asker, each) for each in added}
    with ws.store.write() as db:
        known = {each.text.casefold(): each for each in questions.in_set(db, user)}
        for question in {each.text.casefold(): each for each in added}.values():
            expected = {"page": question.page, "answer": question.answer, "answerable": question.answerable}
            kept = known.get(question.text.casefold())
            key = (
                kept.id
                if kept
                else questions.add(db, replace(question, in_set=True, user_name=asker.name if asker else None))
            )
            if kept and any(getattr(kept, name) != value for name, value in expected.items()):
                questions.change(db, key, **expected)
                questions.forget_results(db, [key])
            questions.tie(db, key, [page.id for page in pages[question]])
        _note_change(ws, db, user, "questions.added")
        return questions.in_set(db, user)


def adopt(ws: Workspace, user: User, question_id: int) -> None:
    """Put a question that an asker sent into the set. Any cited answer to it is right."""
    with ws.store.write() as db:
        find(db, user, question_id)
        questions.change(db, question_id, in_set=True)
        _note_change(ws, db, user, "questions.added")


def remove_question(ws: Workspace, user: User, question_id: int) -> Question:
    """From the set or from those that were sent, with its record."""
    with ws.store.write() as db:
        question = find(db, user, question_id)
        questions.remove(db, [question_id])
        _note_change(ws, db, user, "questions.removed")
    return question


def find(db: Connection, user: User, question_id: int) -> Question:
    require(user, Role.REVIEWER)
    if (question := questions.get(db, user, question_id)) is None:
        raise NotFoundError("There is no question with that id. `vouch questions list` shows them all.")
    return question


def _note_change(ws: Workspace, db: Connection, user: User, action: str) -> None:
    if (count := len(questions.in_set(db))) > MOST_QUESTIONS:
        raise UsageError(f"The set would have {count:,} questions, and holds {MOST_QUESTIONS:,}. Nothing was added.")
    audit.append(db, ws.now(), user.name, action, "workspace", count=count)
