"""Turn stored spans into pages, leaving out whatever is not served to everyone."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from vouch.records import Origin, Sentence, ServedText
from vouch.store import Connection, articles, serving, topics
from vouch.store.articles import Disagreement, DraftSection, Place
from vouch.store.topics import Name
from vouch.text.blocks import unwrap
from vouch.wiki.material import Vectors, unpack
from vouch.wiki.pages import Article, ArticleSummary, Conflict, Link, Paragraph, Reference, Section
from vouch.wiki.statements import speaks_of_itself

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
        cited = articles.cited_places(self._db)
        masks = serving.masks_of(self._db, list(self._documents))
        found = {}
        for key, revision in self.revisions.items():
            documents = dict.fromkeys(
                self._documents[place.version_id]
                for place in cited.get(key, ())
                if place.version_id in self._documents and not any(map(place.span.overlaps, masks[place.version_id]))
            )
            if documents:
                facts = revision.input_hash, revision.compiled_at, revision.number
                found[key] = ArticleSummary(key, revision.kind, self.title(key, revision.name), *facts, (*documents,))
        return found

    def title(self, topic_id: str, name: Name | None) -> str:
        return self._shown(name) or topic_id.replace("-", " ").capitalize()

    def links(self, article_ids: Iterable[str | None]) -> tuple[Link, ...]:
        return tuple(Link(key, self.summaries[key].title) for key in article_ids if key and key in self.summaries)

    def parent(self, article_id: str) -> Link | None:
        return next(iter(self.links([self.topics[article_id].parent_id] if article_id in self.topics else [])), None)

    def subtopics(self, article_id: str) -> tuple[Link, ...]:
        return self.links(topic.id for topic in self.topics.values() if topic.parent_id == article_id)

    def related(self, article_id: str) -> tuple[Link, ...]:
        """The nearest topics other than its own parent and sub-topics. Found on reading, so they recompile nothing."""
        if article_id not in self.topics:
            return ()
        ids, own = list(self.topics), self.topics[article_id]
        similarities = self._centres @ self._centres[ids.index(article_id)]
        near = [ids[at] for at in np.argsort(-similarities, kind="stable") if similarities[at] >= _RELATED_SIMILARITY]
        others = [key for key in near if key not in (own.id, own.parent_id) and self.topics[key].parent_id != own.id]
        return self.links(others)[:_MOST_RELATED]

    def article(self, article_id: str) -> Article:
        summary = self.summaries[article_id]
        draft = articles.draft_of(self._db, self.revisions[article_id].id)
        sides = [place.version_id for each in draft.disagreements for place in (each.claim, each.against)]
        texts = serving.served_texts(self._db, sorted({*draft.inputs, *sides}), None)
        sections = tuple(
            shown
            for at, section in enumerate(draft.sections)
            if (shown := self._section(at, section, texts)).paragraphs
        )
        considered = {texts[key].document_id: _reference(texts[key]) for key in draft.inputs if key in texts}
        references = tuple(considered.pop(document_id) for document_id in summary.documents)
        left_out = tuple(sorted(considered.values(), key=lambda each: (-each.tier.weight, each.title, each.url)))
        return Article(
            **vars(summary),
            scope=_scope(sections, references, left_out),
            sections=sections,
            sentences=tuple(sentence for section in sections for sentence in section.sentences),
            conflicts=_conflicts(draft.disagreements, texts),
            references=references,
            left_out=left_out,
            parent=self.parent(article_id),
            related=self.related(article_id),
        )

    @cached_property
    def _centres(self) -> Vectors:
        return unpack([topic.centre for topic in self.topics.values()])

    def _shown(self, name: Name | None) -> str | None:
        return name.text if name and name.document_id in self.common else None

    def _section(self, position: int, section: DraftSection, texts: Mapping[int, ServedText]) -> Section:
        title = (self._shown(section.name) or _UNNAMED_SECTION) if position else ""
        paragraphs = []
        for places in section.paragraphs:
            if sentences := _sentences(places, texts):
                label = texts[places[0].version_id].title
                needed = label != title and any(speaks_of_itself(sentence.text) for sentence in sentences)
                paragraphs.append(Paragraph(label if needed else None, sentences))
        return Section(title, tuple(paragraphs), next(iter(self.links([section.main_article_id])), None))


def _sentences(places: Iterable[Place], texts: Mapping[int, ServedText]) -> tuple[Sentence, ...]:
    cited = [
        served.cite(place.span)
        for place in places
        if (served := texts.get(place.version_id)) and not any(map(place.span.overlaps, served.masks))
    ]
    return tuple(Sentence(unwrap(citation.quote), Origin.RETRIEVED, None, (citation,)) for citation in cited)


def _conflicts(disagreements: Sequence[Disagreement], texts: Mapping[int, ServedText]) -> tuple[Conflict, ...]:
    against = defaultdict(list)
    for each in disagreements:
        against[each.claim, each.verdict].append(each.against)
    return tuple(
        Conflict(verdict, claims[0], others)
        for (claim, verdict), places in against.items()
        if (claims := _sentences([claim], texts)) and (others := _sentences(places, texts))
    )


def _reference(served: ServedText) -> Reference:
    return Reference(served.document_id, unwrap(served.title) or served.url, served.url, served.source_id, served.tier)


def _scope(sections: Sequence[Section], references: Sequence[Reference], left_out: Sequence[Reference]) -> str:
    titles = [section.title for section in sections if section.title not in ("", _UNNAMED_SECTION)]
    covers = f"Covers: {'; '.join(titles)}. " if len(titles) > 1 else ""
    if any(section.main_article for section in sections):
        return f"An overview of {_counted(len(titles), 'sub-topic')}, each with an article of its own. {covers}".strip()
    everything = [*references, *left_out]
    share = f"{len(references)} of " if left_out else ""
    sources = _counted(len({each.source for each in everything}), "source")
    return f"{covers}Quotes {share}{_counted(len(everything), 'document')} from {sources}."


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
