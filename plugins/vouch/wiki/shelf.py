"""Turn stored spans into pages, leaving out whatever is not served to everyone."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from vouch.errors import NotFoundError
from vouch.records import ServedText, Span
from vouch.store import Connection
from vouch.store.access import serving
from vouch.store.wiki import articles, entities, topics
from vouch.store.wiki.articles import Disagreement, Draft, Revision
from vouch.store.wiki.topics import Member, Name
from vouch.text.blocks import unwrap
from vouch.wiki.graph.card_links import card_links, card_scope
from vouch.wiki.material import Vectors, unpack
from vouch.wiki.pages import Article, ArticleSummary, Conflict, Link, Reference, Section
from vouch.wiki.scope import MOST_NAMED, Holdings, scope_of
from vouch.wiki.sections import fill, in_a_row, quotations
from vouch.wiki.topics.naming import parts_of

_MOST_RELATED = 5
_RELATED_SIMILARITY = 0.4
_UNNAMED_SECTION = "Further points"


class Shelf:
    """The wiki within one snapshot of the store."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self.common = topics.common_versions(db)
        self.topics = {topic.id: topic for topic in topics.live(db)}
        self.revisions = articles.in_service(db)
        self._documents = {each.version_id: each.document_id for each in self.common.values()}

    @cached_property
    def summaries(self) -> dict[str, ArticleSummary]:
        """The articles that have something to show."""
        cited = articles.cited_paragraphs(self._db)
        masks, found = self._masks, {}
        for key, revision in self.revisions.items():
            documents = dict.fromkeys(
                self._documents[places[0].version_id]
                for places in cited.get(key, ())
                if places[0].version_id in self._documents
                and not any(place.span.overlaps(mask) for place in places for mask in masks[place.version_id])
            )
            if documents:
                facts = revision.input_hash, revision.compiled_at, revision.number
                found[key] = ArticleSummary(key, revision.kind, self.title(key, revision.name), *facts, (*documents,))
        return found

    def summary(self, article_id: str) -> ArticleSummary:
        if (
            article_id not in self.summaries
            and (article_id := topics.successor(self._db, article_id)) not in self.summaries
        ):
            raise NotFoundError("There is no article with that id. `vouch wiki list` shows them all.")
        return self.summaries[article_id]

    def title(self, topic_id: str, name: Name | None) -> str:
        edited = self.topics[topic_id].edited_label if topic_id in self.topics else None
        return edited or self._shown(name) or unnamed(topic_id)

    def links(self, article_ids: Iterable[str | None]) -> tuple[Link, ...]:
        return tuple(Link(key, self.summaries[key].title) for key in article_ids if key and key in self.summaries)

    def parent(self, article_id: str) -> Link | None:
        return self._link(self.topics[article_id].parent_id) if article_id in self.topics else None

    def subtopics(self, article_id: str) -> tuple[Link, ...]:
        below = self.links(topic.id for topic in self.topics.values() if topic.parent_id == article_id)
        return tuple(sorted(below, key=lambda link: link.title))

    def related(self, article_id: str) -> tuple[Link, ...]:
        """The nearest topics other than its own parent and sub-topics. Found on reading, so they recompile nothing."""
        through_entities = self.links(self._card_links.get(article_id, ()))
        if article_id not in self.topics:
            return through_entities
        ids, own = list(self.topics), self.topics[article_id]
        similarities = self._centres @ self._centres[ids.index(article_id)]
        near = [ids[at] for at in np.argsort(-similarities, kind="stable") if similarities[at] >= _RELATED_SIMILARITY]
        others = [key for key in near if key not in (own.id, own.parent_id) and self.topics[key].parent_id != own.id]
        return self.links(others)[:_MOST_RELATED] + through_entities

    def article(self, article_id: str) -> Article:
        summary = self.summary(article_id)
        article_id = summary.id
        draft = articles.draft_of(self._db, self.revisions[article_id].id)
        sides = [place.version_id for each in draft.disagreements for place in (each.claim, each.against)]
        quoted = {place.version_id for part in draft.sections for each in part.paragraphs for place in each.places}
        # What an overview does not quote is for its sub-topics' articles to quote or list.
        own = {each.version_id for each in self.members.values() if each.topic_id == article_id}
        inputs = quoted | (own.intersection(draft.inputs) if summary.kind == "topic" else set(draft.inputs))
        texts = serving.served_texts(self._db, sorted({*inputs, *sides}), None)
        sections = self.sections(draft, texts, summary.title)
        considered = {texts[key].document_id: _reference(texts[key]) for key in inputs if key in texts}
        references = tuple(considered.pop(document_id) for document_id in summary.documents)
        left_out = tuple(sorted(considered.values(), key=lambda each: (-each.tier.weight, each.title, each.url)))
        return Article(
            **vars(summary),
            scope=card_scope(self._db, article_id, len(references)) or self.scope(article_id),
            sections=sections,
            sentences=in_a_row(sections, with_labels=any(part.role for part in draft.sections)),
            conflicts=_conflicts(draft.disagreements, texts),
            references=references,
            left_out=left_out,
            parent=self.parent(article_id),
            related=self.related(article_id),
            notes=_notes(self.revisions[article_id], draft),
        )

    def sections(self, draft: Draft, texts: Mapping[int, ServedText], subject: str) -> tuple[Section, ...]:
        """What `texts` can fill."""
        sections = []
        for at, part in enumerate(draft.sections):
            main = self._link(part.main_article_id)
            title = (main.title if main else self._shown(part.name) or _UNNAMED_SECTION) if at else ""
            sections.append(
                replace(fill(part, texts, title, main, title or subject), scope=self.scope(main.id) if main else "")
            )
        return tuple(section for section in sections if section.paragraphs or section.main_article)

    def unplaced(self) -> tuple[Reference, ...]:
        """The documents that fit no topic."""
        strays = [
            self.common[key].version_id for key, each in self.members.items() if each.stray and key in self.common
        ]
        found = map(_reference, serving.served_texts(self._db, strays, None).values())
        return tuple(sorted(found, key=lambda each: (each.source, each.url)))

    @cached_property
    def members(self) -> dict[str, Member]:
        return topics.members(self._db)

    @cached_property
    def _card_links(self) -> dict[str, list[str]]:
        return card_links(self._db, self.summaries)

    @cached_property
    def _centres(self) -> Vectors:
        return unpack([topic.centre for topic in self.topics.values()])

    def scope(self, topic_id: str) -> str:
        """What a topic holds. A title that has a mask near it is left unsaid."""
        if (topic := self.topics.get(topic_id)) is None:
            return ""
        own = [self.common[key] for key in self._by_topic[topic_id] if key in self.common]
        parts = [link.title for link in self.subtopics(topic_id)]
        shown = (each for each in own if each.source_id == topic.source_id and not self._masks[each.version_id])
        titles = [each.title for each in shown if each.document_id != topic.head_id]
        subjects = (
            []
            if topic.source_id or parts
            else entities.subjects_of(self._db, topic_id, max(3, len(own) // 5), 2 * MOST_NAMED)
        )
        manual = parts_of(self.title(topic_id, topic.name))[0] or (self.title(topic_id, topic.name) if parts else "")
        sources = sorted({each.source_id for each in own})
        return scope_of(Holdings(manual if topic.source_id else None, len(own), sources, parts, titles, subjects))

    @cached_property
    def _by_topic(self) -> defaultdict[str, list[str]]:
        """Nearest first."""
        found = defaultdict[str, list[str]](list)
        for each in sorted(self.members.values(), key=lambda each: -each.similarity):
            found[each.topic_id] += [] if each.stray else [each.document_id]
        return found

    @cached_property
    def _masks(self) -> Mapping[int, Sequence[Span]]:
        return serving.masks_of(self._db, list(self._documents))

    def _link(self, article_id: str | None) -> Link | None:
        return next(iter(self.links([article_id])), None)

    def _shown(self, name: Name | None) -> str | None:
        return name.text if name and name.document_id in self.common else None


def unnamed(article_id: str) -> str:
    return article_id.replace("-", " ").capitalize()


def titles_of(db: Connection, article_ids: Sequence[str]) -> dict[str, str]:
    """Of those among a few articles whose title may be shown, without the cost of a whole shelf."""
    revisions = articles.in_service(db)
    names = {key: name for key in article_ids if key in revisions and (name := revisions[key].name)}
    common = topics.common_versions(db, [name.document_id for name in names.values()])
    return {key: name.text for key, name in names.items() if name.document_id in common}


def _notes(revision: Revision, draft: Draft) -> tuple[str, ...]:
    if revision.wording_failure:
        return (f"{revision.wording_failure} The article is in its sources' own words until the model answers.",)
    if any(section.prose for section in draft.sections):
        return (f"Worded by {revision.language_model}. Each sentence was checked against the text that it cites.",)
    if revision.language_model:
        return ("The language model wrote nothing that the sources support, so the article is in their own words.",)
    return ()


def _conflicts(disagreements: Sequence[Disagreement], texts: Mapping[int, ServedText]) -> tuple[Conflict, ...]:
    against = defaultdict(list)
    for each in disagreements:
        against[each.claim, each.verdict].append(each.against)
    return tuple(
        Conflict(verdict, claims[0], others)
        for (claim, verdict), places in against.items()
        if (claims := quotations([claim], texts)) and (others := quotations(places, texts))
    )


def _reference(served: ServedText) -> Reference:
    return Reference(served.document_id, unwrap(served.title) or served.url, served.url, served.source_id, served.tier)
