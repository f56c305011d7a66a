"""Keep records of use without getting in a reader's way."""

import logging
import threading
from collections import deque
from collections.abc import Iterable, Sequence
from weakref import WeakKeyDictionary

from vouch.errors import StoreError
from vouch.records import User
from vouch.store import Store
from vouch.store.search import usage
from vouch.workspace import Workspace

_WAIT_S = 0.1
_MAX_WAITING_EVENTS = 10_000

log = logging.getLogger(__name__)
_waiting: WeakKeyDictionary[Store, deque[usage.Event]] = WeakKeyDictionary()
_turn = threading.Lock()


def reads(
    ws: Workspace, user: User | None, version_ids: Iterable[int], door: str, manner: usage.Manner
) -> list[usage.Read]:
    return [usage.Read(ws.now(), user.name if user else None, id, door, manner) for id in dict.fromkeys(version_ids)]


def note(ws: Workspace, events: Sequence[usage.Event]) -> None:
    """Never fails or stalls a read: what cannot be written now waits in memory, and goes in with the next."""
    with _turn:
        waiting = _waiting.setdefault(ws.store, deque(maxlen=_MAX_WAITING_EVENTS))
        batch = [*waiting, *events]
        waiting.clear()
    if not batch:
        return
    try:
        with ws.store.unflushed(), ws.store.write(wait_s=_WAIT_S) as db:
            usage.record(db, batch)
    except StoreError:
        log.info("The store is busy or read-only, so %d records of use wait.", len(batch))
        with _turn:
            waiting.extend(batch)
