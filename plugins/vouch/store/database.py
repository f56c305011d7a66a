"""Connections, transactions and locks, which mean the same on either database."""

import re
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Table, exc, func, literal_column, make_url
from sqlalchemy.dialects import sqlite

from vouch.errors import StoreError, UsageError
from vouch.store.backend import WRITE_WAIT_S, Backend, store_is_busy
from vouch.store.migrations import migrate
from vouch.store.sqlite import Sqlite

_BOUND_VALUES = 5_000
T = TypeVar("T")
_ACT = "act"
_flushing = ContextVar("flushing", default=True)


class Store:
    def __init__(self, home: Path, url: str | None = None, *, migrated: bool = True) -> None:
        """Only a restore, which builds the tables itself, opens a store that is not `migrated`."""
        self._writing = threading.Lock()
        # Called when a transaction has committed in which `note_act` was.
        self.after_act: Callable[[], None] = lambda: None
        self._backend = _backend(home, url)
        self.engine = self._backend.engine
        # Closing folds the write-ahead log into the file, which must not be left to the garbage collector.
        weakref.finalize(self, self.engine.dispose)
        if migrated:
            migrate(self)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent snapshot."""
        with self._named_failures(), self._backend.reader() as db:
            yield db

    @contextmanager
    def write(self, wait_s: float = WRITE_WAIT_S) -> Iterator[Connection]:
        """One transaction, which takes the write lock at once so that it cannot lose it halfway."""
        # SQLite makes a waiting writer sleep for ever longer, while a lock wakes this process's next thread at once.
        if not self._writing.acquire(timeout=wait_s):
            raise store_is_busy()
        try:
            with self._named_failures(), self._backend.transaction(wait_s, _flushing.get()) as db:
                db.info.pop(_ACT, None)
                yield db
                acted = db.info.pop(_ACT, False)
        finally:
            self._writing.release()
        if acted:
            self.after_act()

    @contextmanager
    def unflushed(self) -> Iterator[None]:
        """For work that a power cut may undo: this thread's commits reach the disk with the next ordinary one."""
        token = _flushing.set(False)
        try:
            yield
        finally:
            _flushing.reset(token)

    @contextmanager
    def lock(self, name: str, wait_s: float | None = None) -> Iterator[None]:
        """Wait until no other machine, process or thread holds `name`. The lock dies with its process."""
        with self._named_failures(), self._backend.lock(name, wait_s):
            yield

    def is_locked(self, name: str) -> bool:
        """By another machine, process or thread. A store that cannot tell counts as locked."""
        try:
            with self.lock(name, wait_s=0):
                return False
        except StoreError:
            return True

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _named_failures(self) -> Iterator[None]:
        try:
            yield
        except exc.DBAPIError as error:
            if failure := self._backend.explained(error):
                raise failure from error
            raise


def note_act(db: Connection) -> None:
    """Say that this transaction may change what the ledger beside the backups should hold."""
    db.info[_ACT] = True


def upsert(db: Connection, table: Table, rows: Sequence[dict[str, Any]], *, replace: bool = True) -> None:
    """Insert rows; where the primary key exists, overwrite the given columns or, without `replace`, keep the row."""
    if rows:
        db.execute(_upserting(db.dialect.name, table, tuple(rows[0]) if replace else ()), rows)


@cache
def _upserting(dialect: str, table: Table, overwritten: tuple[str, ...]) -> Any:
    """Building a statement takes longer than running it."""
    statement: Any
    keys: list[Any] = list(table.primary_key)
    if dialect == "sqlite":
        statement = sqlite.insert(table)
    else:
        from sqlalchemy.dialects import postgresql

        statement = postgresql.insert(table)
        keys = [func.hashtextextended(key, literal_column("0")) if key.info.get("hashed") else key for key in keys]
    changes = {name: statement.excluded[name] for name in overwritten if not table.c[name].primary_key}
    if changes:
        return statement.on_conflict_do_update(index_elements=keys, set_=changes)
    return statement.on_conflict_do_nothing(index_elements=keys)


def chunks(values: Sequence[T], size: int = _BOUND_VALUES) -> Iterator[Sequence[T]]:
    """Slices small enough for one `IN (...)`."""
    return (values[start : start + size] for start in range(0, len(values), size))


def _backend(home: Path, given: str | None) -> Backend:
    try:
        url = make_url(given) if given else URL.create("sqlite", database=str(home / "vouch.db"))
    except (exc.ArgumentError, ValueError):
        url = None
    if url and url.drivername == "sqlite":
        return Sqlite(url, home / "locks")
    # An `@` in a password would make the rest of it look like the host, which errors name.
    if not url or url.get_backend_name() not in ("postgresql", "postgres") or re.search("//[^:]*:.*@.*@", given or ""):
        raise UsageError(
            "`database_url` cannot be used. Write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE,"
            " with any punctuation in the password percent-encoded."
        )
    try:
        from vouch.store.postgres.connections import Postgres
    except ImportError:
        raise UsageError(
            "`database_url` needs PostgreSQL's driver. In Vouch's environment, run `pip install 'psycopg[binary]'`."
        ) from None
    return Postgres(url)
