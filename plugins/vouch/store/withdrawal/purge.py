"""Erase a document from the store's rows. `vacuum` then removes them from the database's files.

To erase something new, write a step and add it to `STEPS`. Each step may run again after it is done.
"""

from collections.abc import Callable
from typing import Any

from sqlalchemy import Connection, Select, delete, exists, select, update

from vouch.store import marks, questions
from vouch.store.database import chunks
from vouch.store.documents import labels
from vouch.store.intake import fetches
from vouch.store.search import vectors
from vouch.store.tables import fetches as fetching
from vouch.store.tables import wiki
from vouch.store.tables.catalogue import sources
from vouch.store.tables.claims import claims, pair_scores
from vouch.store.tables.documents import document_urls, documents, texts, versions
from vouch.store.tables.memory import memories, memory_spans
from vouch.store.tables.operations import remarks
from vouch.store.tables.use import flags
from vouch.store.tables.vetting import dismissals, findings
from vouch.store.tables.withdrawals import receipts
from vouch.store.wiki import articles, entities
from vouch.store.withdrawal import tombstones


def versions_of(document_id: str) -> Select[Any]:
    return select(versions.c.id).where(versions.c.document_id == document_id)


def _vectors(db: Connection, _: str) -> None:
    """They are stored under their passage's hash, and an earlier release cut other passages. So all unused ones go."""
    vectors.drop_all_unused(db)


def _assessments(db: Connection, document_id: str) -> None:
    db.execute(delete(findings).where(findings.c.version_id.in_(versions_of(document_id))))
    db.execute(delete(claims).where(claims.c.version_id.in_(versions_of(document_id))))
    db.execute(delete(dismissals).where(dismissals.c.document_id == document_id))
    # This cache does not record whose sentences it scored, so all of it goes.
    if db.scalar(select(texts.c.version_id).where(texts.c.version_id.in_(versions_of(document_id))).limit(1)):
        db.execute(delete(pair_scores))


def _peoples_words(db: Connection, document_id: str) -> None:
    """Remarks, flags and saved questions may all quote it. The purge's own reason was censored when given."""
    own_reason = exists().where(receipts.c.remark_id == remarks.c.id, receipts.c.action == "purge")
    db.execute(update(remarks).where(remarks.c.subject == document_id, ~own_reason).values(text=None))
    db.execute(update(flags).where(flags.c.document_id == document_id).values(remark=None))
    citing = select(memory_spans.c.memory_id).where(memory_spans.c.version_id.in_(versions_of(document_id)))
    db.execute(delete(memories).where(memories.c.id.in_(citing)))


def _wiki_names(db: Connection, document_id: str) -> None:
    for table, column in ((wiki.topics, "label"), (wiki.article_revisions, "title"), (wiki.article_sections, "title")):
        named = table.c.name_document_id == document_id
        db.execute(update(table).where(named).values({column: None, "name_document_id": None}))
    # A retired topic may have held this document alone, and then its centre is the document's vector.
    db.execute(update(wiki.topics).where(wiki.topics.c.retired_at.is_not(None)).values(centre=b""))


def _entity_names(db: Connection, _: str) -> None:
    """Its mentions left with its service. What remains is the hash of each name that only it used."""
    entities.erase_unused_names(db)


def _prose(db: Connection, document_id: str) -> None:
    articles.erase_prose(db, db.scalars(versions_of(document_id)).all())


def erase_wiki_words(db: Connection, document_id: str) -> None:
    """Names and prose that were made from the document. The next publish makes them again."""
    for step in (_wiki_names, _prose, _entity_names):
        step(db, document_id)


