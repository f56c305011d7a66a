"""Advisory locks, which hold across machines and end with their connection."""

import math
import os
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from psycopg.errors import LockNotAvailable
from sqlalchemy import Connection, Engine, exc, text

from vouch.errors import StoreError
from vouch.store.backend import lock_is_taken, store_is_busy

# The first half of each key keeps Vouch's locks apart from those of other programs in the database.
_WRITING, _NAMED = 0x566F7501, 0x566F7502
_HOLDERS = text(
    f"SELECT objid::bigint, pid FROM pg_locks WHERE locktype = 'advisory' AND classid = {_NAMED} AND granted"
)


class _Claim(NamedTuple):
    place: str
    name: str
    thread: int


# Of the whole process, as two stores of one database must not wait for each other in one thread.
_held: dict[_Claim, tuple[int, int]] = {}


def take_turn_to_write(db: Connection, wait_s: float) -> None:
    if not _waited(db, f"pg_advisory_xact_lock({_WRITING}, 0)", wait_s):
        raise store_is_busy()


@contextmanager
def hold(engine: Engine, place: str, name: str, wait_s: float | None) -> Iterator[None]:
    """On a connection of its own. A thread may take again what it holds."""
    claim = _Claim(place, name, threading.get_ident())
    if claim in _held:
        yield
        return
    with engine.connect() as db:
        session: Any = db.connection.driver_connection
        try:
            if not _waited(db, f"pg_advisory_lock({_NAMED}, {_key(name)})", wait_s):
                raise lock_is_taken(name)
            db.commit()
        except BaseException:
            db.invalidate()  # The lock may have been granted just as the wait ended.
            raise
        _held[claim] = session.info.backend_pid, session.fileno()
        try:
            yield
        finally:
            was_kept = _held.pop(claim, None) is None or _released(db, name)
        if not was_kept:
            raise _lost(name)


def confirm_held(db: Connection, place: str) -> None:
    """Call before a commit. Any thread may be working for a lock's holder, so all of the process's locks count."""
    if claims := {claim: session for claim, session in _held.copy().items() if claim.place == place}:
        holders = {tuple(row) for row in db.execute(_HOLDERS)}
        for claim, session in claims.items():
            if (_key(claim.name), session[0]) not in holders and _held.get(claim) is session:
                raise _lost(claim.name)


def _waited(db: Connection, call: str, wait_s: float | None) -> bool:
    limit_ms = 0 if wait_s is None else max(1, math.ceil(wait_s * 1000))
    limiting = f"SET LOCAL lock_timeout = {limit_ms}; SET LOCAL statement_timeout = 0"
    try:
        db.exec_driver_sql(f"{limiting}; SELECT {call}; RESET lock_timeout; RESET statement_timeout")
    except exc.OperationalError as error:
        if isinstance(error.orig, LockNotAvailable):
            return False
        raise
    return True


def _released(db: Connection, name: str) -> bool:
    try:
        return bool(db.exec_driver_sql(f"SELECT pg_advisory_unlock({_NAMED}, {_key(name)})").scalar())
    except exc.DBAPIError:
        db.invalidate()
        return False


def _key(name: str) -> int:
    return zlib.crc32(name.encode()) >> 1


def _lost(name: str) -> StoreError:
    return StoreError(f"The connection that held the {name} lock was lost, so the work stopped. Run it again.")


def _leave_locks_to_parent() -> None:
    """A child that kept the sockets open would keep the locks of a dead parent."""
    for _, socket in _held.values():
        os.close(socket)
    _held.clear()


os.register_at_fork(after_in_child=_leave_locks_to_parent)
