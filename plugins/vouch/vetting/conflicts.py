"""Optimistic concurrency for reviewers: refuse a decision that was made on a stale state."""

from collections.abc import Sequence
from datetime import UTC

from vouch.errors import ConflictError, UsageError
from vouch.records import Outcome, User, Version
from vouch.store import Connection
from vouch.store.vetting import decisions
from vouch.store.vetting.decisions import Recorded

_VERBS = {Outcome.ADMIT: "approved", Outcome.HOLD: "held", Outcome.REJECT: "rejected", Outcome.WITHDRAW: "withdrew"}
_MOST_TOLD = 5


def require_seen(
    db: Connection, history: Sequence[Version], user: User, last_decision: str | None, overruled: Recorded | None
) -> None:
    """A caller who names no `last_decision` may not know of a colleague's, and so may overrule only their own."""
    if last_decision is not None:
        _require_last(db, history, last_decision)
    elif overruled and overruled.operator not in (None, user.name):
        document_id = history[-1].document_id
        raise ConflictError(
            f"Nothing was decided on {document_id}, since {_in_words(db, history, overruled)}. To overrule that, "
            f"add `--last-decision {decisions.last_id(db, document_id)}`, or `last_decision` over HTTP and in Python."
        )


def _require_last(db: Connection, history: Sequence[Version], last_decision: str) -> None:
    """Raise ConflictError if anything was decided after `last_decision`. The system may have repeated itself."""
    document_id = history[-1].document_id
    recorded = decisions.of_document(db, document_id)
    seen = next((each for each in recorded if str(each.id) == last_decision), None)
    if seen is None:
        raise UsageError(f"Document {document_id} has no such decision. `vouch docs show` gives its last one.")
    later = [each for each in recorded if (each.version_id, each.id) > (seen.version_id, seen.id)]
    if since := [each for each in later if not _repeats(each, seen)]:
        told = ", then ".join(_in_words(db, history, each) for each in since[-_MOST_TOLD:])
        raise ConflictError(f"Nothing was decided on {document_id}, since meanwhile {told}. Look at it again.")


def _repeats(later: Recorded, seen: Recorded) -> bool:
    by_system = later.operator is None and later.undoes_id is None
    return by_system and (later.version_id, later.decision) == (seen.version_id, seen.decision)


def _in_words(db: Connection, history: Sequence[Version], recorded: Recorded) -> str:
    version = next(each for each in history if each.id == recorded.version_id)
    if recorded.undoes_id is not None:
        deed = f"{decisions.who_undid(db, version.document_id, recorded.undoes_id)} undid the decision on"
    elif version.edited_by and recorded.id == decisions.in_force(db, version.id)[0].id:
        deed = f"{version.edited_by} edited it into"
    else:
        deed = f"{recorded.operator or 'the system'} {_VERBS[recorded.decision.outcome]}"
    return f"{deed} version {version.number} at {recorded.at.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
