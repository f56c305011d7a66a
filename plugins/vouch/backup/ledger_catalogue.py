"""Narrow a restored catalogue to the readers, tiers and blocks of a ledger. Nothing is ever widened."""

from collections.abc import Mapping

from vouch.catalogue.editor import editing
from vouch.catalogue.entries import EVERYONE, Source, Value
from vouch.catalogue.sync import Author, stored_sources
from vouch.catalogue.urls import host_of, normal
from vouch.errors import UsageError
from vouch.records import User
from vouch.store.access import users
from vouch.store.backup import ledger
from vouch.store.backup.carried import key
from vouch.store.backup.ledger import Ledger, Limits
from vouch.store.catalogue import sources
from vouch.text.plurals import counted
from vouch.workspace import Workspace

REASON = "Applied from a ledger by a restore."
_PUT_BACK = "Put the latest sources.yml back."


def tighten(ws: Workspace, user: User, before: Ledger, later: Ledger) -> tuple[int, list[str]]:
    """How many sources and hosts were restricted, and notes for the operator."""
    with ws.store.read() as db:
        stored, accounts = stored_sources(db), users.list_accounts(db)
        new_hosts = set(later.blocked_hosts) - set(before.blocked_hosts)
        urls = ledger.addresses(db) if new_hosts else set()
    urls |= {url for each in stored.values() for url in (each.url, *each.allow)}
    hosts = sorted(host for host in _hosts(urls) if key(host) in new_hosts)
    known = {user.name, *(each.name for each in accounts), *(name for each in stored.values() for name in each.readers)}
    names = {key(name): name for name in known}
    # The ledger does not say where a source that the backup lacks lies, so whatever may hold its documents is closed.
    exposing = {each for name in later.sources.keys() - before.sources.keys() for each in later.sources[name].overlaps}
    changes, notes = {}, []
    for source in stored.values():
        change = _narrowed(source, later.sources.get(key(source.id)), names, user)
        if key(source.id) in exposing and source.readers != (user.name,):
            change["readers"] = [user.name]
            notes.append(f"Only {user.name} reads {source.id}: it overlaps a source that was closed since. {_PUT_BACK}")
        if change:
            changes[source.id] = change
    if unknown := len(new_hosts) - len(hosts):
        notes.append(f"The backup knows nothing of {counted(unknown, 'host')} blocked since. {_PUT_BACK}")
    if changes or hosts:
        try:
            _edit(ws, user, stored, changes, hosts)
        except UsageError as error:
            with ws.store.write() as db:
                sources.close_restricted(db, also=stored if hosts else changes)
            notes.append(f"What was restricted since is closed until sources.yml changes. {_PUT_BACK} {error}")
    return len(changes) + len(hosts), notes


def _narrowed(source: Source, limits: Limits | None, names: Mapping[str, str], user: User) -> dict[str, Value]:
    change: dict[str, Value] = {}
    if limits and limits.tier.weight < source.tier.weight:
        change["tier"] = limits.tier.value
    if limits and limits.readers:
        allowed = sorted(names[each] for each in limits.readers if each in names)
        # An empty list is a mistake in the catalogue, and whoever restores can read everything anyway.
        readers = [name for name in source.readers or allowed if name in allowed] or [user.name]
        if readers != list(source.readers):
            change["readers"] = readers
    return change


def _edit(
    ws: Workspace,
    user: User,
    stored: Mapping[str, Source],
    changes: Mapping[str, Mapping[str, Value]],
    hosts: list[str],
) -> None:
    with editing(ws, Author(user.name, REASON)) as editor:
        for source_id, change in changes.items():
            if listed := next((each for each in editor.catalogue.sources if each.id == source_id), None):
                editor.change(listed, change)
            else:  # It had left the file, and what was admitted from it is still served.
                old = stored[source_id]
                entry: dict[str, Value] = {"id": old.id, "url": old.url, "kind": old.kind.value, "tier": old.tier.value}
                editor.add([{**entry, "enabled": False, "readers": list(old.readers) or EVERYONE, **change}])
        editor.block(hosts)


def _hosts(urls: set[str]) -> set[str]:
    """With the domains above each, since a block takes in subdomains."""
    labels = {tuple(host_of(address).split(".")) for url in urls if (address := normal(url))}
    return {".".join(each[start:]) for each in labels for start in range(len(each))}
