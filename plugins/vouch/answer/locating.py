"""Say whether the store holds an answer, before any is given."""

from dataclasses import dataclass
from typing import Literal

from vouch.answer.closest import closest_passages
from vouch.answer.gaps import gaps_in
from vouch.answer.inquiry import Inquiry
from vouch.answer.resolving import Resolution, resolve
from vouch.catalogue.entries import Kind
from vouch.errors import UsageError
from vouch.records import NoteKind, Origin, User
from vouch.search.hits import Hit
from vouch.search.usage import note, reads
from vouch.store.search.searchable import Filters
from vouch.workspace import Workspace

Locality = Literal["retrieved", "inferred", "generated"]
_WEAKEST_FIRST: tuple[Locality, ...] = ("generated", "inferred", "retrieved")


@dataclass(frozen=True)
class Part:
    """`documents` hold its answer. `options` are the clearer questions to choose from, if it is ambiguous.

    `passages` are up to three close ones, beside those that answer it.
    """

    question: str
    locality: Locality
    confidence: float | None
    documents: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    passages: tuple[Hit, ...] = ()


@dataclass(frozen=True)
class Location:
    locality: Locality
    confidence: float | None
    parts: tuple[Part, ...]


def locate(
    ws: Workspace, question: str, user: User | None = None, kind: str | None = None, *, door: str = "cli"
) -> Location:
    """The whole is as weak as its weakest part. It calls no language model, and records gaps and the passages shown."""
    inquiry = Inquiry(ws, user, Filters(kinds=(_checked(kind),) if kind else ()))
    resolved = resolve(inquiry, question)
    # What one kind of source lacks, another may hold.
    if not kind:
        note(ws, gaps_in(ws, user, resolved, locating=True))
    parts = tuple(map(_part, resolved))
    note(ws, reads(ws, user, inquiry.version_ids(hit for part in parts for hit in part.passages), door, "listed"))
    localities = {part.locality for part in parts}
    locality = min(localities, key=_WEAKEST_FIRST.index, default=_WEAKEST_FIRST[0])
    if locality == "generated":
        return Location("generated", None, parts)
    return Location(locality, min(part.confidence or 0 for part in parts), parts)


def _part(resolution: Resolution) -> Part:
    passages = closest_passages([resolution], resolution.sentences)
    if resolution.status != "answered":
        return Part(resolution.question, "generated", None, options=resolution.options, passages=passages)
    first = resolution.sentences[0]
    documents = dict.fromkeys(cited.document for sentence in resolution.sentences for cited in sentence.citations)
    locality: Locality = "inferred" if first.origin is Origin.INFERRED else "retrieved"
    return Part(resolution.question, locality, first.confidence, tuple(documents), passages=passages)


def _checked(kind: str) -> str:
    kinds = [*NoteKind, *Kind]
    if kind.lower() not in kinds:
        raise UsageError(f"{kind[:40]!r} is not a kind of note or source. Use one of {', '.join(kinds)}.")
    return kind.lower()
