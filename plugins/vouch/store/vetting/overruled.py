"""Whether an approval has been overruled, which also ends its dismissals and its outdated marks."""

from sqlalchemy import ColumnElement, exists

from vouch.records import Outcome
from vouch.store.tables.vetting import decisions


def is_overruled(decision_id: ColumnElement[int]) -> ColumnElement[bool]:
    """An operator rejected the same version afterwards, and nobody has undone that."""
    approval, later, undo = (decisions.alias(name) for name in ("approval", "later", "undo"))
    return exists().where(
        approval.c.id == decision_id,
        later.c.version_id == approval.c.version_id,
        later.c.id > approval.c.id,
        later.c.outcome == Outcome.REJECT,
        later.c.decided_by == "operator",
        later.c.undoes_id.is_(None),
        ~exists().where(undo.c.undoes_id == later.c.id),
    )
