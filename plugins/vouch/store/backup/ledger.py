"""The ledger: what a workspace keeps out and whom it lets in, as ids and hashes, for a restore to apply.

It is read afresh from the store, and so covers acts of any age. Ledgers outlive releases: give a new field a default.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from itertools import groupby
from typing import Any
from urllib.parse import urlsplit

from pydantic import AwareDatetime, BaseModel
from sqlalchemy import Connection, and_, exists, func, select

from vouch.records import Reason, Role, Status, Tier
from vouch.store import marks
from vouch.store.access import users
from vouch.store.backup import carried, lineage
from vouch.store.backup.carried import Stop, Tombstone, key
from vouch.store.catalogue import sources
from vouch.store.tables.documents import document_urls, documents, versions
from vouch.store.tables.memory import memories
from vouch.store.tables.operations import audit
from vouch.store.tables.users import tokens
from vouch.store.tables.vetting import decisions
from vouch.store.tables.withdrawals import quarantined_versions, quarantines, receipts

FORMAT = 1
_OUT = ("withdrawn", "purged")


class Removed(BaseModel):
    """`texts` are the keys of its source and each content hash, which know it under another address."""

    state: Tombstone
    texts: list[str]


class Limits(BaseModel):
    """`readers` is empty for an open source. `overlaps` are the sources that may hold what this one closes."""

    tier: Tier
    readers: list[str]
    overlaps: list[str]


class Ledger(BaseModel):
    """It applies to `backups`, all of which it is later than. `sequence` is the length of the audit log.

    `accounts`, `tokens` and `memories` list what is in force, so whatever else a backup holds has ended since.
    """

    format: int
    workspace: str
    sequence: int
    written_at: AwareDatetime
    backups: list[str]
    removed: dict[str, Removed]
    reinstated: list[str]
    stopped: dict[str, Stop]
    carried: dict[str, Tombstone | Stop]
    quarantines: dict[str, AwareDatetime]
    sources: dict[str, Limits]
    blocked_hosts: list[str]
    accounts: dict[str, Role]
    tokens: list[str]
    memories: list[str]
    memberships: list[str] | None = None  # None in a ledger from before there were groups.


def current(db: Connection, workspace: str, now: datetime) -> Ledger:
    returned = select(documents.c.id).join(receipts, receipts.c.subject == documents.c.id)
    returned = returned.where(receipts.c.action == "reinstate", documents.c.state.not_in(_OUT))
    quarantined = select(*quarantines.c["source_id", "since"]).order_by(quarantines.c.source_id)
    return Ledger(
        format=FORMAT,
        workspace=workspace,
        sequence=db.scalar(select(func.max(audit.c.sequence))) or 0,
        written_at=now,
        backups=lineage.backup_ids(db),
        removed=_removed(db),
        reinstated=sorted(set(db.scalars(returned))),
        stopped=dict(sorted(_stopped(db))),
        carried=carried.verdicts(db),
        quarantines={key(source_id): since for source_id, since in db.execute(quarantined)},
        sources=_limits(sources.entries(db)),
        blocked_hosts=sorted(key(rule) for rule in _blocked_rules(db) if "://" not in rule),
        accounts={account_key(each): each.role for each in users.list_accounts(db) if not each.revoked_at},
        tokens=sorted(token_ids(db)),
        memories=sorted(memory_ids(db)),
        memberships=sorted(key(group, name) for group, names in users.members_by_group(db).items() for name in names),
    )


def account_key(account: users.Account) -> str:
    """A name that was given out again is another account."""
    return key(account.name, account.added_at.astimezone(UTC).isoformat())


def token_ids(db: Connection) -> dict[str, int]:
    """Those in force, by key."""
    rows = db.execute(select(tokens.c.token_hash, tokens.c.id).where(tokens.c.revoked_at.is_(None)))
    return {key(token_hash): token_id for token_hash, token_id in rows}


def memory_ids(db: Connection) -> dict[str, str]:
    return {key(row.id): row.id for row in db.execute(select(memories.c.id))}


def end_tokens(db: Connection, token_ids: list[int], at: datetime) -> None:
    for token_id in token_ids:
        db.execute(tokens.update().filter_by(id=token_id).values(revoked_at=at))


def erase_memories(db: Connection, ids: list[str]) -> None:
    for memory_id in ids:
        db.execute(memories.delete().filter_by(id=memory_id))


def documents_with(db: Connection, stops: Mapping[str, Stop]) -> list[str]:
    """The documents that have a version with one of these keys."""
    rows = db.execute(select(versions.c.document_id, versions.c.content_hash)) if stops else ()
    return sorted({document_id for document_id, content_hash in rows if key(document_id, content_hash) in stops})


def addresses(db: Connection) -> set[str]:
    return set(db.scalars(select(document_urls.c.url)))


def _removed(db: Connection) -> dict[str, Removed]:
    out = select(*documents.c["id", "state"]).where(documents.c.state.in_(_OUT)).order_by(documents.c.id)
    twin, holder = versions.alias("twin"), documents.alias("holder")
    # A duplicate that was left in service is a document of its own.
    has_duplicate = exists().where(
        twin.c.content_hash == versions.c.content_hash,
        twin.c.document_id == holder.c.id,
        holder.c.source_id == documents.c.source_id,
        holder.c.state == "active",
    )
    query = select(*documents.c["id", "source_id"], versions.c.content_hash).join_from(documents, versions)
    texts = defaultdict(set)
    for document_id, source_id, content_hash in db.execute(query.where(documents.c.state.in_(_OUT), ~has_duplicate)):
        texts[document_id].add(key(source_id, content_hash))
    return {row.id: Removed(state=row.state, texts=sorted(texts[row.id])) for row in db.execute(out)}


def _stopped(db: Connection) -> Iterator[tuple[str, Stop]]:
    """The texts that an operator rejected, edited away, took an approval back from, or left in a closed quarantine."""
    was_undone = versions.c.id.in_(select(decisions.c.version_id).where(decisions.c.undoes_id.is_not(None)))
    by_operator = and_(
        versions.c.status.in_([Status.HELD, Status.REJECTED, Status.WITHDRAWN]),
        (versions.c.reason == Reason.OPERATOR) | was_undone,
        versions.c.id.not_in(select(quarantined_versions.c.version_id)),
    )
    touched = select(versions.c.document_id).where(by_operator | versions.c.edited_by.is_not(None)).correlate(None)
    query = select(*versions.c["document_id", "content_hash", "status", "edited_by"], by_operator.label("by_operator"))
    query = query.where(versions.c.document_id.in_(touched)).order_by(versions.c.document_id, versions.c.number.desc())
    for document_id, newest_first in groupby(db.execute(query).all(), key=lambda row: row.document_id):
        verdicts: dict[str, Stop | None] = {}
        suspect: dict[str, Stop | None] = {}
        edited = False
        for row in newest_first:
            if row.by_operator:
                # A site may have sent a good text again while it was compromised.
                found = suspect if row.status == Status.WITHDRAWN else verdicts
                found.setdefault(row.content_hash, "hold" if row.status == Status.HELD else "reject")
            elif edited or row.status == Status.ADMITTED:
                verdicts.setdefault(row.content_hash, "hold" if edited else None)
            edited |= bool(row.edited_by) and row.status == Status.ADMITTED
        yield from ((key(document_id, each), stop) for each, stop in (suspect | verdicts).items() if stop)


def _limits(entries: Mapping[str, Mapping[str, Any]]) -> dict[str, Limits]:
    limits = {}
    for source_id, entry in entries.items():
        readers = sorted(map(key, entry.get("readers", ())))
        others = entries.items() if readers or entry["tier"] == Tier.BLOCKED else ()
        overlaps = [key(id) for id, other in others if id != source_id and _may_overlap(entry["url"], other["url"])]
        limits[key(source_id)] = Limits(tier=entry["tier"], readers=readers, overlaps=overlaps)
    return limits


def _may_overlap(url: str, other: str) -> bool:
    """Folders of which one lies in the other, or sources on one host."""
    if url.startswith("file:"):
        outer, inner = sorted((each.rstrip("/") + "/" for each in (url, other)), key=len)
        return inner.startswith(outer)
    return bool(host := urlsplit(url).hostname) and host == urlsplit(other).hostname


def _blocked_rules(db: Connection) -> list[str]:
    rules: list[str] = json.loads(marks.get(db, "catalogue") or "{}").get("blocked", [])
    return rules
