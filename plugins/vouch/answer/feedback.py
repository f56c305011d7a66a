"""What users tell Vouch: which documents they open, and which answers were wrong."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from vouch.access.served import served_document
from vouch.catalogue.sync import sync
from vouch.errors import UsageError
from vouch.records import User
from vouch.search.usage import note, reads
from vouch.store.search import usage
from vouch.workspace import Workspace

MAX_REMARK_CHARS = 1_000
MAX_FLAGGED_DOCUMENTS = 50


@dataclass(frozen=True)
class FlaggedSource:
    id: str
    flag_count: int


@dataclass(frozen=True)
class Flags:
    """`flagged` holds the ids of the documents that were flagged just now."""

    flagged: tuple[str, ...]
    sources: tuple[FlaggedSource, ...]


def flag(ws: Workspace, user: User, references: Sequence[str], remark: str | None = None) -> Flags:
    """Say that an answer which cited these documents, by id or URL, was wrong. Repeating it adds nothing."""
    references = list(dict.fromkeys(map(_storable, references)))
    remark = _storable(remark or "").strip() or None
    if not 0 < len(references) <= MAX_FLAGGED_DOCUMENTS:
        raise UsageError(f"Name from 1 to {MAX_FLAGGED_DOCUMENTS} documents that the wrong answer cited.")
    if remark and len(remark) > MAX_REMARK_CHARS:
        raise UsageError(f"The reason has {len(remark):,} characters. Shorten it to at most {MAX_REMARK_CHARS:,}.")
    sync(ws, strict=False)
    with ws.store.write() as db:
        raised = {
            document.id: usage.Flag(served.version_id, user.name, document.id, document.source, ws.now(), remark)
            for document, served in (served_document(db, user, reference) for reference in references)
        }
        usage.save_flags(db, list(raised.values()))
    return Flags(tuple(raised), count_flags(ws, user))


def count_flags(ws: Workspace, user: User) -> tuple[FlaggedSource, ...]:
    """The flagged sources that the user may read, the most flagged first."""
    sync(ws, strict=False)
    with ws.store.read() as db:
        counts = usage.flags_by_source(db, reader=None if user.local else user)
    return tuple(FlaggedSource(*each) for each in counts.items())


def note_read(ws: Workspace, user: User | None, version_ids: Iterable[int], door: str) -> None:
    """Record that a door opened these versions for the user. Searches and answers record their own."""
    note(ws, reads(ws, user, version_ids, door, "opened"))


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode().replace("\0", "")
