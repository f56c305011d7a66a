"""What users tell Vouch: which documents they open, and which answers were wrong."""

from collections.abc import Iterable, Sequence

from vouch.catalogue.sync import sync
from vouch.errors import NotFoundError, UsageError
from vouch.records import User
from vouch.search.recording import note, reads
from vouch.store import use
from vouch.workspace import Workspace

MAX_REMARK_CHARS = 1_000
MAX_FLAGGED_DOCUMENTS = 50


def flag(ws: Workspace, user: User, document_ids: Sequence[str], remark: str | None = None) -> list[use.Flag]:
    """Say that an answer which cited these documents, by id or URL, was wrong. Repeating it adds nothing."""
    document_ids = list(dict.fromkeys(map(_storable, document_ids)))
    remark = _storable(remark or "").strip() or None
    if not 0 < len(document_ids) <= MAX_FLAGGED_DOCUMENTS:
        raise UsageError(f"Name from 1 to {MAX_FLAGGED_DOCUMENTS} documents that the wrong answer cited.")
    if remark and len(remark) > MAX_REMARK_CHARS:
        raise UsageError(f"The remark has {len(remark):,} characters. Shorten it to at most {MAX_REMARK_CHARS:,}.")
    sync(ws, strict=False)
    with ws.store.write() as db:
        found = use.in_service(db, document_ids, user)
        if missing := [id for id in document_ids if id not in found]:
            raise NotFoundError(f"No document {missing[0][:80]!r} is served. Give one that the answer cited.")
        places = dict.fromkeys(found[id] for id in document_ids)
        raised = [use.Flag(version_id, user.name, id, source, ws.now(), remark) for version_id, id, source in places]
        use.save_flags(db, raised)
    return raised


def note_read(ws: Workspace, user: User | None, version_ids: Iterable[int], door: str) -> None:
    """Record that a door opened these versions for the user. Searches and answers record their own."""
    note(ws, reads(ws, user, version_ids, door, "opened"))


def flags_by_source(ws: Workspace, user: User) -> dict[str, int]:
    """The number of flags on each source that the user may read, the most flagged first."""
    sync(ws, strict=False)
    with ws.store.read() as db:
        return use.flags_by_source(db, reader=None if user.local else user)


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode().replace("\0", "")
