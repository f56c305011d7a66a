"""Topics and articles as readers get them."""

from dataclasses import dataclass
from datetime import datetime

from vouch.records import Sentence, Tier, Verdict
from vouch.store.wiki.articles import Kind


@dataclass(frozen=True)
class Topic:
    """A document is in one topic. A large topic holds `subtopics` instead, and `size` counts their documents."""

    id: str
    label: str
    documents: tuple[str, ...]
    size: int
    parent: str | None
    subtopics: tuple[str, ...]


@dataclass(frozen=True)
class ArticleSummary:
    """`documents` are those that the article cites, in the order of their first citation."""

    id: str
    kind: Kind
    title: str
    input_hash: str
    compiled_at: datetime
    revision: int
    documents: tuple[str, ...]


@dataclass(frozen=True)
class Link:
    id: str
    title: str


@dataclass(frozen=True)
class Reference:
    document: str
    title: str
    url: str
    source: str
    tier: Tier


@dataclass(frozen=True)
class Paragraph:
    """One document's sentences, or prose in their place. `label` is its title, to show before "this guide"."""

    label: str | None
    sentences: tuple[Sentence, ...]


@dataclass(frozen=True)
class Section:
    """The lead has an empty title. `main_article` is the sub-topic that the section sums up."""

    title: str
    paragraphs: tuple[Paragraph, ...]
    main_article: Link | None

    @property
    def sentences(self) -> tuple[Sentence, ...]:
        return tuple(sentence for paragraph in self.paragraphs for sentence in paragraph.sentences)


@dataclass(frozen=True)
class Conflict:
    verdict: Verdict
    claim: Sentence
    against: tuple[Sentence, ...]


@dataclass(frozen=True)
class Article(ArticleSummary):
    """`sentences` are those of `sections`, in order. `scope` and `notes` describe the page, and cite nothing."""

    scope: str
    sections: tuple[Section, ...]
    sentences: tuple[Sentence, ...]
    conflicts: tuple[Conflict, ...]
    references: tuple[Reference, ...]
    left_out: tuple[Reference, ...]
    parent: Link | None
    related: tuple[Link, ...]
    notes: tuple[str, ...] = ()
