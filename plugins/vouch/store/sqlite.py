"""The SQLite backend: one database file, and lock files beside it."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, NullPool, create_engine, event, exc

from vouch.errors import StoreError
from vouch.store.backend import WRITE_WAIT_S, lock_is_taken

# Each new connection reads the whole schema, so enough are kept for a fetch's threads.
_KEPT_CONNECTIONS = 24
# How SQLite fails when it cannot make its log, or the log's index, beside the file.
_NO_ROOM_OR_RIGHTS = ("SQLITE_IOERR", "SQLITE_FULL", "SQLITE_READONLY", "SQLITE_CANTOPEN")


class Sqlite:
    def __init__(self, url: URL, locks: Path) -> None:
        self._locks = locks
        self.engine = create_engine(url, hide_parameters=True, pool_size=_KEPT_CONNECTIONS, max_overflow=-1)
        event.listen(self.engine, "connect", _prepare)
        event.listen(self.engine, "begin", _begin)
        # Not pooled: while one is open, the process's other connections to the file cannot write.
        self._read_only = create_engine(url, hide_parameters=True, poolclass=NullPool, creator=self._open_read_only)
        event.listen(self._read_only, "begin", _begin)

    def reader(self) -> Connection:
        try:
            return self.engine.connect()
        except exc.OperationalError as error:
            if not (_code(error).startswith(_NO_ROOM_OR_RIGHTS) and self._path.is_file()):
                raise
            return self._read_only.connect()

    @contextmanager
    def transaction(self, wait_s: float, flush: bool) -> Iterator[Connection]:
        options: dict[str, Any] = {"writing": True, "wait_s": wait_s, "flush": flush}
        try:
            with self.engine.connect() as db, db.execution_options(**options).begin():
                yield db
        except exc.OperationalError as error:
            if _code(error).startswith("SQLITE_READONLY"):
                self.engine.dispose()  # A connection stays read-only after the cause has gone.
            raise

    @contextmanager
    def lock(self, name: str, wait_s: float | None) -> Iterator[None]:
        self._locks.mkdir(exist_ok=True)
        try:
            held = FileLock(self._locks / f"{name}.lock", is_singleton=True).acquire(timeout=wait_s)
        except Timeout:
            raise lock_is_taken(name) from None
        with held:
            yield

    def explained(self, error: exc.DBAPIError) -> StoreError | None:
        if not isinstance(error, exc.DatabaseError) or isinstance(error, exc.IntegrityError | exc.ProgrammingError):
            return None
        return StoreError(f"The store failed: {error.orig}. Check the workspace's disk and permissions.")

    @property
    def _path(self) -> Path:
        return Path(str(self.engine.url.database)).absolute()

    def _open_read_only(self) -> sqlite3.Connection:
        """Writes nothing. SQLite indexes the log in memory; if there is no log, nobody has the file open."""
        how = "readonly_shm=1" if Path(f"{self._path}-wal").exists() else "immutable=1"
        return sqlite3.connect(f"{self._path.as_uri()}?mode=ro&{how}", WRITE_WAIT_S, isolation_level=None, uri=True)


def _code(error: exc.DBAPIError) -> str:
    return getattr(error.orig, "sqlite_errorname", "")


def _prepare(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # The driver would otherwise begin late, and never for reads.
    pragmas = f"busy_timeout={WRITE_WAIT_S * 1000} journal_mode=WAL foreign_keys=ON"
    # A commit is on the disk when it returns. On macOS, only `fullfsync` empties the drive's own cache.
    pragmas += " synchronous=FULL fullfsync=ON"
    # Freed pages are zeroed as they go, or erased text would linger in the file.
    for pragma in (*pragmas.split(), "secure_delete=ON"):
        _set(connection, pragma)


def _set(connection: sqlite3.Connection, pragma: str) -> None:
    """SQLite ignores `busy_timeout` when two connections turn a new file to WAL at once, and refuses one."""
    deadline = time.monotonic() + WRITE_WAIT_S
    while True:
        try:
            connection.execute(f"PRAGMA {pragma}")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _begin(db: Connection) -> None:
    options = db.get_execution_options()
    wait_s = options.get("wait_s", WRITE_WAIT_S)
    if wait_s != db.info.get("wait_s", WRITE_WAIT_S):
        db.exec_driver_sql(f"PRAGMA busy_timeout={wait_s * 1000:.0f}")
        db.info["wait_s"] = wait_s
    if (flush := options.get("flush", True)) != db.info.get("flush", True):
        db.exec_driver_sql(f"PRAGMA synchronous={'FULL' if flush else 'NORMAL'}")
        db.info["flush"] = flush
    db.exec_driver_sql("BEGIN IMMEDIATE" if options.get("writing") else "BEGIN")
