"""The small frozen records that cross module borders."""

import hashlib
import json
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any, Literal, NamedTuple
from urllib.parse import quote as escape_url


def sha256(data: str | bytes) -> str:
    return hashlib.sha256(data.encode() if isinstance(data, str) else data).hexdigest()


class Tier(StrEnum):
    """From most to least trusted, which is also the order of deciding."""

    VERIFIED = "verified"
    STANDARD = "standard"
    UNTRUSTED = "untrusted"
    BLOCKED = "blocked"

    @property
    def weight(self) -> float:
        return {"verified": 1.0, "standard": 0.75, "untrusted": 0.5, "blocked": 0.0}[self]


class Stage(StrEnum):
    ALLOW_LIST = "allow_list"
    SANITISE = "sanitise"
    BIAS = "bias"
    FACT_CHECK = "fact_check"
    REVIEW = "review"


class Status(StrEnum):
    """A version is one of the first five; a document shows its latest version's, unless it has left."""

    UNDECIDED = "undecided"
    ADMITTED = "admitted"
    HELD = "held"
    REJECTED = "rejected"
    WITHDRAWN = "withdrawn"
    GONE = "gone"
    FAILED = "failed"


class Outcome(StrEnum):
    ADMIT = "admit"
    HOLD = "hold"
    REJECT = "reject"
    WITHDRAW = "withdraw"


class Reason(StrEnum):
    BLOCKED = "blocked"
    INJECTION = "injection"
    BIAS = "bias"
    CONTRADICTED = "contradicted"
    DRASTIC_CHANGE = "drastic_change"
    UNDOES_EDIT = "undoes_edit"
    REMOVED_BEFORE = "removed_before"
    UNASSESSED = "unassessed"
    UNTRUSTED = "untrusted"
    OPERATOR = "operator"


class Effect(StrEnum):
    """What a finding asks of the decision."""

    NOTE = "note"
    MASK = "mask"
    HOLD = "hold"
    REJECT = "reject"


class Verdict(StrEnum):
    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    DISPUTED = "disputed"
    UNVERIFIABLE = "unverifiable"


class Origin(StrEnum):
    RETRIEVED = "retrieved"
    INFERRED = "inferred"
    USER_PROVIDED = "user-provided"
    SUGGESTION = "suggestion"


class NoteKind(StrEnum):
    FACT = "fact"
    DECISION = "decision"
    PATTERN = "pattern"
    PROGRESS = "progress"
    NOTE = "note"


class Role(StrEnum):
    """Each role may do what the ones before it may."""

    READER = "reader"
    REVIEWER = "reviewer"
    ADMIN = "admin"


@dataclass(frozen=True)
class User:
    """`local` marks someone who can read the workspace's files, and so may operate on restricted sources too."""

    name: str
    role: Role
    local: bool = False
    service: bool = False


