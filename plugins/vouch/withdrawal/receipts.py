"""Receipts: a preview of what a withdrawal, purge or quarantine would touch, and the record of what it did."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime

from vouch.access.roles import allows, require
from vouch.catalogue.sync import sync
from vouch.records import Role, User, Version
from vouch.store import Connection, audit
from vouch.store.backup import outside_copies
from vouch.store.backup.outside_copies import OutsideCopy
from vouch.store.documents import documents, versions
from vouch.store.withdrawal import withdrawals
from vouch.store.withdrawal.withdrawals import Action, Reader, StoredReceipt
from vouch.workspace import Workspace


@dataclass(frozen=True)
class Duplicate:
    document: str
    source: str
    url: str


@dataclass(frozen=True)
class Receipt:
    """A preview has no `id`, and an act that is yet to be resumed has no `finished_at`.

    `restored` documents serve an earlier version, `rejudged` ones had claims checked again, and `released` ones left
    review for that. `duplicates` and `copies` still have the text. Only an admin is shown `readers` and `copies`.
    """

    id: str | None
    action: Action
    subject: str
    who: str
    started_at: datetime | None
    finished_at: datetime | None
    reason: str | None
    version_count: int
    documents: tuple[str, ...]
    restored: tuple[str, ...]
    articles: tuple[str, ...]
    saved_turn_count: int
    rejudged: tuple[str, ...]
    released: tuple[str, ...]
    duplicates: tuple[Duplicate, ...]
    copies: tuple[OutsideCopy, ...]
    readers: tuple[Reader, ...]


@dataclass
class Effects:
    """The stored part of a receipt. It holds ids only, so no later purge has to visit it."""

    version_ids: list[int] = field(default_factory=list)
    documents: list[str] = field(default_factory=list)
    restored: list[str] = field(default_factory=list)
    articles: list[str] = field(default_factory=list)
    saved_turns: int = 0
    rejudged: list[str] = field(default_factory=list)
    released: list[str] = field(default_factory=list)
    duplicates: list[str] = field(default_factory=list)
    raw_hashes: list[str] = field(default_factory=list)
    was_gone: bool = False


@dataclass(frozen=True)
class Act:
    """Something begun, whose receipt is open."""

    id: int
    action: Action
    subject: str
    effects: Effects


def effects_of_leaving(db: Connection, leaving: Sequence[Version]) -> Effects:
    ids, document_ids = [version.id for version in leaving], {version.document_id for version in leaving}
    return Effects(
        version_ids=ids,
        documents=sorted(document_ids),
        articles=withdrawals.articles_built_on(db, ids),
        saved_turns=withdrawals.count_saved_turns(db, ids),
        rejudged=[each for each in withdrawals.claimants(db, ids) if each not in document_ids],
    )


def begin(
    ws: Workspace, db: Connection, user: User, action: Action, subject: str, reason: str | None, effects: Effects
) -> Act:
    """Call in the transaction that makes the change."""
    remark_id = audit.add_remark(db, subject, reason)
    receipt_id = withdrawals.open_receipt(db, action, subject, user.name, ws.now(), remark_id, asdict(effects))
    logged = {"withdraw": "document.withdrawn", "purge": "document.purged", "reinstate": "document.reinstated"}
    logged |= {"quarantine": "source.quarantined", "release": "source.released"}
    audit.append(
        db, ws.now(), user.name, logged[action], subject, remark_id, receipt=receipt_id, versions=effects.version_ids
    )
    return Act(receipt_id, action, subject, effects)


def acts_on(db: Connection, user: User, subject: str) -> list[Act]:
    """Newest first."""
    stored = withdrawals.list_receipts(db, user, subject)
    return [Act(each.id, each.action, subject, Effects(**each.effects)) for each in stored]


def unfinished(db: Connection, user: User, subject: str, action: Action) -> Act | None:
    """The last act on the subject, if it is of this kind and was cut short."""
    for last in withdrawals.list_receipts(db, user, subject)[:1]:
        if last.action == action and last.finished_at is None:
            return Act(last.id, action, subject, Effects(**last.effects))
    return None


def close(ws: Workspace, user: User, act: Act, *, finished: bool) -> Receipt:
    with ws.store.write() as db:
        withdrawals.update_receipt(db, act.id, asdict(act.effects), ws.now() if finished else None)
    with ws.store.read() as db:
        (stored,) = [each for each in withdrawals.list_receipts(db, user, act.subject) if each.id == act.id]
        return _receipt(db, user, stored.action, stored.subject, act.effects, stored)


def foreseen(db: Connection, user: User, action: Action, subject: str, effects: Effects) -> Receipt:
    return _receipt(db, user, action, subject, effects, None)


def list_receipts(ws: Workspace, user: User, subject: str | None = None, limit: int | None = None) -> list[Receipt]:
    """Newest first. `subject` is a document's id or a source's."""
    require(user, Role.REVIEWER)
    sync(ws, strict=False)
    with ws.store.read() as db:
        stored = withdrawals.list_receipts(db, user, subject)[:limit]
        return [_receipt(db, user, each.action, each.subject, Effects(**each.effects), each) for each in stored]


def _receipt(
    db: Connection, user: User, action: Action, subject: str, effects: Effects, stored: StoredReceipt | None
) -> Receipt:
    def known(document_ids: Iterable[str]) -> tuple[str, ...]:
        return tuple(each for each in document_ids if user.local or documents.find(db, user, each))

    at, admin = stored.started_at if stored else None, allows(user, Role.ADMIN)
    leaving = action in ("withdraw", "purge", "quarantine")
    copies = []
    if admin and action == "purge" and effects.version_ids:
        copies = outside_copies.between(db, versions.get(db, effects.version_ids[0]).fetched_at, at)
    others = [each for each in effects.duplicates if documents.state_of(db, each) != "purged"]
    return Receipt(
        id=str(stored.id) if stored else None,
        action=action,
        subject=subject,
        who=stored.who if stored else user.name,
        started_at=at,
        finished_at=stored.finished_at if stored else None,
        reason=stored.reason if stored else None,
        version_count=len(effects.version_ids),
        documents=known(effects.documents),
        restored=known(effects.restored),
        articles=tuple(effects.articles),
        saved_turn_count=effects.saved_turns,
        rejudged=known(effects.rejudged),
        released=known(effects.released),
        duplicates=tuple(Duplicate(d.id, d.source, d.url) for d in documents.find(db, user, *others)),
        copies=tuple(copies),
        readers=tuple(withdrawals.readers_of(db, effects.version_ids, at)) if admin and leaving else (),
    )
