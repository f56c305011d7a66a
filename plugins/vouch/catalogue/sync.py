"""Sync sources.yml into the store."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from vouch.catalogue import hooks, overlaps, replication
from vouch.catalogue.entries import Catalogue, Source
from vouch.catalogue.scope import is_blocked
from vouch.errors import StoreError, UsageError
from vouch.records import sha256
from vouch.settings import read_config_text
from vouch.store import Connection, audit, marks
from vouch.store.access import serving, users
from vouch.store.catalogue import sources
from vouch.workspace import Workspace

LOCK = replication.LOCK
_MARK = "catalogue"
# Part of the digest: increment it when parsing rules change, so that unchanged files are applied again.
_RULES = 2
_WHO = "sources.yml"
_CHANGES_WHAT_IS_FETCHED = {"url", "kind", "allow", "ignore", "auth", "include", "exclude", "ref", "render"}


@dataclass(frozen=True)
class Author:
    """Who changed the file and why. `detail` goes into each audit row, so it holds only codes and numbers."""

    who: str
    reason: str | None = None
    detail: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class _File:
    text: str | OSError
    path: Path


@dataclass(frozen=True)
class _Applied:
    """The last valid file, and the digest of an invalid one that has replaced it."""

    digest: str = ""
    ids: tuple[str, ...] = ()
    blocked: tuple[str, ...] = ()
    wrong_digest: str | None = None


def sync(ws: Workspace, strict: bool = True) -> Catalogue:
    """Apply sources.yml if it changed.

    An invalid file fails closed: whatever it or the last valid one restricts or blocks is served to nobody. It raises
    UsageError or, without `strict`, returns the last valid catalogue.
    """
    try:
        return _sync(ws, strict)
    finally:
        # Files that cannot be written must not stop a read. The next call tries again, and a publish reports it.
        with suppress(StoreError, OSError):
            _follow_access(ws)


def _sync(ws: Workspace, strict: bool) -> Catalogue:
    file = _read(ws)
    if strict and (conflict := replication.conflict(ws)):
        raise UsageError(conflict)
    with ws.store.read() as db:
        applied = _applied(db)
        if applied.wrong_digest is None:
            current = applied.digest == _digest(ws, file)
        else:
            current = not strict and applied.wrong_digest == _digest(ws, file, wrong=True)
        if current:
            return _stored_catalogue(db, applied)
    # Read again under the lock, so that a slow process cannot apply an older file over a newer one.
    with ws.store.lock(LOCK):
        file = _read(ws)
        try:
            catalogue = _parse(ws, file)
        except UsageError:
            with ws.store.write() as db:
                last_good = _close(db, ws, file)
            if strict:
                raise
            return last_good
        with ws.store.write() as db:
            _apply(db, ws, catalogue, _digest(ws, file), Author(_WHO))
        return catalogue


def apply_edit(ws: Workspace, text: str, catalogue: Catalogue, author: Author) -> None:
    """Apply a file that `author` has just written. The caller holds `LOCK`, so no sync logs the change as well."""
    file = _File(text, origin(ws))  # `origin` also replicates the edit.
    with ws.store.write() as db:
        _apply(db, ws, catalogue, _digest(ws, file), author)
    try:
        _follow_access(ws)
    except (StoreError, OSError) as error:
        raise StoreError(
            f"The change is in force, but wiki/ could not be rewritten: {error} The next read tries again."
        ) from error


def follow_groups(db: Connection) -> None:
    """Call in the transaction that changes who is in a group. What a wrong catalogue has closed stays closed."""
    if _applied(db).wrong_digest is None:
        sources.open_restricted(db)
        overlaps.restrict_all(db)
        marks.advance_generation(db)


def origin(ws: Workspace) -> Path:
    """The path that relative folders resolve against: in a cluster, the first machine's."""
    return _read(ws).path


def stored_sources(db: Connection) -> dict[str, Source]:
    """Every source in the store. Those deleted from the file are disabled."""
    return {source_id: Source.from_entry(entry) for source_id, entry in sources.entries(db).items()}


def _follow_access(ws: Workspace) -> None:
    with ws.store.read() as db:
        change = marks.get(db, marks.FILES_EXPIRED)
    if change is None:
        return
    for hook in hooks.on_access_changed:
        hook(ws)
    with ws.store.write() as db:
        if marks.get(db, marks.FILES_EXPIRED) == change:
            marks.remove(db, marks.FILES_EXPIRED)


