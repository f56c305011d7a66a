"""What use leaves behind: reads, questions, gaps, and flags on wrong answers."""

import logging
import threading
from collections import deque
from collections.abc import Iterable, Sequence
from weakref import WeakKeyDictionary

from vouch.catalogue.sync import sync
from vouch.errors import NotFoundError, StoreError, UsageError
from vouch.records import User
from vouch.store import Store, use
from vouch.workspace import Workspace

MAX_REMARK_CHARS = 1_000
MAX_FLAGGED_DOCUMENTS = 50
_WAIT_S = 0.1
_MAX_WAITING_EVENTS = 10_000

log = logging.getLogger(__name__)
_waiting: WeakKeyDictionary[Store, deque[use.Event]] = WeakKeyDictionary()
_turn = threading.Lock()


def flag(ws: Workspace, user: User, document_ids: Sequence[str], remark: str | None = None) -> list[use.Flag]:
    """Say that an answer which cited these documents was wrong. A user's flag on a version counts once."""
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
        raised = [use.Flag(found[id][0], user.name, id, found[id][1], ws.now(), remark) for id in document_ids]
        use.save_flags(db, raised)
    return raised


def note_read(ws: Workspace, user: User | None, version_ids: Iterable[int], door: str) -> None:
    note(ws, [use.Read(ws.now(), user and user.name, id, door) for id in dict.fromkeys(version_ids)])


def note(ws: Workspace, events: Sequence[use.Event]) -> None:
    """Never fails or stalls a read: what cannot be written now waits in memory, and goes in with the next."""
    with _turn:
        waiting = _waiting.setdefault(ws.store, deque(maxlen=_MAX_WAITING_EVENTS))
        batch = [*waiting, *events]
        waiting.clear()
    if not batch:
        return
    try:
        with ws.store.write(wait_s=_WAIT_S) as db:
            use.record(db, batch)
    except StoreError:
        log.info("The store is busy or read-only, so %d records of use wait.", len(batch))
        with _turn:
            waiting.extend(batch)


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode().replace("\0", "")
