"""All SQL. Each module's functions take a connection from `Store.read` or `Store.write`."""

from sqlalchemy import Connection

from vouch.store.database import Store

__all__ = ["Connection", "Store"]
