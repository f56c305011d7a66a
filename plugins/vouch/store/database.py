"""Connections, transactions and locks."""

import sqlite3
import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, exc
from sqlalchemy.dialects import sqlite

from vouch.errors import StoreError, UsageError
from vouch.store.migrations import migrate

_BUSY_TIMEOUT_S = 120
# Each new connection reads the whole schema, so enough are kept for a fetch's threads.
_KEPT_CONNECTIONS = 24
_BOUND_VALUES = 5_000
T = TypeVar("T")


class Store:
    def __init__(self, home: Path, url: str | None = None, *, migrated: bool = True) -> None:
        """Only a restore, which builds the tables itself, opens a store that is not `migrated`."""
        self._locks = home / "locks"
        self._writing = threading.Lock()
        try:
            self.engine = _create_engine(url or URL.create("sqlite", database=str(home / "vouch.db")))
        except (exc.ArgumentError, ImportError) as error:
            raise UsageError(f"`database_url` cannot be used: {error}") from None
        # Closing folds the write-ahead log into the file, which must not be left to the garbage collector.
        weakref.finalize(self, self.engine.dispose)
        if migrated:
            migrate(self)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent snapshot."""
        with _named_failures(), self.engine.connect() as db:
            yield db

    @contextmanager
    def write(self, wait_s: float = _BUSY_TIMEOUT_S) -> Iterator[Connection]:
        """One transaction, which takes the write lock at once so that it cannot lose it halfway."""
        # SQLite makes a waiting writer sleep for ever longer, while a lock wakes this process's next thread at once.
        if not self._writing.acquire(timeout=wait_s):
            raise StoreError("The store is busy with another write. Try again.")
        try:
            options: dict[str, Any] = {"writing": True, "wait_s": wait_s}
            with _named_failures(), self.engine.connect() as db, db.execution_options(**options).begin():
                yield db
        finally:
            self._writing.release()

    @contextmanager
    def lock(self, name: str, wait_s: float | None = None) -> Iterator[None]:
        """Wait until no other process or thread holds `name`. The lock dies with its process."""
        self._locks.mkdir(exist_ok=True)
        try:
            held = FileLock(self._locks / f"{name}.lock", is_singleton=True).acquire(timeout=wait_s)
        except Timeout:
            raise StoreError(f"Another {name} is under way, so nothing was done. Try again when it ends.") from None
        with held:
            yield

    def close(self) -> None:
        self.engine.dispose()


def upsert(db: Connection, table: Table, rows: Sequence[dict[str, Any]], *, replace: bool = True) -> None:
    """Insert rows; where the primary key exists, overwrite the given columns or, without `replace`, keep the row."""
    if rows:
        db.execute(_upserting(db.dialect.name, table, tuple(rows[0]) if replace else ()), rows)


@cache
def _upserting(dialect: str, table: Table, overwritten: tuple[str, ...]) -> Any:
    """Building a statement takes longer than running it."""
    statement: Any
    if dialect == "sqlite":
        statement = sqlite.insert(table)
    else:
        from sqlalchemy.dialects import postgresql

        statement = postgresql.insert(table)
    keys = [column.name for column in table.primary_key]
    changes = {name: statement.excluded[name] for name in overwritten if name not in keys}
    if changes:
        return statement.on_conflict_do_update(index_elements=keys, set_=changes)
    return statement.on_conflict_do_nothing(index_elements=keys)


def chunks(values: Sequence[T], size: int = _BOUND_VALUES) -> Iterator[Sequence[T]]:
    """Slices small enough for one `IN (...)`."""
    return (values[start : start + size] for start in range(0, len(values), size))


@contextmanager
def _named_failures() -> Iterator[None]:
    try:
        yield
    except exc.DatabaseError as error:
        if isinstance(error, exc.IntegrityError | exc.ProgrammingError):
            raise
        raise StoreError(f"The store failed: {error.orig}. Check the workspace's disk and permissions.") from error


def _create_engine(url: str | URL) -> Engine:
    engine = create_engine(url, hide_parameters=True, pool_size=_KEPT_CONNECTIONS, max_overflow=-1)
    if engine.dialect.name == "sqlite":
        event.listen(engine, "connect", _prepare_sqlite)
        event.listen(engine, "begin", _begin_sqlite)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # The driver would otherwise begin late, and never for reads.
    pragmas = f"busy_timeout={_BUSY_TIMEOUT_S * 1000} journal_mode=WAL synchronous=NORMAL foreign_keys=ON"
    # Freed pages are zeroed as they go, or erased text would linger in the file.
    for pragma in (*pragmas.split(), "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(db: Connection) -> None:
    options = db.get_execution_options()
    wait_s = options.get("wait_s", _BUSY_TIMEOUT_S)
    if wait_s != db.info.get("wait_s", _BUSY_TIMEOUT_S):
        db.exec_driver_sql(f"PRAGMA busy_timeout={wait_s * 1000:.0f}")
        db.info["wait_s"] = wait_s
    db.exec_driver_sql("BEGIN IMMEDIATE" if options.get("writing") else "BEGIN")
