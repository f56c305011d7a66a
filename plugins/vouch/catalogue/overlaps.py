"""Access control across overlapping scopes: a reader must be allowed by every source that covers the URL."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from vouch.catalogue.entries import Kind, Source
from vouch.catalogue.scope import folder_of, is_blocked, is_under, scope_of
from vouch.catalogue.urls import canonical, path_of
from vouch.errors import UsageError
from vouch.records import Tier
from vouch.store import Connection
from vouch.store.access import restrictions
from vouch.store.access.restrictions import Located
from vouch.store.catalogue import sources

# The sentinel source id on documents that an invalid catalogue closes.
_WRONG_CATALOGUE = ""


@dataclass(frozen=True)
class _Area:
    """The URLs that a source restricts, normalised by `_spellings`."""

    exact: frozenset[str]
    prefixes: frozenset[str]

    def covers(self, spellings: Iterable[str]) -> bool:
        return any(each in self.exact or any(is_under(each, prefix) for prefix in self.prefixes) for each in spellings)


def restrict_all(db: Connection) -> None:
    """Recompute every document's restrictions. Call after storing a valid catalogue."""
    restricting, before = _restricting(db), restrictions.covering(db)
    located = restrictions.located(db) if restricting else []
    after = dict.fromkeys(before, frozenset[str]()) | _covering(db, restricting, located)
    for document in located:
        # Its folder or link may have moved since it was read, or be on another machine. The next fetch will tell.
        if not document.url.startswith("http"):
            after[document.id] |= before.get(document.id, frozenset()).intersection(restricting)
    restrictions.save(db, {id: covering for id, covering in after.items() if covering or id in before})


def restrict_fetched(db: Connection, document_ids: Sequence[str]) -> None:
    """Call in the transaction that records a fetch. Other sources' documents at the same addresses follow."""
    if not (document_ids and (restricting := _restricting(db))):
        return
    fetched = restrictions.located(db, document_ids)
    holders = restrictions.holders(db, (url for document in fetched for url in document.aliases))
    others = {id for found in holders.values() for id in found}.difference(document_ids)
    after = _covering(db, restricting, fetched + restrictions.located(db, sorted(others)))
    before, changed = restrictions.covering(db, list(after)), {}
    for id, covering in after.items():
        old = before.get(id, frozenset())
        if (new := covering | (old if id in others else old & {_WRONG_CATALOGUE})) != old:
            changed[id] = new
    restrictions.save(db, changed)


def close(db: Connection, scopes: Iterable[Source], blocked: Sequence[str]) -> None:
    """Deny all access to what these scopes and blocks cover, and to what was covered before, until `restrict_all`."""
    areas, covered = [_area(source) for source in scopes], restrictions.covering(db)
    for document in restrictions.located(db) if areas or blocked else ():
        spellings = _spellings(_addresses(document))
        if any(area.covers(spellings) for area in areas) or any(is_blocked(url, blocked) for url in document.aliases):
            covered[document.id] = covered.get(document.id, frozenset()) | {_WRONG_CATALOGUE}
    restrictions.save(db, covered)


def require_no_closure(db: Connection) -> None:
    """Guards work that would treat temporarily closed documents as deleted: releasing holds, retiring topics."""
    if sources.closed_beyond_entries(db) or any(_WRONG_CATALOGUE in ids for ids in restrictions.covering(db).values()):
        raise UsageError("A mistake in sources.yml keeps documents closed. `vouch sources list` names it: correct it.")


def restricting_sources(db: Connection, url: str) -> frozenset[str]:
    """The ids of the sources that would restrict a document at this URL."""
    return _covering(db, _restricting(db), [Located(url, "", url, [url])])[url]


def _restricting(db: Connection) -> dict[str, Source]:
    """A removed source keeps restricting, as a disabled one does, until an entry replaces it."""
    listed = sources.listed_ids(db)
    stored = [Source.from_entry(entry) for entry in sources.entries(db).values()]
    taken = {(each.url, each.allow) for each in stored if each.id in listed}
    restricted = [
        each for each in stored if each.readers and (each.id in listed or (each.url, each.allow) not in taken)
    ]
    # Blocks match the literal URL, so a symlink would bypass a blocked folder.
    blocked = [each for each in stored if each.id in listed and (each.kind, each.tier) == (Kind.FOLDER, Tier.BLOCKED)]
    return {source.id: source for source in restricted + blocked}


def _covering(db: Connection, restricting: dict[str, Source], located: Sequence[Located]) -> dict[str, frozenset[str]]:
    areas = {id: _area(source) for id, source in restricting.items()}
    holders = restrictions.holders(db, (url for each in located for url in each.aliases if url.startswith("http")))
    found = {}
    for document in located:
        spellings = _spellings(_addresses(document))
        covering = {id for id, area in areas.items() if area.covers(spellings)}
        covering |= {id for url in document.aliases for id in holders[url].values() if id in areas}
        found[document.id] = frozenset(covering - {document.source_id})
    return found


def _area(source: Source) -> _Area:
    """A page or feed may request its whole origin, which may be a shared host. It restricts what it has fetched."""
    if source.allow or source.kind in (Kind.FOLDER, Kind.GIT, Kind.SITE):
        prefixes = [
            prefix
            for prefix in scope_of(source)
            if source.kind not in (Kind.ARXIV, Kind.CONFLUENCE) or prefix in source.allow
        ]
    else:
        prefixes = [folder_of(source.url)] if source.kind is Kind.SITEMAP else []
    # Add the slash, since `is_under` treats a prefix that ends in a dash as open-ended.
    folders = {each.rstrip("/") + "/" for each in _spellings(prefixes) if source.kind in (Kind.FOLDER, Kind.GIT)}
    if folders:
        return _Area(_spellings(prefixes), frozenset(folders))
    return _Area(_spellings([canonical(source.url)]), _spellings(prefixes))


def _addresses(document: Located) -> list[str]:
    """A page's URLs include those that redirect to it. A file has only its current path."""
    return document.aliases if document.url.startswith("http") else [document.url]


def _spellings(urls: Iterable[str]) -> frozenset[str]:
    """Comparison keys: no scheme or fragment, case-folded for servers and disks that ignore case, symlinks resolved."""
    plain = [url.partition("#")[0] for url in urls if "://" in url]
    real = [Path(os.path.realpath(path_of(url))).as_uri() for url in plain if url.startswith("file:")]
    return frozenset(unquote(url.partition("://")[2]).casefold() for url in plain + real)
