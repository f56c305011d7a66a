"""The whole record of a source's fetches."""

from sqlalchemy import select

from vouch.store.tables.fetches import fetches


def attempts_of(db, source_id):
    """Oldest first."""
    return db.execute(select(fetches).where(fetches.c.source_id == source_id).order_by(fetches.c.id)).all()
