"""Log the questions that nothing answers, and count them. Their words are never stored."""

import threading
from collections import deque
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from vouch.answer.resolving import Resolution
from vouch.records import User, sha256
from vouch.store import Store
from vouch.store.search import usage
from vouch.workspace import Workspace

_LOCATED_KEPT = 256

_located: WeakKeyDictionary[Store, deque[str]] = WeakKeyDictionary()
_turn = threading.Lock()


def gaps_in(ws: Workspace, user: User | None, parts: Sequence[Resolution], *, locating: bool) -> list[usage.Gap]:
    unknown = [part for part in parts if part.status == "unknown" and part.lookups]
    return [_gap(ws, user, part) for part in unknown if _is_new(ws, user, part.question, locating)]


def count_gaps(ws: Workspace, user: User) -> dict[str | None, int]:
    """The user's own by topic, the most first. The local operator gets everyone's together, which names nobody."""
    with ws.store.read() as db:
        counts = usage.gaps_by_topic(db, asker=None if user.local else user)
    return dict(sorted(counts.items(), key=lambda each: (-each[1], each[0] or "")))


def _is_new(ws: Workspace, user: User | None, question: str, locating: bool) -> bool:
    """An assistant locates and then asks, which is one gap. The process remembers a hash to tell."""
    mark = sha256(f"{user.name if user else ''}\n{question}")
    with _turn:
        located = _located.setdefault(ws.store, deque(maxlen=_LOCATED_KEPT))
        was_located = mark in located
        if locating and not was_located:
            located.append(mark)
        elif was_located and not locating:
            located.remove(mark)
    return not was_located


def _gap(ws: Workspace, user: User | None, part: Resolution) -> usage.Gap:
    nearest = next(iter(part.lookups[0].passages), None)
    with ws.store.read() as db:
        topic_id = usage.topic_of(db, nearest.match.served.document_id) if nearest else None
    return usage.Gap(ws.now(), user.name if user else None, topic_id)