class Span(NamedTuple):
    """Code points `start` to `end` of a version's text."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True)
class Link:
    """The words from `start` to `end` lead to `url`. When it is served, `url` is resolved and `text` has the words."""

    start: int
    end: int
    url: str
    text: str = ""

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


BREADCRUMBS, MENU_LABEL, SITE_NAME = "breadcrumbs", "menu label", "site name"  # Metadata that the wiki files pages by.
OCR_PAGES = "OCR pages"  # The metadata that lists the pages whose text was recognised in a picture.


@dataclass(frozen=True)
class Content:
    """What extraction makes of a file or a reply, and what the stages scan.

    `text` is plain text in a light Markdown shape: `#` headings, `-` lists, `|` tables and fenced code.
    """

    title: str
    text: str
    hidden: tuple[str, ...] = ()
    metadata: Mapping[str, str] = field(default_factory=dict)
    authors: tuple[str, ...] = ()
    published_at: datetime | None = None
    page_starts: tuple[int, ...] = ()
    media_type: str = "text/plain"
    extractor: str = "typed/1"
    anchors: tuple[tuple[int, str], ...] = ()  # Where sections and entries start, with their ids in the original.
    links: tuple[Link, ...] = ()

    @property
    def content_hash(self) -> str:
        return sha256(self.text)

    @property
    def scan_hash(self) -> str:
        """Covers everything that the stages read, seen or not."""
        parts = [self.title, self.text, self.hidden, sorted(self.metadata.items()), self.authors]
        return sha256(json.dumps([*parts, *([*link.span, link.url] for link in self.links)]))


@dataclass(frozen=True)
class Finding:
    """Something a stage noticed. The span is empty for removed text; the message never quotes the document."""

    stage: Stage
    code: str
    start: int
    end: int
    message: str
    effect: Effect = Effect.NOTE

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


@dataclass(frozen=True)
class Bias:
    """Scores from 0 to 1, all null for text that the models cannot assess."""

    overall: float | None = None
    political: float | None = None
    emotional: float | None = None
    logical: float | None = None
    quality: float | None = None
    leaning: str | None = None
    leaning_confidence: float | None = None
    language: str | None = None


@dataclass(frozen=True)
class Evidence:
    document: str
    version: int
    source: str
    url: str
    start: int
    end: int
    quote: str
    stance: Literal["supports", "contradicts"]
    score: float
    dated: datetime | None = None
    section: str = ""  # The term or heading above the quote, which may be all that names its subject.

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


@dataclass(frozen=True)
class Claim:
    text: str
    start: int
    end: int
    verdict: Verdict
    confidence: float | None
    evidence: tuple[Evidence, ...] = ()


@dataclass(frozen=True)
class Assessment:
    """What stages 1 to 4 found."""

    findings: tuple[Finding, ...] = ()
    bias: Bias = Bias()
    claims: tuple[Claim, ...] = ()

    @property
    def masks(self) -> tuple[Span, ...]:
        return tuple(finding.span for finding in self.findings if finding.effect is Effect.MASK)

    @property
    def fact_check_confidence(self) -> float | None:
        known = [claim.confidence for claim in self.claims if claim.confidence is not None]
        return sum(known) / len(known) if known else None


@dataclass(frozen=True)
class Decision:
    outcome: Outcome
    reason: Reason | None = None
    warning: Reason | None = None


@dataclass(frozen=True)
class Document:
    """`last_decision` is the id of the last decision on `version`, by which the next one can name its state."""

    id: str
    source: str
    url: str
    title: str | None
    status: Status
    reason: Reason | None
    version: int | None
    served_version: int | None
    content_hash: str | None
    published_at: datetime | None
    last_error: str | None
    tier: Tier
    updated_at: datetime | None
    last_decision: str | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class Version:
    """One numbered occurrence of a document's text. `tier` is the tier that it is judged and served at."""

    id: int
    document_id: str
    source_id: str
    number: int
    url: str
    redirects: tuple[str, ...]
    content_hash: str
    scan_hash: str
    raw_hash: str | None
    tier: Tier
    status: Status
    reason: Reason | None
    fetched_at: datetime
    published_at: datetime | None
    edited_by: str | None


@dataclass(frozen=True)
class ServedText:
    """A version that the asker may read. `text` is masked already, and nothing may cite across `masks`."""

    document_id: str
    version_id: int
    version: int
    source_id: str
    url: str
    title: str
    tier: Tier
    content_hash: str
    updated_at: datetime
    text: str
    masks: tuple[Span, ...]
    page_starts: tuple[int, ...] = ()
    anchors: tuple[tuple[int, str], ...] = ()
    links: tuple[Link, ...] = ()
    superseded: tuple[str, str] | None = None  # If it says that it is: the words and the link that name its successor.
    contested: tuple[Span, ...] = ()  # What verified sources have come to contradict.
    permalink: str | None = None  # In a repository, the file at the commit that was read.

    def contests(self, span: Span) -> bool:
        return any(map(span.overlaps, self.contested))

    def hides(self, span: Span) -> bool:
        """Whether any of the span is masked, so that it may not be quoted."""
        return any(map(span.overlaps, self.masks))

    def cite(self, span: Span) -> "Citation":
        quote, page = span.of(self.text), bisect_right(self.page_starts, span.start) or None
        place = *span, quote, self.title, page, self.link_to(span)
        return Citation(self.document_id, self.version, self.url, *place, links=self.links_in(span))

    def links_in(self, span: Span) -> tuple[Link, ...]:
        return tuple(link for link in self.links if link.span.overlaps(span))

    def link_to(self, span: Span) -> str:
        """The address with the span's page, or the last anchor before it."""
        page = bisect_right(self.page_starts, span.start)
        anchor = f"page={page}" if page else next((id for at, id in reversed(self.anchors) if at <= span.start), "")
        url = self.permalink or self.url
        return f"{url}#{escape_url(anchor, safe='=:')}" if anchor and "#" not in url else url


@dataclass(frozen=True)
class Citation:
    document: str
    version: int
    url: str
    start: int
    end: int
    quote: str
    title: str
    page: int | None = None  # Where the quote begins, counted from 1, in a document that has pages.
    link: str = ""  # `url`, with the quote's section or page where it has one.
    section: str = ""  # The headings and terms above the quote.
    links: tuple[Link, ...] = ()  # Those in the quote.


@dataclass(frozen=True)
class Sentence:
    text: str
    origin: Origin
    confidence: float | None
    citations: tuple[Citation, ...] = ()


@dataclass(frozen=True)
class StageResult:
    """One stage's work on one version. `scores` holds numbers and codes, never text."""

    findings: tuple[Finding, ...] = ()
    scores: Mapping[str, Any] = field(default_factory=dict)
    claims: tuple[Claim, ...] = ()
