"""Rename and merge topics, and pin documents to them. A rebuild keeps all three."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from vouch.access.roles import require
from vouch.access.served import served_document
from vouch.catalogue.sync import sync
from vouch.documents.operator_edits import checked_line
from vouch.errors import NotFoundError, UsageError
from vouch.records import Role, User
from vouch.store import Connection, audit
from vouch.store.wiki import topics
from vouch.store.wiki.topics import Member, StoredTopic
from vouch.wiki.pages import Topic
from vouch.wiki.publishing import publish
from vouch.wiki.reading import list_topics
from vouch.workspace import Workspace

MAX_NAME_CHARS = 100


def rename(ws: Workspace, user: User, topic_id: str, name: str) -> Topic:
    """An empty name goes back to Vouch's own, and lets a rebuild regroup the topic again."""
    require(user, Role.REVIEWER)
    label = checked_line(ws, name, "name", MAX_NAME_CHARS) if name.strip() else None
    with _editing(ws, user) as db:
        topics.save(db, [replace(_topic(db, topic_id), edited_label=label, curated=bool(label))], ws.now())
        audit.append(db, ws.now(), user.name, "topic.renamed", topic_id)
    return _shown(ws, topic_id)


def merge(ws: Workspace, user: User, topic_id: str, into: str) -> Topic:
    """Move a topic's documents and sub-topics into another. Its id then opens that one's article."""
    with _editing(ws, user) as db:
        merged, kept = _topic(db, topic_id), _topic(db, into)
        if topic_id in (kept.id, kept.parent_id):
            raise UsageError("A topic cannot be merged into itself or into one of its own sub-topics.")
        below = [each for each in topics.live(db) if each.parent_id == merged.id]
        adopted = [replace(each, parent_id=kept.parent_id or kept.id, curated=True) for each in below]
        topics.save(db, [replace(kept, curated=True), *adopted], ws.now())
        own = [each for each in topics.members(db).values() if each.topic_id == merged.id]
        topics.assign(db, [replace(each, topic_id=kept.id) for each in own], ws.now())
        topics.retire(db, [merged.id], ws.now(), merged_into=kept.id)
        audit.append(db, ws.now(), user.name, "topic.merged", topic_id, into=into)
    return _shown(ws, into)


def pin(ws: Workspace, user: User, reference: str, topic_id: str) -> Topic:
    """Keep a document in a topic, whatever it comes to say."""
    with _editing(ws, user) as db:
        _, served = served_document(db, None, reference)
        member = Member(served.document_id, _topic(db, topic_id).id, served.version_id, 0, stray=False, pinned=True)
        topics.assign(db, [member], ws.now())
        audit.append(db, ws.now(), user.name, "topic.pinned", served.document_id, topic=topic_id)
    return _shown(ws, topic_id)


def unpin(ws: Workspace, user: User, reference: str) -> Topic | None:
    """Place a document as if it were new. Returns its topic, if it fits one."""
    with _editing(ws, user) as db:
        _, served = served_document(db, None, reference)
        topics.unassign(db, [served.document_id])
        audit.append(db, ws.now(), user.name, "topic.unpinned", served.document_id)
    return next((topic for topic in list_topics(ws) if served.document_id in topic.documents), None)


@contextmanager
def _editing(ws: Workspace, user: User) -> Iterator[Connection]:
    """A publish under way would write its own idea of the topics over the edit."""
    require(user, Role.REVIEWER)
    sync(ws, strict=False)
    with ws.store.lock("wiki"), ws.store.write() as db:
        yield db
    publish(ws, brief=True)


def _topic(db: Connection, topic_id: str) -> StoredTopic:
    if found := next((topic for topic in topics.live(db) if topic.id == topic_id), None):
        return found
    raise NotFoundError("There is no topic with that id. `vouch topics list` shows them all.")


def _shown(ws: Workspace, topic_id: str) -> Topic:
    if found := next((topic for topic in list_topics(ws) if topic.id == topic_id), None):
        return found
    raise NotFoundError("That topic has no documents left. `vouch topics list` shows the others.")
