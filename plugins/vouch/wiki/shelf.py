"""Turn stored spans into pages, leaving out whatever is not served to everyone."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from vouch.errors import NotFoundError
from vouch.records import Origin, Sentence, ServedText
from vouch.store import Connection
from vouch.store.access import serving
from vouch.store.wiki import articles, topics
from vouch.store.wiki.articles import Disagreement, Draft, DraftSection, Place, Revision, Worded
from vouch.store.wiki.topics import Name
from vouch.text.blocks import unwrap
from vouch.text.plurals import counted
from vouch.wiki.graph.card_links import card_links, card_scope
from vouch.wiki.material import Vectors, unpack
from vouch.wiki.pages import Article, ArticleSummary, Conflict, Link, Paragraph, Reference, Section
from vouch.wiki.statements import speaks_of_itself

_MOST_RELATED = 5
_RELATED_SIMILARITY = 0.4
_MOST_SOURCES_NAMED = 3
# Where one paragraph in this many needs its title, all get theirs.
_ONE_IN = 3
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

    def summary(self, article_id: str) -> ArticleSummary:
        if article_id not in self.summaries:
            raise NotFoundError("There is no article with that id. `vouch wiki list` shows them all.")
        return self.summaries[article_id]

    def title(self, topic_id: str, name: Name | None) -> str:
        return self._shown(name) or topic_id.replace("-", " ").capitalize()

    def links(self, article_ids: Iterable[str | None]) -> tuple[Link, ...]:
        return tuple(Link(key, self.summaries[key].title) for key in article_ids if key and key in self.summaries)

    def parent(self, article_id: str) -> Link | None:
        return self._link(self.topics[article_id].parent_id) if article_id in self.topics else None

    def subtopics(self, article_id: str) -> tuple[Link, ...]:
        return self.links(topic.id for topic in self.topics.values() if topic.parent_id == article_id)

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
        draft = articles.draft_of(self._db, self.revisions[article_id].id)
        sides = [place.version_id for each in draft.disagreements for place in (each.claim, each.against)]
        quoted = {place.version_id for part in draft.sections for each in part.paragraphs for place in each}
        # What an overview does not quote is for its sub-topics' articles to quote or list.
        inputs = quoted if any(section.main_article_id for section in draft.sections) else {*quoted, *draft.inputs}
        texts = serving.served_texts(self._db, sorted({*inputs, *sides}), None)
        sections = self.sections(draft, texts)
        considered = {texts[key].document_id: _reference(texts[key]) for key in inputs if key in texts}
        references = tuple(considered.pop(document_id) for document_id in summary.documents)
        left_out = tuple(sorted(considered.values(), key=lambda each: (-each.tier.weight, each.title, each.url)))
        return Article(
            **vars(summary),
            scope=card_scope(self._db, article_id, len(references))
            or _scope(summary.title, sections, references, left_out),
            sections=sections,
            sentences=tuple(sentence for section in sections for sentence in section.sentences),
            conflicts=_conflicts(draft.disagreements, texts),
            references=references,
            left_out=left_out,
            parent=self.parent(article_id),
            related=self.related(article_id),
            notes=_notes(self.revisions[article_id], draft),
        )

    def sections(self, draft: Draft, texts: Mapping[int, ServedText]) -> tuple[Section, ...]:
        """What `texts` can fill. A paragraph that says "this guide" is labelled with its document's title."""
        paragraphs = [each for part in draft.sections for each in part.paragraphs]
        untitled = sum(any(speaks_of_itself(s.text) for s in _sentences(each, texts)) for each in paragraphs)
        label_all = len({each[0].version_id for each in paragraphs}) > 1 and untitled * _ONE_IN >= len(paragraphs)
        sections = (self._section(at, part, texts, label_all and at > 0) for at, part in enumerate(draft.sections))
        return tuple(section for section in sections if section.paragraphs)

    @cached_property
    def _card_links(self) -> dict[str, list[str]]:
        return card_links(self._db, self.summaries)

    @cached_property
    def _centres(self) -> Vectors:
        return unpack([topic.centre for topic in self.topics.values()])

    def _link(self, article_id: str | None) -> Link | None:
        return next(iter(self.links([article_id])), None)

    def _shown(self, name: Name | None) -> str | None:
        return name.text if name and name.document_id in self.common else None

    def _section(
        self, position: int, section: DraftSection, texts: Mapping[int, ServedText], label_all: bool
    ) -> Section:
        title = (self._shown(section.name) or _UNNAMED_SECTION) if position else ""
        quoted = [_sentences(places, texts) for places in section.paragraphs]
        # The model read the whole section, so any of its words may come from a quotation that has left service.
        intact = all(len(shown) == len(places) for shown, places in zip(quoted, section.paragraphs, strict=True))
        prose = section.prose if intact else ()
        paragraphs = []
        for number, (places, sentences) in enumerate(zip(section.paragraphs, quoted, strict=True)):
            if any(each.rests_on(places) for each in prose):
                sentences = tuple(_worded(each, texts) for each in prose if each.paragraph == number)
            if sentences:
                label = texts[places[0].version_id].title
                needed = label != title and (label_all or any(speaks_of_itself(each.text) for each in sentences))
                paragraphs.append(Paragraph(label if needed else None, sentences))
        return Section(title, tuple(paragraphs), self._link(section.main_article_id))


