"""Documents that lie in the scope of a restricted source other than their own.

Each has two marks, both JSON lists: the sources that cover it, and the users whom all of those and its own admit.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, delete, func, select

from vouch.records import User
from vouch.store.database import chunks, upsert
from vouch.store.tables.catalogue import source_readers, sources
from vouch.store.tables.documents import document_urls, documents
from vouch.store.tables.operations import marks
from vouch.store.withdrawal.tombstones import tombstone_url

_COVERED_BY, _READERS = "covered_by:", "readers:"


@dataclass(frozen=True)
class Located:
    """`aliases` are all the addresses that the document has had, `url` included."""

    id: str
    source_id: str
    url: str
    aliases: list[str]


def readers_mark() -> ColumnElement[str]:
    """For a query on `documents`: the JSON list of who may read it, or null where its own source alone decides."""
    return select(marks.c.value).where(marks.c.name == _READERS + documents.c.id).correlate(documents).scalar_subquery()


def excludes(user: User | None) -> ColumnElement[bool]:
    """A condition on `documents`: another source's restriction shuts `user` out."""
    query = select(marks.c.name).where(marks.c.name == _READERS + documents.c.id)
    if user is not None:
        # Not LIKE, which ignores letter case on SQLite.
        query = query.where(func.replace(marks.c.value, json.dumps(user.name), "") == marks.c.value)
    return query.correlate(documents).exists()


def closed_document_ids(db: Connection, user: User) -> list[str]:
    """Those that another source's restriction keeps from an operator."""
    return [] if user.local else list(db.scalars(select(documents.c.id).where(excludes(user))))


def covering(db: Connection, document_ids: Sequence[str] | None = None) -> dict[str, frozenset[str]]:
    """The sources that cover each of these documents, or of all. Documents that none covers are left out."""
    query = select(marks.c.name, marks.c.value)
    if document_ids is None:
        queries = [query.where(marks.c.name.startswith(_COVERED_BY, autoescape=True))]
    else:
        queries = [query.where(marks.c.name.in_([_COVERED_BY + id for id in ids])) for ids in chunks(document_ids)]
    rows = (row for each in queries for row in db.execute(each))
    return {name.removeprefix(_COVERED_BY): frozenset(json.loads(value)) for name, value in rows}


def save(db: Connection, covered_by: Mapping[str, Collection[str]]) -> None:
    """Set the sources that cover each document. An id that is no source's admits nobody."""
    admitted = defaultdict(set)
    for source_id, name in db.execute(select(source_readers)):
        admitted[source_id].add(name)
    owners = select(documents.c.id, sources.c.id, sources.c.restricted).join_from(documents, sources)
    for ids in chunks(sorted(covered_by)):
        rows = []
        for id, own_id, is_restricted in db.execute(owners.where(documents.c.id.in_(ids))):
            if others := sorted(covered_by[id]):
                readers = set.intersection(
                    *(admitted[each] for each in ([*others, own_id] if is_restricted else others))
                )
                rows.append({"name": _COVERED_BY + id, "value": json.dumps(others)})
                rows.append({"name": _READERS + id, "value": json.dumps(sorted(readers))})
        db.execute(delete(marks).where(marks.c.name.in_([key + id for id in ids for key in (_COVERED_BY, _READERS)])))
        upsert(db, marks, rows)


def located(db: Connection, document_ids: Sequence[str] | None = None) -> list[Located]:
    """These documents, or all."""
    query = select(*documents.c["id", "source_id", "url"], document_urls.c.url).join_from(documents, document_urls)
    queries = (
        [query] if document_ids is None else [query.where(documents.c.id.in_(ids)) for ids in chunks(document_ids)]
    )
    found: dict[str, Located] = {}
    for each in queries:
        for id, source_id, url, alias in db.execute(each):
            found.setdefault(id, Located(id, source_id, url, [])).aliases.append(alias)
    return list(found.values())


def holders(db: Connection, urls: Iterable[str]) -> defaultdict[str, dict[str, str]]:
    """For each address, the documents that have it, purged ones too, each with its source."""
    spellings = {spelling: url for url in urls for spelling in (tombstone_url(url), url)}
    found: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for some in chunks(list(spellings)):
        for row in db.execute(select(document_urls).where(document_urls.c.url.in_(some))):
            found[spellings[row.url]][row.document_id] = row.source_id
    return found
