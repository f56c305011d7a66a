"""Connections to a PostgreSQL server, set up to behave as the embedded store does."""

import json
import os
import re
import weakref
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import psycopg
from psycopg.adapt import Dumper
from sqlalchemy import URL, Connection, Engine, create_engine, event, exc

from vouch.errors import StoreError
from vouch.store.postgres import locks

# A server allows 100 connections by default, and every task and door has a pool.
_KEPT_CONNECTIONS = 4
# Each end gives the other up after about a minute of silence, which frees the locks of a machine that vanished.
_CLIENT = {
    "application_name": "vouch",
    "connect_timeout": "10",
    "keepalives_idle": "30",
    "keepalives_interval": "10",
    "keepalives_count": "3",
    "tcp_user_timeout": "60000",
}
_SESSION = {
    "tcp_keepalives_idle": "30",
    "tcp_keepalives_interval": "10",
    "tcp_keepalives_count": "3",
    "tcp_user_timeout": "60000",
    # A connection that holds a lock is idle for as long as the work takes.
    "idle_session_timeout": "0",
    # Compiling takes longer than any of these queries.
    "jit": "off",
}
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_ESCAPE = re.compile(r"\\\\|(\\u0000)")
_DAMAGE_OR_RIGHTS = psycopg.errors.UndefinedTable, psycopg.errors.InsufficientPrivilege

_engines: weakref.WeakSet[Engine] = weakref.WeakSet()


class Postgres:
    def __init__(self, url: URL) -> None:
        self._place = f"{url.host or url.query.get('host', 'localhost')}:{url.port or 5432}/{url.database or ''}"
        self.engine = create_engine(
            url.set(drivername="postgresql+psycopg", query={**_CLIENT, **url.query, "client_encoding": "utf8"}),
            hide_parameters=True,
            isolation_level="REPEATABLE READ",
            pool_size=_KEPT_CONNECTIONS,
            max_overflow=-1,
            pool_pre_ping=True,
            json_serializer=_storable_json,
            use_native_hstore=False,
        )
        event.listen(self.engine, "connect", _prepare)
        _engines.add(self.engine)

    def reader(self) -> Connection:
        return self.engine.connect()

    @contextmanager
    def transaction(self, wait_s: float, flush: bool) -> Iterator[Connection]:
        # A snapshot would date from before the wait, and miss what the last writer wrote.
        with self.engine.connect() as db, db.execution_options(isolation_level="READ COMMITTED").begin():
            locks.take_turn_to_write(db, wait_s)
            yield db
            locks.confirm_held(db, self._place)

    def lock(self, name: str, wait_s: float | None) -> AbstractContextManager[None]:
        return locks.hold(self.engine, self._place, name, wait_s)

    def explained(self, error: exc.DBAPIError) -> StoreError | None:
        cause = error.orig
        if isinstance(error, exc.IntegrityError | exc.ProgrammingError) and not isinstance(cause, _DAMAGE_OR_RIGHTS):
            return None
        # The lines after the first may quote a row.
        said = str(cause).partition("\n")[0].rpartition("failed: ")[2].removeprefix("FATAL:").strip(" .")
        if isinstance(error, exc.DataError):
            return StoreError(f"PostgreSQL refused a value ({type(cause).__name__}). Check what was given.")
        return StoreError(f"The store at {self._place} failed: {said}. Check the server and `database_url`.")


class _StorableText(Dumper):
    """PostgreSQL's text cannot hold a NUL or half a character. One stands in for each, so that spans still fit."""

    def dump(self, obj: Any) -> bytes:
        return _UNSTORABLE.sub("\ufffd", obj).encode()


def _storable_json(value: Any) -> str:
    """JSON can spell a NUL, but then no field can be read from it."""
    written = json.dumps(value, ensure_ascii=False)
    return _ESCAPE.sub(lambda escape: "\ufffd" if escape[1] else escape[0], _UNSTORABLE.sub("\ufffd", written))


def _prepare(connection: psycopg.Connection[Any], _: object) -> None:
    connection.adapters.register_dumper(str, _StorableText)
    connection.execute("; ".join(f"SET {name} = {value}" for name, value in _SESSION.items()))
    connection.commit()


def _leave_connections_to_parent() -> None:
    for engine in _engines:
        engine.dispose(close=False)


os.register_at_fork(after_in_child=_leave_connections_to_parent)
