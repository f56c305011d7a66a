"""Articles and their revisions, which hold spans, and no sentences but a language model's."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, Row, Select, Table, delete, func, insert, select, update

from vouch.records import Span, Verdict
from vouch.store.access.serving import visible_version_ids
from vouch.store.database import chunks, upsert
from vouch.store.tables.claims import claims, evidence
from vouch.store.tables.wiki import (
    article_citations,
    article_conflicts,
    article_inputs,
    article_prose,
    article_revisions,
    article_sections,
    articles,
)
from vouch.store.wiki.topics import Name, as_name, name_columns

Kind = Literal["topic", "entity"]
Role = Literal["lead", "ideas", "pages", "tasks", "reference", "settings", "team", "changes", "relations"]
# The sections that are prose.
PROSE: tuple[Role | None, ...] = ("lead", "ideas", "pages")
_LABEL = -1


class Place(NamedTuple):
    version_id: int
    start: int
    end: int

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


class Quotation(NamedTuple):
    """Pieces of one text that are shown together, and the heading that they stand under there."""

    places: tuple[Place, ...]
    label: Place | None = None


class Disagreement(NamedTuple):
    claim: Place
    against: Place
    verdict: Verdict


class Worded(NamedTuple):
    """A language model's sentence, to be shown in place of a paragraph, and the quotations that support it."""

    paragraph: int
    places: tuple[Place, ...]
    text: str
    confidence: float

    def rests_on(self, paragraph: Sequence[Place]) -> bool:
        return any(
            own.version_id == place.version_id and own.span.overlaps(place.span)
            for own in self.places
            for place in paragraph
        )


@dataclass(frozen=True)
class DraftSection:
    """It is titled by the article that it sums up, or by its `role`. One with neither has a `name`."""

    name: Name | None
    paragraphs: tuple[Quotation, ...]
    main_article_id: str | None = None
    prose: tuple[Worded, ...] = ()
    role: Role | None = None


@dataclass(frozen=True)
class Draft:
    """An article as it is stored. The first section is the lead; `inputs` are the versions that it was chosen from."""

    sections: tuple[DraftSection, ...]
    inputs: tuple[int, ...]
    disagreements: tuple[Disagreement, ...] = ()
    facts_hashes: Mapping[int, str] = field(default_factory=dict)
    language_model: str | None = None
    wording_failure: str | None = None


@dataclass(frozen=True)
class Revision:
    id: int
    article_id: str
    kind: Kind
    number: int
    name: Name | None
    input_hash: str
    compiled_at: datetime
    written_hash: str | None
    language_model: str | None
    wording_failure: str | None


def in_service(db: Connection) -> dict[str, Revision]:
    """By article, oldest article first."""
    query = _select_revisions().where(articles.c.revision_id == article_revisions.c.id)
    rows = db.execute(query.order_by(func.length(articles.c.id), articles.c.id))
    return {row.article_id: _revision(row) for row in rows}


def revisions_of(db: Connection, article_id: str) -> list[Revision]:
    """Oldest first."""
    query = _select_revisions().where(articles.c.id == article_id).order_by(article_revisions.c.number)
    return [_revision(row) for row in db.execute(query)]


def _select_revisions() -> Select[Any]:
    query = select(article_revisions, articles.c.kind, articles.c.written_hash)
    return query.join(articles, articles.c.id == article_revisions.c.article_id)


def _revision(row: Row[Any]) -> Revision:
    name = as_name(row.title, row.name_document_id)
    compiled = row.input_hash, row.compiled_at, row.written_hash, row.language_model, row.wording_failure
    return Revision(row.id, row.article_id, row.kind, row.number, name, *compiled)


def add_revision(
    db: Connection, article_id: str, kind: Kind, name: Name | None, input_hash: str, draft: Draft, at: datetime
) -> None:
    """Put a new revision in service; the earlier ones stay."""
    upsert(db, articles, [{"id": article_id, "kind": kind}], replace=False)
    last = db.scalar(select(func.max(article_revisions.c.number)).where(article_revisions.c.article_id == article_id))
    row = {"article_id": article_id, "number": (last or 0) + 1, "input_hash": input_hash, "compiled_at": at}
    row |= {"language_model": draft.language_model, "wording_failure": draft.wording_failure}
    revision_id = db.scalar(
        insert(article_revisions).returning(article_revisions.c.id), {**row, **name_columns("title", name)}
    )
    parts: dict[Table, list[dict[str, Any]]] = {
        article_inputs: [{"version_id": key, "facts_hash": draft.facts_hashes.get(key)} for key in draft.inputs],
        article_prose: [
            {"section": number, **worded._asdict()}
            for number, section in enumerate(draft.sections)
            for worded in section.prose
        ],
        article_sections: [
            {"section": number, "main_article_id": section.main_article_id, "role": section.role}
            | name_columns("title", section.name)
            for number, section in enumerate(draft.sections)
        ],
        article_citations: [
            {"section": number, "paragraph": paragraph, "sentence": sentence, **place._asdict()}
            for number, section in enumerate(draft.sections)
            for paragraph, (places, label) in enumerate(section.paragraphs)
            for sentence, place in enumerate((label, *places), _LABEL)
            if place
        ],
        article_conflicts: [
            {"verdict": verdict, **claim._asdict(), **{f"against_{k}": v for k, v in against._asdict().items()}}
            for claim, against, verdict in draft.disagreements
        ],
    }
    for table, rows in parts.items():
        if rows:
            db.execute(insert(table), [part | {"revision_id": revision_id} for part in rows])
    db.execute(update(articles).where(articles.c.id == article_id).values(revision_id=revision_id))


