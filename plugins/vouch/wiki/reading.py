"""Read topics and articles. Only what is served to everyone at this moment is shown, whatever was compiled."""

from collections import defaultdict

from vouch.catalogue.sync import sync
from vouch.store import marks
from vouch.store.wiki import topics
from vouch.wiki.pages import Article, ArticleSummary, Reference, Topic
from vouch.wiki.shelf import Shelf, unnamed
from vouch.workspace import Workspace

EDITION = "wiki_edition"


def edition(ws: Workspace) -> tuple[int, str | None]:
    """Changes whenever what may be served does, or a publish changes the wiki, so that a reader may keep its lists."""
    sync(ws, strict=False)
    with ws.store.read() as db:
        return marks.generation(db), marks.get(db, EDITION)


def list_topics(ws: Workspace) -> list[Topic]:
    """Largest first, each parent followed by its sub-topics."""
    sync(ws, strict=False)
    with ws.store.read() as db:
        shelf, members = Shelf(db), topics.members(db)
    documents, children = defaultdict(list), defaultdict(list)
    for document_id in shelf.common:
        if (member := members.get(document_id)) and not member.stray:
            documents[member.topic_id].append(document_id)
    for topic in sorted(shelf.topics.values(), key=lambda topic: -len(documents[topic.id])):
        if topic.parent_id and documents[topic.id]:
            children[topic.parent_id].append(topic.id)

    def shown(topic_id: str) -> Topic:
        topic, below = shelf.topics[topic_id], tuple(children[topic_id])
        size = sum(len(documents[each]) for each in (topic_id, *below))
        label = shelf.title(topic_id, topic.name)
        pinned = tuple(key for key in documents[topic_id] if members[key].pinned)
        return Topic(topic_id, label, tuple(documents[topic_id]), size, topic.parent_id, below, pinned)

    tops = [shown(topic.id) for topic in shelf.topics.values() if topic.parent_id is None]
    tops.sort(key=lambda topic: -topic.size)
    return [topic for top in tops if top.size for topic in (top, *map(shown, top.subtopics))]


def topic_labels(ws: Workspace, *, with_subtopics: bool = True) -> dict[str, str]:
    """By id, without the cost of counting documents. A label is made of their words, and goes when they do."""
    sync(ws, strict=False)
    with ws.store.read() as db:
        live = [each for each in topics.live(db) if with_subtopics or each.parent_id is None]
        common = topics.common_versions(db, [each.name.document_id for each in live if each.name])
    named = {each.id: each.name.text for each in live if each.name and each.name.document_id in common}
    return {each.id: each.edited_label or named.get(each.id) or unnamed(each.id) for each in live}


def list_unplaced(ws: Workspace) -> list[Reference]:
    """The documents that fit no topic."""
    sync(ws, strict=False)
    with ws.store.read() as db:
        return list(Shelf(db).unplaced())


def list_articles(ws: Workspace) -> list[ArticleSummary]:
    sync(ws, strict=False)
    with ws.store.read() as db:
        return list(Shelf(db).summaries.values())


def read_article(ws: Workspace, article_id: str) -> Article:
    sync(ws, strict=False)
    with ws.store.read() as db:
        return Shelf(db).article(article_id)
