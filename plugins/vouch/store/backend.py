"""The interface that `Store` needs of a database: SQLite or PostgreSQL."""

from contextlib import AbstractContextManager
from typing import Protocol

from sqlalchemy import Connection, Engine, exc

from vouch.errors import StoreError

WRITE_WAIT_S = 120


class Backend(Protocol):
    engine: Engine

    def reader(self) -> Connection:
        """Reads one snapshot."""

    def transaction(self, wait_s: float, flush: bool) -> AbstractContextManager[Connection]:
        """Begins once no other is open anywhere, and sees all that the earlier ones wrote.

        Without `flush`, its commit need not wait for the disk.
        """

    def lock(self, name: str, wait_s: float | None) -> AbstractContextManager[None]: ...

    def explained(self, error: exc.DBAPIError) -> StoreError | None:
        """None for a bug or a broken constraint, which should crash."""


def is_embedded(db: Connection | Engine) -> bool:
    return db.dialect.name == "sqlite"


def lock_is_taken(name: str) -> StoreError:
    return StoreError(f"Another {name} is under way, so nothing was done. Try again when it ends.")


def store_is_busy() -> StoreError:
    return StoreError("The store is busy with another write. Try again.")
