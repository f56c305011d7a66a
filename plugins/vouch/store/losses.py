"""An operator's word that a folder has really lost all its files. It holds for one fetch."""

from sqlalchemy import Connection

from vouch.store import marks

_CONFIRMED = "loss_confirmed:"


def confirm(db: Connection, source_id: str) -> None:
    marks.put(db, _CONFIRMED + source_id, "yes")


def is_confirmed(db: Connection, source_id: str) -> bool:
    return marks.get(db, _CONFIRMED + source_id) is not None


def clear(db: Connection, source_id: str) -> None:
    marks.remove(db, _CONFIRMED + source_id)
