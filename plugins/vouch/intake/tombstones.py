"""Keep purged text out when it arrives at another address."""

from dataclasses import replace

from vouch.intake.attempts import Attempt, Cause, FetchError, Result
from vouch.intake.visit import Visit
from vouch.records import sha256
from vouch.store import documents, fetches


def without_purged_text(visit: Visit, attempt: Attempt) -> Attempt:
    """A new address with that text gets the tombstone. A document that changes to it keeps its last version."""
    if not attempt.parts or not visit.purged_by_hash:
        return attempt
    for part in attempt.parts:
        purged_id = visit.purged_by_hash.get(part.content.content_hash)
        if not purged_id and attempt.raw and not part.key:
            purged_id = visit.purged_by_hash.get(sha256(attempt.raw))
        if not purged_id or part.problem:
            continue
        url = f"{attempt.url}#{part.key}" if part.key else attempt.url
        with visit.ws.store.write() as db:
            documents.add_alias(db, visit.source.id, url, purged_id)
            own_id = documents.id_at(db, visit.source.id, url)
            if own_id is None or documents.state_of(db, own_id) in ("purged", "withdrawn"):
                continue
            last = fetches.last_fetched_version(db, own_id)
        # A duplicate that was there before the purge is a document of its own, which the receipt named.
        if not part.key and (last is None or last.content_hash not in visit.purged_by_hash):
            error = FetchError(Cause.PURGED, "Its text is that of a purged document, so it was not stored.")
            return replace(attempt, result=Result.FAILED, parts=(), raw=None, state=None, error=error)
    return attempt
