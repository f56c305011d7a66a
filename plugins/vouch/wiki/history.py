"""An article's revisions, what caused each, and how two differ. Text that has left service is never shown."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from difflib import SequenceMatcher
from typing import Literal

from vouch.catalogue.sync import sync
from vouch.errors import NotFoundError
from vouch.store import Connection
from vouch.store.access import serving
from vouch.store.wiki import article_history, articles
from vouch.store.wiki.article_history import Input
from vouch.store.wiki.articles import Revision
from vouch.text.blocks import unwrap
from vouch.wiki.shelf import Shelf
from vouch.workspace import Workspace

DocumentChange = Literal["added", "edited", "removed", "reassessed"]
Change = DocumentChange | Literal["renamed", "reworded", "recompiled"]

_OF_A_DOCUMENT: dict[Change, str] = {
    "added": "joined the article's documents",
    "edited": "was edited",
    "removed": "left the article's documents",
    "reassessed": "has a new title, tier, mask or disagreement",
}
_OF_THE_ARTICLE: dict[Change, str] = {
    "renamed": "The article was renamed.",
    "reworded": "The language model was changed, or answered after a failure.",
    "recompiled": "The compiler, the embedding model or the topics around it changed.",
}


@dataclass(frozen=True)
class Cause:
    """A document out of service has no `document` or `title`, and no `source` either if that is restricted."""

    change: Change
    source: str | None = None
    document: str | None = None
    title: str | None = None

    @property
    def account(self) -> str:
        if self.change in _OF_THE_ARTICLE:
            return _OF_THE_ARTICLE[self.change]
        subject = f"“{self.title}”" if self.document else "A document that is out of service"
        source = f" ({self.source})" if self.source else ""
        return f"{subject}{source} {_OF_A_DOCUMENT[self.change]}."


@dataclass(frozen=True)
class PastRevision:
    """`causes` tell it from the revision before, so the first has none."""

    revision: int
    compiled_at: datetime
    input_hash: str
    causes: tuple[Cause, ...]


@dataclass(frozen=True)
class Line:
    change: Literal["kept", "added", "removed"]
    section: str
    text: str
    document: str
    version: int
    source: str


@dataclass(frozen=True)
class Comparison:
    """`withheld` counts the quotations, in either revision, that are not shown because they have left service."""

    id: str
    earlier: int
    later: int
    causes: tuple[Cause, ...]
    lines: tuple[Line, ...]
    withheld: int


def list_revisions(ws: Workspace, article_id: str, limit: int | None = None) -> list[PastRevision]:
    """Newest first."""
    sync(ws, strict=False)
    with ws.store.read() as db:
        revisions = _revisions(db, Shelf(db), article_id)[::-1]
        pairs = list(zip(revisions, [*revisions[1:], None], strict=True))[:limit]
        return [
            PastRevision(each.number, each.compiled_at, each.input_hash, _causes(db, before, each) if before else ())
            for each, before in pairs
        ]


def latest_causes(ws: Workspace, article_ids: Sequence[str]) -> dict[str, tuple[Cause, ...]]:
    """Why each article last changed. One that never has is left out."""
    sync(ws, strict=False)
    with ws.store.read() as db:
        shown = Shelf(db).summaries
        last = {key: articles.revisions_of(db, key)[-2:] for key in article_ids if key in shown}
        return {key: _causes(db, pair[0], pair[1]) for key, pair in last.items() if pair[1:]}


def compare(ws: Workspace, article_id: str, earlier: int | None = None, later: int | None = None) -> Comparison:
    """By default, the latest revision with the one before it."""
    sync(ws, strict=False)
    with ws.store.read() as db:
        shelf = Shelf(db)
        revisions = {each.number: each for each in _revisions(db, shelf, article_id)}
        later = max(revisions) if later is None else later
        earlier = max(1, later - 1) if earlier is None else earlier
        if not {earlier, later} <= revisions.keys():
            raise NotFoundError(f"That article has revisions 1 to {max(revisions)}. `vouch wiki history` lists them.")
        earlier, later = sorted((earlier, later))
        (old, old_withheld), (new, new_withheld) = (_lines(db, shelf, revisions[at]) for at in (earlier, later))
        causes = _causes(db, revisions[earlier], revisions[later]) if earlier != later else ()
    return Comparison(article_id, earlier, later, causes, tuple(_merged(old, new)), len(old_withheld | new_withheld))


def _revisions(db: Connection, shelf: Shelf, article_id: str) -> list[Revision]:
    return articles.revisions_of(db, shelf.summary(article_id).id)


def _causes(db: Connection, earlier: Revision, later: Revision) -> tuple[Cause, ...]:
    before, after = article_history.inputs_of(db, earlier.id), article_history.inputs_of(db, later.id)
    changed = list(_changed_inputs(before, after))
    texts = serving.served_texts(db, [each.served_id for _, each in changed if each.served_id], None)
    causes = []
    for change, each in changed:
        if served := texts.get(each.served_id or 0):
            causes.append(Cause(change, served.source_id, served.document_id, unwrap(served.title) or served.url))
        else:
            causes.append(Cause(change, each.open_source_id))
    if earlier.name and later.name and earlier.name.text != later.name.text:
        causes.append(Cause("renamed"))
    if earlier.language_model != later.language_model or (earlier.wording_failure and not later.wording_failure):
        causes.append(Cause("reworded"))
    return tuple(causes) or (Cause("recompiled"),)


def _changed_inputs(before: Mapping[str, Input], after: Mapping[str, Input]) -> Iterator[tuple[DocumentChange, Input]]:
    for key, each in after.items():
        if key not in before:
            yield "added", each
        elif before[key].version_id != each.version_id:
            yield "edited", each
        elif before[key].facts_hash != each.facts_hash:
            yield "reassessed", each
    yield from (("removed", each) for key, each in before.items() if key not in after)


def _lines(db: Connection, shelf: Shelf, revision: Revision) -> tuple[list[Line], set[articles.Place]]:
    draft = articles.draft_of(db, revision.id)
    places = {place for section in draft.sections for paragraph in section.paragraphs for place in paragraph.places}
    texts = serving.once_served_texts(db, sorted({place.version_id for place in places}))
    sources = {served.document_id: served.source_id for served in texts.values()}
    lines = [
        Line("kept", section.title, sentence.text, cited.document, cited.version, sources[cited.document])
        for section in shelf.sections(draft, texts, "")
        for sentence in section.sentences
        for cited in sentence.citations[:1]
    ]
    return lines, {
        place for place in places if place.version_id not in texts or texts[place.version_id].hides(place.span)
    }


def _merged(old: Sequence[Line], new: Sequence[Line]) -> Iterator[Line]:
    """The later revision in its order, with what it lost where that stood. A sentence that only moved is kept."""
    old_texts, new_texts = [line.text for line in old], [line.text for line in new]
    for _, start, end, new_start, new_end in SequenceMatcher(None, old_texts, new_texts, autojunk=False).get_opcodes():
        yield from (replace(line, change="removed") for line in old[start:end] if line.text not in new_texts)
        yield from (
            line if line.text in old_texts else replace(line, change="added") for line in new[new_start:new_end]
        )