def _read(ws: Workspace) -> _File:
    if shared := replication.exchange(ws):
        return _File(shared.text, Path(shared.path))
    try:
        return _File(read_config_text(ws.catalogue_path), ws.catalogue_path)
    except OSError as error:
        return _File(error, ws.catalogue_path)


def _parse(ws: Workspace, file: _File) -> Catalogue:
    from vouch.catalogue.parser import parse_catalogue

    if isinstance(file.text, OSError):
        raise UsageError(f"{file.path} cannot be read: {file.text.strerror}. Restore it, or run `vouch init`.")
    return parse_catalogue(file.text, file.path, ws.settings.allow_private_hosts)


def _digest(ws: Workspace, file: _File, wrong: bool = False) -> str:
    # Relative folders depend on the home, and a setting can make an invalid file valid.
    return sha256(json.dumps([_RULES, str(file.path), wrong and ws.settings.allow_private_hosts, repr(file.text)]))


def _applied(db: Connection) -> _Applied:
    saved = json.loads(marks.get(db, _MARK) or "{}")
    return _Applied(**saved | {name: tuple(saved.get(name, ())) for name in ("ids", "blocked")})


def _save(db: Connection, applied: _Applied, common_before: list[int]) -> None:
    marks.put(db, _MARK, json.dumps(asdict(applied)))
    marks.advance_generation(db)
    if serving.visible_version_ids(db, None) != common_before:
        marks.expire_files(db)


def _stored_catalogue(db: Connection, applied: _Applied) -> Catalogue:
    stored = stored_sources(db)
    return Catalogue(tuple(stored[source_id] for source_id in applied.ids), applied.blocked)


def _close(db: Connection, ws: Workspace, file: _File) -> Catalogue:
    from vouch.catalogue.salvage import closures

    applied, wrong_digest = _applied(db), _digest(ws, file, wrong=True)
    if applied.wrong_digest != wrong_digest:
        common, stored = serving.visible_version_ids(db, None), stored_sources(db)
        names = {*(account.name for account in users.list_accounts(db)), *users.members_by_group(db)}
        closed = closures(file.text if isinstance(file.text, str) else "", file.path.parent, stored, names)
        sources.close_restricted(db, also=stored if closed.everything else closed.source_ids)
        overlaps.close(db, [*closed.scopes, *(stored[source_id] for source_id in closed.source_ids)], closed.blocked)
        audit.append(db, ws.now(), _WHO, "catalogue.refused", _MARK, digest=wrong_digest)
        _save(db, replace(applied, wrong_digest=wrong_digest), common)
    return _stored_catalogue(db, applied)


def _apply(db: Connection, ws: Workspace, catalogue: Catalogue, digest: str, author: Author) -> None:
    def log(action: str, source_id: str, **detail: Any) -> None:
        remark_id = audit.add_remark(db, source_id, author.reason)
        audit.append(db, now, author.who, action, source_id, remark_id, **detail, **author.detail)

    now, before, stored = ws.now(), _applied(db), stored_sources(db)
    ids, common = tuple(source.id for source in catalogue.sources), serving.visible_version_ids(db, None)
    for source in catalogue.sources:
        entry = source.as_entry()
        if source.id not in before.ids:
            log("source.added", source.id, entry=entry)
        old = stored[source.id].as_entry() if source.id in stored else entry
        changes = {name: [old[name], value] for name, value in entry.items() if old[name] != value}
        if changes and source.id in before.ids:
            log("source.changed", source.id, changes=changes)
        sources.put(db, entry, now)
        if changes.keys() & _CHANGES_WHAT_IS_FETCHED:
            sources.make_due(db, source.id)
    for source_id in sorted(set(before.ids) - set(ids)):
        sources.unlist(db, source_id)
        log("source.removed", source_id)
    if set(catalogue.blocked) != set(before.blocked):
        sources.apply_blocks(db, lambda url: is_blocked(url, catalogue.blocked))
        audit.append(db, now, author.who, "catalogue.blocked", _MARK, blocked=catalogue.blocked)
    sources.open_restricted(db)
    overlaps.restrict_all(db)
    _save(db, _Applied(digest, ids, catalogue.blocked), common)
