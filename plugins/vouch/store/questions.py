"""Store the question set, the questions that askers sent in, and their results."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, fields
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, case, delete, func, insert, select, update

from vouch.records import User
from vouch.store.database import chunks, upsert
from vouch.store.health.problems import seen_by
from vouch.store.tables.catalogue import sources
from vouch.store.tables.documents import document_urls, documents
from vouch.store.tables.index import served
from vouch.store.tables.quality import question_documents, question_results, questions
from vouch.store.tables.use import flags

Outcome = Literal["right", "missed", "wrong"]
Cause = Literal["no_source", "not_served", "not_retrieved", "declined", "other_text", "not_declined"]


@dataclass(frozen=True)
class Question:
    """With no `page` or `answer`, any cited answer is right if it is `answerable`, and declining is otherwise."""

    text: str
    page: str | None = None
    answer: str | None = None
    answerable: bool = True
    user_name: str | None = None
    in_set: bool = False
    sent_at: datetime | None = None
    answered_when_sent: str | None = None
    closed_at: datetime | None = None
    id: int = 0


@dataclass(frozen=True)
class Result:
    question_id: int
    run_id: str
    evaluated_at: datetime
    outcome: Outcome
    cause: Cause | None
    document_id: str | None
    version: int | None


_IS_OPEN = questions.c.sent_at.is_not(None) & questions.c.closed_at.is_(None)


def in_set(db: Connection, user: User | None = None) -> list[Question]:
    """Here and below, with no `user`, all of them."""
    return _select(db, user, questions.c.in_set)


def still_open(db: Connection, user: User | None = None) -> list[Question]:
    return _select(db, user, _IS_OPEN)


def closed_since(db: Connection, user: User, since: datetime) -> list[Question]:
    return _select(db, user, questions.c.closed_at > since)


def get(db: Connection, user: User, question_id: int) -> Question | None:
    return next(iter(_select(db, user, questions.c.id == question_id)), None) if 0 < question_id < 2**63 else None


def _select(db: Connection, user: User | None, which: ColumnElement[bool]) -> list[Question]:
    query = select(questions).where(which).order_by(questions.c.id)
    if user:
        closed = (
            select(question_documents.c.question_id)
            .select_from(question_documents.join(documents).join(sources))
            .where(~seen_by(user))
        )
        query = query.where(questions.c.id.not_in(closed))
    if (
        user and not user.local
    ):  # Until it has been asked, nothing says which documents a colleague's question is about.
        is_known = questions.c.sent_at.is_not(None) | questions.c.id.in_(select(question_results.c.question_id))
        query = query.where(is_known | questions.c.user_name.is_(None) | (questions.c.user_name == user.name))
    return [Question(**row) for row in db.execute(query).mappings()]


def add(db: Connection, question: Question) -> int:
    row = {name: value for name, value in asdict(question).items() if name != "id"}
    question_id: int = db.execute(insert(questions).returning(questions.c.id), row).scalar_one()
    return question_id


def change(db: Connection, question_id: int, **values: Any) -> None:
    db.execute(update(questions).filter_by(id=question_id).values(values))


def tie(db: Connection, question_id: int, document_ids: Iterable[str]) -> None:
    rows = [{"question_id": question_id, "document_id": each} for each in set(document_ids)]
    upsert(db, question_documents, rows, replace=False)


def remove(db: Connection, question_ids: Sequence[int]) -> None:
    forget_results(db, question_ids)
    for ids in chunks(question_ids):
        db.execute(delete(question_documents).where(question_documents.c.question_id.in_(ids)))
        db.execute(delete(questions).where(questions.c.id.in_(ids)))


def forget_results(db: Connection, question_ids: Sequence[int]) -> None:
    for ids in chunks(question_ids):
        db.execute(delete(question_results).where(question_results.c.question_id.in_(ids)))


def erase_those_about(db: Connection, document_id: str) -> None:
    """Also those that name its address, and have not been asked since it arrived."""
    tied: Iterable[int] = db.scalars(select(question_documents.c.question_id).filter_by(document_id=document_id))
    named = select(questions.c.id).where(_names(questions.c.page), document_urls.c.document_id == document_id)
    remove(db, list({*tied, *db.scalars(named)}))


def documents_at(db: Connection, page: str) -> list[str]:
    return list(db.scalars(select(document_urls.c.document_id).where(_names(page)).distinct()))


def _names(page: Any) -> ColumnElement[bool]:
    """The address ends so, from a slash on, with or without a last slash."""
    url = "/" + func.rtrim(document_urls.c.url, "/", type_=document_urls.c.url.type)
    ending = "/" + func.trim(page, "/", type_=document_urls.c.url.type)
    return func.substr(url, func.length(url) - func.length(ending) + 1) == ending


def record(db: Connection, result: Result) -> None:
    db.execute(insert(question_results), asdict(result))


def last_results(db: Connection, outcome: Outcome | None = None) -> dict[int, Result]:
    """Each question's latest, or its latest with that outcome."""
    last = select(func.max(question_results.c.id)).group_by(question_results.c.question_id)
    last = last.where(question_results.c.outcome == outcome) if outcome else last
    query = select(*(question_results.c[each.name] for each in fields(Result))).where(question_results.c.id.in_(last))
    return {row.question_id: Result(*row) for row in db.execute(query)}


def history(db: Connection, user: User, most: int) -> list[tuple[datetime, int, int]]:
    """When each of the latest measurements was made, and how many questions were right, of how many. Oldest first."""
    at, right = question_results.c.evaluated_at, func.count(case((question_results.c.outcome == "right", 1)))
    query = select(at, right, func.count()).group_by(at).order_by(at.desc()).limit(most)
    query = query.where(question_results.c.question_id.in_([each.id for each in in_set(db, user)]))
    return [(row[0], row[1], row[2]) for row in db.execute(query)][::-1]


def standing_flags(db: Connection, user: User) -> dict[str, list[str | None]]:
    """By document, the remarks of the flags on its version in service. The most flagged first."""
    query = select(flags.c.document_id, flags.c.remark).join(served, served.c.version_id == flags.c.version_id)
    readable = select(documents.c.id).join(sources).where(seen_by(user))
    found: dict[str, list[str | None]] = {}
    for document_id, remark in db.execute(query.where(flags.c.document_id.in_(readable)).order_by(flags.c.flagged_at)):
        found.setdefault(document_id, []).append(remark)
    return dict(sorted(found.items(), key=lambda each: -len(each[1])))
