"""The quarterly review's proposals. Open ones belong to the last review; decided ones are kept."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Connection, delete, insert, select, update

from vouch.store import marks
from vouch.store.tables.quarterly import proposals

State = Literal["open", "applied", "dismissed"]
_MARK = "quarterly_review"


@dataclass(frozen=True)
class Stored:
    id: int
    source_id: str
    action: str
    proposed_at: datetime
    entry_hash: str
    facts: dict[str, Any]
    state: State
    decided_by: str | None
    decided_at: datetime | None


def reviewed_at(db: Connection) -> datetime | None:
    return datetime.fromisoformat(at) if (at := marks.get(db, _MARK)) else None


def everything(db: Connection) -> list[Stored]:
    """Oldest first."""
    return [Stored(**row) for row in db.execute(select(proposals).order_by(proposals.c.id)).mappings()]


def begin_review(db: Connection, at: datetime) -> None:
    """Drops what the last review left open."""
    db.execute(delete(proposals).where(proposals.c.state == "open"))
    marks.put(db, _MARK, at.isoformat())


def add(db: Connection, source_id: str, action: str, at: datetime, entry_hash: str, facts: Mapping[str, Any]) -> None:
    row = {"source_id": source_id, "action": action, "proposed_at": at, "entry_hash": entry_hash, "facts": dict(facts)}
    db.execute(insert(proposals), row | {"state": "open"})


def decide(db: Connection, proposal_id: int, state: State, who: str, at: datetime) -> None:
    db.execute(
        update(proposals).where(proposals.c.id == proposal_id).values(state=state, decided_by=who, decided_at=at)
    )
