"""Store fetch attempts as versions, document states and log rows. Tombstones keep purged text from returning."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from vouch.catalogue.overlaps import restrict_fetched
from vouch.catalogue.scope import tier_for
from vouch.catalogue.urls import canonical
from vouch.intake.attempts import REFUSALS, Attempt, Cause, ExtractError, FetchError, Part, Result
from vouch.intake.visit import Visit
from vouch.records import Content, Reason, Status, sha256
from vouch.store import Connection, audit
from vouch.store.backup import carried
from vouch.store.documents import documents, duplicates, versions
from vouch.store.documents.versions import Arrival
from vouch.store.intake import fetches, reextractions
from vouch.store.intake.fetches import Fetch
from vouch.store.withdrawal import purge, withdrawals
from vouch.text.links import targets
from vouch.text.secrets import secret_findings

# A document, if there is one, and what became of it.
_Outcome = tuple[str | None, str]


def record(visit: Visit, timed: Sequence[tuple[Attempt, float]]) -> list[tuple[Attempt, Fetch]]:
    """Store a batch of attempts, each with its duration in seconds, in one transaction."""
    ws, source_id = visit.ws, visit.source.id
    timed = [(without_purged_text(visit, attempt), duration_s) for attempt, duration_s in timed]
    timed = [(_with_tampering_marked(visit, attempt), duration_s) for attempt, duration_s in timed]
    timed = [pair for attempt, duration_s in timed for pair in ((attempt, duration_s), *_unread_parts(attempt))]
    with ws.store.read() as db:
        sweeps = purge.raw_sweeps(db)
    raw_hashes = [_keep_raw(visit, attempt) for attempt, _ in timed]
    now, recorded = ws.now(), []
    with ws.store.write() as db:
        if purge.raw_sweeps(db) != sweeps:  # A purge took bytes that no version named yet, perhaps these.
            raw_hashes = [_keep_raw(visit, attempt) for attempt, _ in timed]
        if withdrawals.is_halted(db, source_id):  # It was quarantined since the visit began.
            return []
        checked = timed if carried.any_waits(db) else ()
        unstored = [attempt.url for attempt, _ in checked if _apply_carried_tombstones(db, visit, attempt)]
        for (attempt, duration_s), written in zip(timed, raw_hashes, strict=True):
            raw_hash = written and _unless_purged(db, visit, attempt, written)
            error = attempt.error
            cause, status = (error.cause, error.http_status) if error else (None, attempt.http_status)
            for document_id, outcome in _apply(db, visit, attempt, raw_hash):
                facts = (outcome, cause, status, attempt.size_bytes, duration_s)
                recorded.append((attempt, Fetch(visit.run_id, source_id, document_id, attempt.url, now, *facts)))
        rows = [row for _, row in recorded]
        read = [row.document_id for row in rows if row.document_id and row.outcome in ("new", "changed", "unchanged")]
        restrict_fetched(db, [row.document_id for row in rows if row.document_id and row.outcome != "gone"])
        fetches.confirm(db, read, now)
        fetches.record(db, rows)
        states = {attempt.url: attempt.state for attempt, _ in timed if attempt.state}
        fetches.put_states(db, source_id, states)
        if unstored:  # Or, once reinstated, they would pass for unchanged.
            withdrawals.forget_validators(db, source_id, unstored)
    return recorded


def _with_tampering_marked(visit: Visit, attempt: Attempt) -> Attempt:
    """The check may need a model, so it is made outside any transaction."""
    parts = []
    for part in attempt.parts:
        before = _same_text_before(visit, attempt, part)
        tampered = before and visit.is_tampered and visit.is_tampered(before, part.content)
        parts.append(replace(part, tampered=bool(tampered)))
    return replace(attempt, parts=tuple(parts))


def _same_text_before(visit: Visit, attempt: Attempt, part: Part) -> Content | None:
    """What was last fetched, if it differs from `part` only in what a reader does not see."""
    document = next(filter(None, map(visit.known.get, _addresses(attempt, part))), None)
    if document is None:
        return None
    with visit.ws.store.read() as db:
        last, content = fetches.last_fetched_version(db, document.id), part.content
        if last is None or last.content_hash != content.content_hash or last.scan_hash == content.scan_hash:
            return None
        return None if documents.state_of(db, document.id) == "purged" else versions.content_of(db, last.id)


def _unread_parts(attempt: Attempt) -> Iterator[tuple[Attempt, float]]:
    for part in attempt.parts:
        if part.problem:
            error = ExtractError(Cause.UNREADABLE, part.problem)
            yield Attempt(_addresses(attempt, part)[0], Result.FAILED, error=error), 0.0


def _keep_raw(visit: Visit, attempt: Attempt) -> str | None:
    """Raw bytes are kept only if they make a version and hold no secret. They are written before the transaction."""
    if attempt.raw is None or any(secret_findings(part.content) for part in attempt.parts):
        return None
    with visit.ws.store.read() as db:
        ids = [_existing_id(db, visit, attempt, part) for part in attempt.parts]
        # The bytes of a file with a purged part would bring that part's text back.
        states = [documents.state_of(db, document_id) if document_id else "active" for document_id in ids]
        wanted = "purged" not in states and any(
            document_id is None or (state != "withdrawn" and _makes_a_version(db, document_id, part))
            for document_id, state, part in zip(ids, states, attempt.parts, strict=True)
            if not part.problem
        )
    return visit.ws.blobs.put(attempt.raw) if wanted else None


def _apply_carried_tombstones(db: Connection, visit: Visit, attempt: Attempt) -> bool:
    """Keep out what arrived after a restored backup was made, and was then removed. True if a part was such."""
    source_id, now, applied = visit.source.id, visit.ws.now(), False
    for part in (part for part in attempt.parts if not part.problem):
        # Storing the part would create its document anyway.
        document_id = _existing_id(db, visit, attempt, part)
        document_id = document_id or documents.ensure(db, source_id, _addresses(attempt, part)[0], now)
        if fetches.latest_version(db, document_id) or documents.state_of(db, document_id) not in ("active", "gone"):
            continue
        keys = document_id, carried.key(source_id, part.content.content_hash)
        if withdrawals.was_reinstated(db, document_id):
            carried.remove(db, *keys)
        elif state := carried.tombstone(db, *keys):
            documents.set_state(db, document_id, state, now)
            audit.append(db, now, audit.SYSTEM, f"document.{state}", document_id)
            if state == "purged":
                purge.erase(db, document_id)
            applied = True
    return applied


def _unless_purged(db: Connection, visit: Visit, attempt: Attempt, raw_hash: str) -> str | None:
    """A purge may have come between writing the bytes and this transaction."""
    ids = filter(None, (_existing_id(db, visit, attempt, part) for part in attempt.parts))
    if all(documents.state_of(db, document_id) != "purged" for document_id in ids):
        return raw_hash
    purge.disown_raw(db, [raw_hash])
    visit.ws.blobs.remove(raw_hash)
    return None


def _apply(db: Connection, visit: Visit, attempt: Attempt, raw_hash: str | None) -> Iterator[_Outcome]:
    active = [document for document in visit.documents_at(attempt.url) if document.state == "active"]
    match attempt.result:
        case Result.LISTED:
            yield None, "listed"
        case Result.PASSED_OVER | Result.UNLISTED:
            yield None, "refused" if attempt.error and attempt.error.cause in REFUSALS else "failed"
        case Result.UNCHANGED:
            yield from ((document.id, "unchanged") for document in active if document.has_text)
        case Result.READ:
            read = [part for part in attempt.parts if not part.problem]
            outcomes = [found for part in read if (found := _store(db, visit, attempt, part, raw_hash))]
            yield from outcomes
            if any(part.key for part in attempt.parts):
                present = {document_id for document_id, _ in outcomes}
                present |= {_existing_id(db, visit, attempt, part) for part in attempt.parts if part.problem}
                yield from _retire(db, visit, [document.id for document in active if document.id not in present])
        case Result.GONE if active:
            for document in active:
                fetches.note_error(db, document.id, str(attempt.error))
            yield from _retire(db, visit, [document.id for document in active])
        case Result.GONE | Result.FAILED:
            ids = [document.id for document in active]
            for document_id in ids or [documents.ensure(db, visit.source.id, attempt.url, visit.ws.now())]:
                fetches.note_error(db, document_id, str(attempt.error))
                yield document_id, "failed"


def _store(db: Connection, visit: Visit, attempt: Attempt, part: Part, raw_hash: str | None) -> _Outcome | None:
    source, now, content = visit.source, visit.ws.now(), part.content
    addresses = _addresses(attempt, part)
    document_id = _existing_id(db, visit, attempt, part) or documents.ensure(db, source.id, addresses[0], now)
    for address in addresses:
        documents.add_alias(db, source.id, address, document_id)
    state = documents.state_of(db, document_id)
    if state not in ("active", "gone"):
        return None
    if state == "gone":
        documents.set_state(db, document_id, "active", now)
    latest, outcome = fetches.latest_version(db, document_id), "unchanged"
    if latest is None or _makes_a_version(db, document_id, part):
        arrival = Arrival(attempt.exact_url or addresses[0], now, attempt.redirects, raw_hash, visit.run_id)
        versions.add(db, document_id, content, tier_for(source, content.authors), arrival)
        duplicates.link(db, content.content_hash)
        outcome = "changed" if latest else "new"
    elif state == "gone":
        duplicates.link(db, latest.content_hash)
    return document_id, outcome


def _retire(db: Connection, visit: Visit, document_ids: Sequence[str]) -> Iterator[_Outcome]:
    for document_id in document_ids:
        # It may have been withdrawn since the visit began, and a tombstone must stand.
        if documents.state_of(db, document_id) == "active":
            documents.set_state(db, document_id, "gone", visit.ws.now())
            if latest := fetches.latest_version(db, document_id):
                duplicates.link(db, latest.content_hash)
            yield document_id, "gone"


def _makes_a_version(db: Connection, document_id: str, part: Part) -> bool:
    """Judged against what was last fetched, so that an operator's edit outlives an unchanged page."""
    last_fetched = fetches.last_fetched_version(db, document_id)
    latest = fetches.latest_version(db, document_id)
    if last_fetched is None or latest is None:
        return True
    if part.content.content_hash != last_fetched.content_hash:
        return part.content.content_hash != reextractions.unstored_hash(db, last_fetched.id)
    if part.renamed and not latest.edited_by and part.content.title != versions.content_of(db, latest.id).title:
        return True
    links = None if latest.edited_by else versions.links_of(db, last_fetched.id)
    if links is not None and targets(links) != targets(part.content.links):
        return True
    # The same words, but the site may have removed the hidden text that they were stopped for.
    stopped = latest.status in (Status.HELD, Status.REJECTED) and latest.reason is Reason.INJECTION
    return (stopped or part.tampered) and part.content.scan_hash != last_fetched.scan_hash


def _addresses(attempt: Attempt, part: Part) -> list[str]:
    """The address that was asked for, and then the one that answered."""
    urls = dict.fromkeys([attempt.url, *(canonical(url) for url in attempt.redirects[-1:])])
    return [f"{url}#{part.key}" if part.key else url for url in urls]


def _existing_id(db: Connection, visit: Visit, attempt: Attempt, part: Part) -> str | None:
    ids = [found for url in _addresses(attempt, part) if (found := documents.id_at(db, visit.source.id, url))]
    # A redirect must not lead round a tombstone.
    buried = [found for found in ids[1:] if documents.state_of(db, found) not in ("active", "gone")]
    return next(iter(buried + ids), None)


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