def titles_of(db: Connection, article_ids: Sequence[str]) -> dict[str, str]:
    """Of those among a few articles whose title may be shown, without the cost of a whole shelf."""
    revisions = articles.in_service(db)
    names = {key: name for key in article_ids if key in revisions and (name := revisions[key].name)}
    common = topics.common_versions(db, [name.document_id for name in names.values()])
    return {key: name.text for key, name in names.items() if name.document_id in common}


def _sentences(places: Iterable[Place], texts: Mapping[int, ServedText]) -> tuple[Sentence, ...]:
    cited = [
        served.cite(place.span)
        for place in places
        if (served := texts.get(place.version_id)) and not served.hides(place.span)
    ]
    return tuple(Sentence(unwrap(citation.quote), Origin.RETRIEVED, None, (citation,)) for citation in cited)


def _worded(worded: Worded, texts: Mapping[int, ServedText]) -> Sentence:
    citations = tuple(texts[place.version_id].cite(place.span) for place in worded.places)
    origin = Origin.INFERRED if len({citation.document for citation in citations}) > 1 else Origin.RETRIEVED
    return Sentence(worded.text, origin, worded.confidence, citations)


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
        if (claims := _sentences([claim], texts)) and (others := _sentences(places, texts))
    )


def _reference(served: ServedText) -> Reference:
    return Reference(served.document_id, unwrap(served.title) or served.url, served.url, served.source_id, served.tier)


def _scope(
    title: str, sections: Sequence[Section], references: Sequence[Reference], left_out: Sequence[Reference]
) -> str:
    """The page's opening words, which say what it is about and what it rests on."""
    everything = [*references, *left_out]
    unnamed = {"", _UNNAMED_SECTION, *(each.title for each in everything)}
    titles = [section.title for section in sections if section.title not in unnamed]
    if any(section.main_article for section in sections):
        return f"{title} is a broad topic, with an article on each of its parts: {_in_words(titles)}."
    covers = f", and covers {_in_words(titles)}" if len(titles) > 1 else ""
    sources = sorted({each.source for each in everything})
    named = f"the {'sources' if len(sources) > 1 else 'source'} {_in_words(sources)}"
    origin = named if len(sources) <= _MOST_SOURCES_NAMED else counted(len(sources), "source")
    share = f"{len(references)} of " if left_out else ""
    return f"This article on “{title}” quotes {share}{counted(len(everything), 'document')} from {origin}{covers}."


def _in_words(items: Sequence[str]) -> str:
    if any(" and " in item or "," in item for item in items):
        return "; ".join(items)
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))
