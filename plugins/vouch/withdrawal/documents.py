"""Withdraw, purge and reinstate one document."""

from dataclasses import dataclass

from vouch.access.roles import require
from vouch.catalogue.sync import stored_sources
from vouch.catalogue.urls import canonical
from vouch.errors import ConflictError, UsageError
from vouch.records import Document, Role, Status, User
from vouch.store import Connection
from vouch.store.documents import documents, versions
from vouch.store.documents import duplicates as stored_duplicates
from vouch.store.documents.documents import State
from vouch.store.intake import fetches
from vouch.store.withdrawal import purge as rows
from vouch.store.withdrawal import withdrawals
from vouch.store.withdrawal.withdrawals import Action
from vouch.vetting.inspection import find_document
from vouch.withdrawal import erasure, follow_up, receipts
from vouch.withdrawal.receipts import Effects, Receipt
from vouch.workspace import Workspace

LONGEST_REASON_CHARS = 2_000
_WITHDRAWING = follow_up.rewrite_wiki_folder, follow_up.rejudge, follow_up.recompile
_PURGING = (
    follow_up.rewrite_wiki_folder,
    erasure.remove_raw,
    erasure.remove_half_written_backups,
    follow_up.rejudge,
    erasure.erase_late_writes,
    follow_up.recompile,
    erasure.scrub,
)
_REINSTATING = follow_up.bring_into_service, follow_up.rejudge, follow_up.recompile, follow_up.rewrite_wiki_folder


@dataclass(frozen=True)
class Done(Document):
    """The document as it now stands, and the receipt or preview."""

    receipt: Receipt


def preview(ws: Workspace, user: User, reference: str, *, purge: bool = False) -> Done:
    """What `withdraw` would touch. Nothing is changed."""
    document, action = _to_withdraw(ws, user, reference, purge)
    with ws.store.read() as db:
        effects = _effects_of_leaving(db, user, document.id, action)
        return Done(**vars(document), receipt=receipts.foreseen(db, user, action, document.id, effects))


def withdraw(ws: Workspace, user: User, reference: str, reason: str, *, purge: bool = False) -> Done:
    """No reader is served it from the first transaction on. Repeating the call resumes whatever failed after that."""
    document, action = _to_withdraw(ws, user, reference, purge)
    reason = checked_reason(reason)
    with ws.store.write() as db:
        state = documents.state_of(db, document.id)
        if state == "purged" and not purge:
            raise ConflictError(
                f"Document {document.id} was purged, so there is nothing left to withdraw. "
                "`vouch receipts` shows who did it, and why."
            )
        act = receipts.unfinished(db, user, document.id, action)
        if act is None:
            effects = _effects_of_leaving(db, user, document.id, action)
            kept = erasure.censored(reason, rows.wording(db, document.id)) if purge else reason
            # With the text erased, nothing is left to censor a further reason by.
            act = receipts.begin(ws, db, user, action, document.id, None if state == "purged" else kept, effects)
        _set_state(ws, db, document.id, "purged" if purge else "withdrawn")
        if purge:
            rows.disown_raw(db, act.effects.raw_hashes)
            rows.erase(db, document.id)
    outcome = f"Document {document.id} is out of service"
    receipt = follow_up.settle(ws, user, act, _PURGING if purge else _WITHDRAWING, outcome)
    return Done(**vars(find_document(ws, user, document.id)), receipt=receipt)


def preview_reinstating(ws: Workspace, user: User, reference: str) -> Done:
    document = find_document(ws, user, reference)
    with ws.store.read() as db:
        act = receipts.unfinished(db, user, document.id, "reinstate")
        effects = act.effects if act else _effects_of_returning(db, user, document)
        return Done(**vars(document), receipt=receipts.foreseen(db, user, "reinstate", document.id, effects))


def reinstate(ws: Workspace, user: User, reference: str, reason: str | None = None) -> Done:
    """It returns to where it stood: served if it was admitted, in the queue if it was held."""
    document = find_document(ws, user, reference)
    reason = checked_reason(reason) if reason else None
    with ws.store.write() as db:
        if (act := receipts.unfinished(db, user, document.id, "reinstate")) is None:
            effects = _effects_of_returning(db, user, document)
            act = receipts.begin(ws, db, user, "reinstate", document.id, reason, effects)
            _set_state(ws, db, document.id, "gone" if effects.was_gone else "active")
            # Its feed or mailbox was read meanwhile, so "unchanged" would hide what happened to this part of it.
            holders = [canonical(stored_sources(db)[document.source].url), document.url.partition("#")[0]]
            withdrawals.forget_validators(db, document.source, [url for url in holders if url != document.url])
    receipt = follow_up.settle(ws, user, act, _REINSTATING, f"Document {document.id} is reinstated")
    return Done(**vars(find_document(ws, user, document.id)), receipt=receipt)


def checked_reason(reason: str) -> str:
    if not reason.strip():
        raise UsageError("Give a reason. It goes on the receipt.")
    if len(reason) > LONGEST_REASON_CHARS:
        raise UsageError(f"The reason has {len(reason):,} characters. Shorten it to {LONGEST_REASON_CHARS:,}.")
    return reason.encode(errors="replace").decode().strip()


def _to_withdraw(ws: Workspace, user: User, reference: str, purge: bool) -> tuple[Document, Action]:
    require(user, Role.ADMIN if purge else Role.REVIEWER)
    return find_document(ws, user, reference), "purge" if purge else "withdraw"


def _set_state(ws: Workspace, db: Connection, document_id: str, state: State) -> None:
    documents.set_state(db, document_id, state, ws.now())
    if latest := fetches.latest_version(db, document_id):
        stored_duplicates.link(db, latest.content_hash)


def _effects_of_leaving(db: Connection, user: User, document_id: str, action: Action) -> Effects:
    effects, state = (
        receipts.effects_of_leaving(db, versions.of_document(db, document_id)),
        documents.state_of(db, document_id),
    )
    duplicates, effects.documents, effects.was_gone = (
        withdrawals.duplicates_of(db, document_id),
        [document_id],
        state == "gone",
    )
    if state in ("withdrawn", "purged"):
        # Near copies were unlinked, and claims judged again, when it first left.
        for earlier in receipts.acts_on(db, user, document_id)[:1]:
            duplicates.update(earlier.effects.duplicates)
            effects.was_gone, effects.rejudged = earlier.effects.was_gone, earlier.effects.rejudged
    effects.duplicates = sorted(duplicates)
    if action == "purge":
        effects.raw_hashes = rows.raw_hashes(db, document_id)
    return effects


def _effects_of_returning(db: Connection, user: User, document: Document) -> Effects:
    state = documents.state_of(db, document.id)
    if state == "purged":
        raise ConflictError(
            f"Document {document.id} was purged, which is final. `vouch receipts` shows who did it, and why."
        )
    if state != "withdrawn":
        if document.status is Status.WITHDRAWN and withdrawals.quarantine_of(db, document.source):
            raise ConflictError(
                f"Document {document.id} is in quarantine. `vouch sources release {document.source}` ends it."
            )
        raise ConflictError(
            f"Document {document.id} is not withdrawn, so there is nothing to reinstate. "
            "`vouch docs show` gives its status."
        )
    left = next((act.effects for act in receipts.acts_on(db, user, document.id)), Effects())
    version_ids = [version.id for version in versions.of_document(db, document.id)]
    return Effects(version_ids, [document.id], rejudged=left.rejudged, was_gone=left.was_gone)
