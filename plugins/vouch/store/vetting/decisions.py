"""Decisions, which are only ever appended, and the findings that operators dismissed with them."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, Select, bindparam, delete, insert, or_, select, update

from vouch.records import Decision, Outcome, Reason, Status, Version
from vouch.store import audit
from vouch.store.tables import operations
from vouch.store.tables.catalogue import sources
from vouch.store.tables.documents import documents, texts, versions
from vouch.store.tables.vetting import decisions, dismissals
from vouch.store.vetting.overruled import is_overruled

STATUS_AFTER = {
    Outcome.ADMIT: Status.ADMITTED,
    Outcome.HOLD: Status.HELD,
    Outcome.REJECT: Status.REJECTED,
    Outcome.WITHDRAW: Status.WITHDRAWN,
}
_RECORDING = insert(decisions).returning(decisions.c.id)
_SETTING_STATUS = update(versions).where(versions.c.id == bindparam("decided"))
_DISMISSED = select(dismissals.c.finding_key).where(
    dismissals.c.document_id == bindparam("id"), ~is_overruled(dismissals.c.decision_id)
)


@dataclass(frozen=True)
class Recorded:
    id: int
    version_id: int
    decision: Decision
    operator: str | None
    at: datetime
    remark: str | None
    undoes_id: int | None


def record(
    db: Connection,
    version: Version,
    decision: Decision,
    at: datetime,
    operator: str | None = None,
    remark: str | None = None,
    undoes_id: int | None = None,
) -> int:
    """Append a decision, the system's unless `operator` is given, with its audit entry. It serves nothing itself."""
    who, remark_id = operator or audit.SYSTEM, audit.add_remark(db, version.document_id, remark)
    facts = {"content_hash": version.content_hash, "reason": decision.reason, "tier": version.tier}
    row: dict[str, Any] = facts | {"version_id": version.id, "outcome": decision.outcome, "warning": decision.warning}
    row |= {"decided_by": "operator" if operator else "system", "who": who, "decided_at": at}
    row |= {"remark_id": remark_id, "undoes_id": undoes_id}
    decision_id: int = db.execute(_RECORDING, row).scalar_one()
    status: dict[str, Any] = {"status": STATUS_AFTER[decision.outcome], "reason": decision.reason}
    db.execute(_SETTING_STATUS, status | {"decided": version.id})
    audit.append(db, at, who, decision.outcome, version.document_id, remark_id, version=version.number, **facts)
    return decision_id


def in_force(db: Connection, version_id: int) -> list[Recorded]:
    """The version's decisions that were not undone, oldest first. The last one is in force."""
    stack: list[Recorded] = []
    for row in db.execute(_select().where(decisions.c.version_id == version_id)):
        if row.undoes_id is None:
            stack.append(_recorded(row))
        else:
            stack = [kept for kept in stack if kept.id != row.undoes_id] or [_recorded(row)]
    return stack


def of_document(db: Connection, document_id: str) -> list[Recorded]:
    """Every decision on any of its versions, undone or not, oldest first."""
    return [_recorded(row) for row in db.execute(_select().join(versions).where(versions.c.document_id == document_id))]


def last_id(db: Connection, document_id: str) -> int:
    """Of the last decision on the document's newest version that has one."""
    return max(of_document(db, document_id), key=lambda each: (each.version_id, each.id)).id


def who_undid(db: Connection, document_id: str, decision_id: int) -> str:
    """An undo is recorded in the name of whoever made the decision that it restores, so only the audit log knows."""
    log = operations.audit
    undos = db.execute(select(log.c.who, log.c.detail).filter_by(subject=document_id, action="undo")).all()
    return next((row.who for row in undos if json.loads(row.detail)["decision"] == decision_id), "an operator")


def held_since(db: Connection, document_id: str) -> datetime | None:
    """When the document joined the queue; a newer held version does not send it to the back."""
    since = None
    for each in of_document(db, document_id):
        since = (since or each.at) if each.decision.outcome is Outcome.HOLD else None
    return since


def dismiss(db: Connection, decision_id: int, document_id: str, finding_keys: Iterable[str]) -> None:
    rows = [{"decision_id": decision_id, "document_id": document_id, "finding_key": key} for key in finding_keys]
    if rows:
        db.execute(insert(dismissals), rows)


def undismiss(db: Connection, decision_id: int) -> None:
    db.execute(delete(dismissals).where(dismissals.c.decision_id == decision_id))


def dismissed(db: Connection, document_id: str) -> set[str]:
    return set(db.scalars(_DISMISSED, {"id": document_id}))


def _select() -> Select[Any]:
    remarks = operations.remarks
    return select(decisions, remarks.c.text).outerjoin_from(decisions, remarks).order_by(decisions.c.id)


def _recorded(row: Row[Any]) -> Recorded:
    decision = Decision(Outcome(row.outcome), row.reason and Reason(row.reason), row.warning and Reason(row.warning))
    operator = row.who if row.decided_by == "operator" else None
    return Recorded(row.id, row.version_id, decision, operator, row.decided_at, row.text, row.undoes_id)


class Past(NamedTuple):
    document_id: str
    version: int
    is_edit: bool
    recorded: Recorded


def by_operators(db: Connection, readable: ColumnElement[bool], words: str, offset: int, limit: int) -> list[Past]:
    """Newest first, without undos. `words` must be in the title, the address or the operator's name."""
    query = _select().add_columns(*versions.c["document_id", "number", "edited_by"]).join(versions)
    query = (
        query.join(documents, documents.c.id == versions.c.document_id)
        .join(sources)
        .outerjoin(texts, texts.c.version_id == versions.c.id)
    )
    query = query.where(decisions.c.decided_by == "operator", decisions.c.undoes_id.is_(None), readable)
    query = query.where(documents.c.state != "purged", decisions.c.outcome.in_([Outcome.ADMIT, Outcome.REJECT]))
    for word in words.split():
        query = query.where(
            or_(*(x.icontains(word, autoescape=True) for x in (texts.c.title, documents.c.url, decisions.c.who)))
        )
    rows = db.execute(query.order_by(None).order_by(decisions.c.id.desc()).offset(offset).limit(limit))
    return [Past(row.document_id, row.number, bool(row.edited_by), _recorded(row)) for row in rows]