def retire(db: Connection, article_ids: Sequence[str]) -> None:
    for ids in chunks(article_ids):
        db.execute(update(articles).where(articles.c.id.in_(ids)).values(revision_id=None, written_hash=None))


def erase_prose(db: Connection, version_ids: Sequence[int]) -> None:
    """Delete what a language model wrote for any revision, past or present, that quotes one of the versions."""
    for ids in chunks(version_ids):
        quoting = select(article_citations.c.revision_id).where(article_citations.c.version_id.in_(ids))
        db.execute(delete(article_prose).where(article_prose.c.revision_id.in_(quoting)))


def mark_written(db: Connection, written_hashes: Mapping[str, str]) -> None:
    for article_id, written_hash in written_hashes.items():
        db.execute(update(articles).where(articles.c.id == article_id).values(written_hash=written_hash))


def draft_of(db: Connection, revision_id: int) -> Draft:
    """The revision as it was compiled, including whatever has left service since. `Revision` has how it was worded."""
    cited = select(article_citations).where(article_citations.c.revision_id == revision_id)
    rows = db.execute(cited.order_by(*article_citations.c["section", "paragraph", "sentence"]))
    paragraphs = defaultdict(list)
    for (section, _), group in groupby(rows, lambda row: (row.section, row.paragraph)):
        places = {row.sentence: Place(row.version_id, row.start, row.end) for row in group}
        label = places.pop(_LABEL, None)
        paragraphs[section].append(Quotation(tuple(places.values()), label))
    prose = defaultdict(list)
    worded = select(article_prose).where(article_prose.c.revision_id == revision_id)
    for row in db.execute(worded.order_by(article_prose.c.id)):
        prose[row.section].append(Worded(row.paragraph, tuple(Place(*p) for p in row.places), row.text, row.confidence))
    sections = select(article_sections).where(article_sections.c.revision_id == revision_id)
    inputs = select(article_inputs.c.version_id).where(article_inputs.c.revision_id == revision_id)
    conflicts = select(article_conflicts).where(article_conflicts.c.revision_id == revision_id)
    return Draft(
        tuple(
            DraftSection(
                as_name(row.title, row.name_document_id),
                tuple(paragraphs[row.section]),
                row.main_article_id,
                tuple(prose[row.section]),
                row.role,
            )
            for row in db.execute(sections.order_by(article_sections.c.section))
        ),
        tuple(db.scalars(inputs.order_by(article_inputs.c.version_id))),
        tuple(
            Disagreement(
                Place(row.version_id, row.start, row.end),
                Place(row.against_version_id, row.against_start, row.against_end),
                Verdict(row.verdict),
            )
            for row in db.execute(conflicts.order_by(article_conflicts.c.id))
        ),
    )


def cited_paragraphs(db: Connection) -> dict[str, list[list[Place]]]:
    """What each article in service cites, in reading order."""
    query = select(articles.c.id, *article_citations.c["section", "paragraph", "version_id", "start", "end"])
    query = query.join(articles, articles.c.revision_id == article_citations.c.revision_id)
    rows = db.execute(query.where(article_citations.c.sentence != _LABEL).order_by(article_citations.c.id))
    found = defaultdict(list)
    for (article_id, *_), paragraph in groupby(rows, lambda row: row[:3]):
        found[article_id].append([Place(*row[3:]) for row in paragraph])
    return dict(found)


def disagreements(db: Connection) -> list[Disagreement]:
    """Claims and the evidence against them, where both sides are served to everyone."""
    query = (
        select(*claims.c["version_id", "start", "end"], *evidence.c["version_id", "start", "end"], claims.c.verdict)
        .join_from(evidence, claims)
        .where(evidence.c.stance == "contradicts", claims.c.verdict.in_([Verdict.DISPUTED, Verdict.CONTRADICTED]))
    )
    found = {Disagreement(Place(*row[:3]), Place(*row[3:6]), Verdict(row[6])) for row in db.execute(query)}
    common = set(visible_version_ids(db, None)) if found else set()
    return sorted(each for each in found if {each.claim.version_id, each.against.version_id} <= common)