def _addresses(db: Connection, document_id: str) -> None:
    """An address that is the source's own stays, since sources.yml and the audit chain hold it anyway."""
    source_id, url, own = db.execute(
        select(documents.c.source_id, documents.c.url, sources.c.url).join(sources).where(documents.c.id == document_id)
    ).one()
    for alias in _aliases(db, document_id):
        if alias != own and alias != (hashed := tombstones.tombstone_url(alias)):
            db.execute(update(document_urls).filter_by(source_id=source_id, url=alias).values(url=hashed))
            db.execute(update(fetching.fetches).filter_by(source_id=source_id, url=alias).values(url=hashed))
            db.execute(delete(fetching.retry_waits).filter_by(target=alias))
            told = sources.c.last_error.contains(alias, autoescape=True)
            db.execute(update(sources).where(told).values(last_error="A document that is now purged was not read."))
    shown = url if url == own else tombstones.tombstone_url(url)
    db.execute(update(documents).filter_by(id=document_id).values(url=shown, last_error=None))
    db.execute(update(versions).filter_by(document_id=document_id).values(url=shown, redirects=[]))
    db.execute(update(fetching.fetches).filter_by(document_id=document_id).values(url=shown))
    states = fetches.states_of(db, source_id)
    db.execute(delete(fetching.url_states).filter_by(source_id=source_id))
    fetches.put_states(db, source_id, states)  # It leaves out purged addresses.


def _texts(db: Connection, document_id: str) -> None:
    db.execute(delete(texts).where(texts.c.version_id.in_(versions_of(document_id))))


# `_texts` is last, so that any other step may read them.
STEPS: list[Callable[[Connection, str], None]] = [
    _vectors,
    _assessments,
    _peoples_words,
    questions.erase_those_about,
    labels.erase,
    erase_wiki_words,
    _addresses,
    _texts,
]


def erase(db: Connection, document_id: str) -> None:
    """Call once the document is out of service, which has removed its passages."""
    for step in STEPS:
        step(db, document_id)


def raw_hashes(db: Connection, document_id: str) -> list[str]:
    """The raw bytes that may hold it: its own, and every stored state of a mailbox that it is a part of."""
    found: set[str | None] = set(db.scalars(select(versions.c.raw_hash).where(versions.c.document_id == document_id)))
    for alias in _aliases(db, document_id):
        file = alias.partition("#")[0]
        in_file = (document_urls.c.url == file) | document_urls.c.url.startswith(f"{file}#", autoescape=True)
        parts = select(document_urls.c.document_id).where(in_file)
        # A feed's entry has raw bytes of its own, which hold no other entry.
        query = select(versions.c.raw_hash).join(texts).where(~texts.c.extractor.startswith("entry/"))
        found.update(db.scalars(query.where(versions.c.document_id.in_(parts))))
    return sorted(filter(None, found))


def disown_raw(db: Connection, raw_hashes: list[str]) -> None:
    for some in chunks(raw_hashes):
        db.execute(update(versions).where(versions.c.raw_hash.in_(some)).values(raw_hash=None))


def raw_in_use(db: Connection) -> set[str]:
    return set(db.scalars(select(versions.c.raw_hash).where(versions.c.raw_hash.is_not(None))))


def raw_sweeps(db: Connection) -> int:
    """How often raw bytes that no version names were removed. A fetch writes its bytes before their version."""
    return int(marks.get(db, "raw_sweeps") or 0)


def count_raw_sweep(db: Connection) -> None:
    marks.put(db, "raw_sweeps", str(raw_sweeps(db) + 1))


def wording(db: Connection, document_id: str) -> str:
    """Everything that the document says, seen or not, with its addresses."""
    rows = db.execute(select(texts).where(texts.c.version_id.in_(versions_of(document_id)))).all()
    said = [part for r in rows for part in (r.title, r.text, *r.hidden, *r.authors, *r.metadata.values())]
    said += (url for row in rows for _, _, url in row.links or ())
    said += filter(None, labels.title_and_note(db, document_id))
    return "\n".join([*said, *_aliases(db, document_id)])


def _aliases(db: Connection, document_id: str) -> list[str]:
    return list(db.scalars(select(document_urls.c.url).filter_by(document_id=document_id)))
