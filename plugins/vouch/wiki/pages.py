"""Topics and articles as readers get them."""

from dataclasses import dataclass
from datetime import datetime

from vouch.records import Sentence, Tier, Verdict
from vouch.store.wiki.articles import Kind


@dataclass(frozen=True)
class Topic:
    """A document is in one topic. `size` counts its own documents and those of its `subtopics`."""

    id: str
    label: str
    documents: tuple[str, ...]
    size: int
    parent: str | None
    subtopics: tuple[str, ...]
    pinned: tuple[str, ...] = ()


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
    """One document's sentences, or prose in their place. `label` says where in the document they stand.

    Where they are a list, `markers` has the number or bullet before each. Code keeps its lines and fences.
    """

    label: str | None
    sentences: tuple[Sentence, ...]
    markers: tuple[str, ...] = ()

    @property
    def blocks(self) -> list[tuple[str, list[Sentence]]]:
        """Runs of prose, each with its marker, and each piece of code by itself."""
        found: list[tuple[str, list[Sentence]]] = []
        for marker, sentence in zip(self.markers or [""] * len(self.sentences), self.sentences, strict=True):
            if marker or not found or "\n" in sentence.text or "\n" in found[-1][1][-1].text:
                found.append((marker, []))
            found[-1][1].append(sentence)
        return found


@dataclass(frozen=True)
class Section:
    """The lead has an empty title. `main_article` is the sub-topic that the section sums up, and `scope` its scope.

    A table has `columns`. Each paragraph is then a row: one sentence, whose citations are its cells.
    """

    title: str
    paragraphs: tuple[Paragraph, ...]
    main_article: Link | None
    columns: tuple[str, ...] = ()
    scope: str = ""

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
