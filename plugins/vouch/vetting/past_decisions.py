"""What operators have decided, and which of those decisions can still be undone."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from vouch.access.roles import require
from vouch.catalogue.sync import sync
from vouch.records import Document, Outcome, Role, Status, User
from vouch.store import Connection
from vouch.store.documents import documents
from vouch.store.health import problems
from vouch.store.vetting import decisions, outdated
from vouch.store.vetting.decisions import Past
from vouch.workspace import Workspace

PAGE_SIZE = 20
Standing = Literal["in force", "undone", "overruled", "replaced", "out of service"]


@dataclass(frozen=True)
class PastDecision:
    """One that is not in force can be undone only while it keeps evidence out as outdated."""

    id: int
    document: Document
    deed: Literal["approved", "edited", "rejected"]
    who: str
    at: datetime
    remark: str | None
    standing: Standing
    can_be_undone: bool


def past_decisions(ws: Workspace, user: User, words: str = "", page: int = 0) -> list[PastDecision]:
    """Newest first. One more than a page holds says that there is another."""
    require(user, Role.REVIEWER)
    sync(ws, strict=False)
    with ws.store.read() as db:
        found = decisions.by_operators(
            db, problems.seen_by(user), words.replace("\0", " "), page * PAGE_SIZE, PAGE_SIZE + 1
        )
        known = {each.id: each for each in documents.find(db, user, *{past.document_id for past in found})}
        marking = outdated.marking_decisions(db)
        return [_shown(db, each, known[each.document_id], marking) for each in found if each.document_id in known]


def _shown(db: Connection, past: Past, document: Document, marking: set[int]) -> PastDecision:
    made, stack = past.recorded, [each.id for each in decisions.in_force(db, past.recorded.version_id)]
    standing: Standing = "in force"
    if made.id not in stack:
        standing = "undone"
    elif document.version != past.version:
        standing = "replaced"
    elif document.status in (Status.WITHDRAWN, Status.GONE):
        standing = "out of service"
    elif made.id != stack[-1]:
        standing = "overruled"
    is_approval = made.decision.outcome is Outcome.ADMIT
    deed: Literal["approved", "edited", "rejected"] = (
        "rejected" if not is_approval else "edited" if past.is_edit else "approved"
    )
    can_be_undone = standing == "in force" or (made.id in marking and standing != "overruled")
    return PastDecision(made.id, document, deed, made.operator or "", made.at, made.remark, standing, can_be_undone)
