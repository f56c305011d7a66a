"""Quarantine a compromised source, which disables it and rolls it back to a given time; end that, or undo it."""

from collections.abc import Callable
from datetime import datetime

from vouch.access.roles import require
from vouch.catalogue.sync import stored_sources
from vouch.errors import ConflictError, UsageError, VouchError
from vouch.records import Document, Role, Status, User
from vouch.sources import changes
from vouch.store import Connection, audit
from vouch.store.documents import documents
from vouch.store.withdrawal import withdrawals
from vouch.store.withdrawal.withdrawals import Quarantine
from vouch.vetting.allow_list import follow_tiers
from vouch.withdrawal import follow_up, receipts
from vouch.withdrawal.documents import checked_reason
from vouch.withdrawal.receipts import Act, Effects, Receipt
from vouch.workspace import Workspace

_SETTLING = follow_up.rewrite_wiki_folder, follow_up.bring_into_service, follow_up.rejudge, follow_up.recompile


def quarantined_since(ws: Workspace, source_id: str) -> datetime | None:
    with ws.store.read() as db:
        active = withdrawals.quarantine_of(db, source_id)
    return active.since if active else None


def is_quarantined(ws: Workspace, document: Document) -> bool:
    """Whether a quarantine took its latest version out, and nobody withdrew the document itself."""
    with ws.store.read() as db:
        return document.status is Status.WITHDRAWN and documents.state_of(db, document.id) == "active"


def preview_quarantine(ws: Workspace, user: User, source_id: str, since: datetime) -> Receipt:
    source_id = _listing(ws, user, source_id, since).source.id
    with ws.store.read() as db:
        return receipts.foreseen(db, user, "quarantine", source_id, _effects(db, source_id, since))


def quarantine(ws: Workspace, user: User, source_id: str, since: datetime, reason: str | None = None) -> Receipt:
    """Repeating it resumes what failed and, with an earlier time, reaches further back."""
    listing, reason = _listing(ws, user, source_id, since), checked_reason(reason) if reason else None
    source_id, refusal = listing.source.id, None
    with ws.store.write() as db:
        if listing.source.enabled and not receipts.unfinished(db, user, source_id, "quarantine"):
            # It was cleaned and enabled since. Releasing this quarantine must not bring back the last one's versions.
            withdrawals.close_quarantine(db, source_id)
        # Recorded before the source is disabled, so that a crash between the two cannot lose how it stood.
        before = withdrawals.quarantine_of(db, source_id) or Quarantine(since, False)
        state = Quarantine(min(since, before.since), before.was_enabled or listing.source.enabled)
        withdrawals.quarantine(db, source_id, state, [], ws.now())
    try:
        # Before the versions are chosen, so that a fetch under way can add none afterwards.
        _enable(ws, user, source_id, False, reason)
    except VouchError as error:
        refusal = error
    with ws.store.write() as db:
        arrived = withdrawals.arrived_since(db, source_id, since)
        act = None if arrived else receipts.unfinished(db, user, source_id, "quarantine")
        act = act or receipts.begin(ws, db, user, "quarantine", source_id, reason, _effects(db, source_id, since))
        withdrawals.quarantine(db, source_id, state, arrived, ws.now())
    return follow_up.settle(ws, user, act, (_raising(refusal), *_SETTLING), f"What {source_id} sent is withdrawn")


def preview_release(ws: Workspace, user: User, source_id: str) -> Receipt:
    source_id = _listing(ws, user, source_id).source.id
    with ws.store.read() as db:
        act = receipts.unfinished(db, user, source_id, "release")
        effects = act.effects if act else _effects_of_release(db, user, source_id)
        return receipts.foreseen(db, user, "release", source_id, effects)


def release(ws: Workspace, user: User, source_id: str, reason: str | None = None) -> Receipt:
    """Undo a quarantine: its versions stand as they did, and the source is fetched again if it was before."""
    source_id, reason = _listing(ws, user, source_id).source.id, checked_reason(reason) if reason else None
    with ws.store.read() as db:
        active = withdrawals.quarantine_of(db, source_id)
    if active and active.was_enabled:
        _enable(ws, user, source_id, True, reason)
    with ws.store.write() as db:
        act = None if active else receipts.unfinished(db, user, source_id, "release")
        if act is None:
            act = receipts.begin(ws, db, user, "release", source_id, reason, _effects_of_release(db, user, source_id))
            withdrawals.release(db, source_id)
            follow_tiers(db, stored_sources(db))  # The source may have been demoted meanwhile.
    steps = follow_up.bring_into_service, follow_up.rejudge, follow_up.recompile, follow_up.rewrite_wiki_folder
    return follow_up.settle(ws, user, act, steps, f"The quarantine of {source_id} is lifted")


def end_quarantine(ws: Workspace, user: User, source_id: str, reason: str | None = None) -> changes.Listing:
    """For a cleaned source: what it sent while suspect stays out for good, and it is fetched as before."""
    source_id, reason = _listing(ws, user, source_id).source.id, checked_reason(reason) if reason else None
    with ws.store.read() as db:
        if (active := withdrawals.quarantine_of(db, source_id)) is None:
            raise ConflictError(f"The source {source_id} is not in quarantine, so there is nothing to end.")
        if receipts.unfinished(db, user, source_id, "quarantine"):
            raise ConflictError(f"The quarantine of {source_id} did not finish. Repeat it first.")
    if active.was_enabled:
        _enable(ws, user, source_id, True, reason)
    with ws.store.write() as db:
        withdrawals.close_quarantine(db, source_id)
        audit.append(
            db, ws.now(), user.name, "source.quarantine_ended", source_id, audit.add_remark(db, source_id, reason)
        )
    return _listing(ws, user, source_id)


def _listing(ws: Workspace, user: User, source_id: str, since: datetime | None = None) -> changes.Listing:
    require(user, Role.ADMIN)
    if since is not None and since > ws.now():
        raise UsageError(f"{since.isoformat()} is in the future. Give the time from which the source is suspect.")
    return changes.source_history(ws, user, source_id).listing


def _enable(ws: Workspace, user: User, source_id: str, enabled: bool, reason: str | None) -> None:
    listing = _listing(ws, user, source_id)
    if (
        listing.fetch_state.listed
        and listing.source.enabled != enabled
        and not (enabled and listing.status == "blocked")
    ):
        changes.change_source(ws, user, source_id, {"enabled": enabled}, reason)


def _raising(refusal: VouchError | None) -> Callable[[Workspace, Act], None]:
    def step(_: Workspace, __: Act) -> None:
        if refusal:
            raise VouchError(f"The source could not be disabled: {refusal}")

    return step


def _effects(db: Connection, source_id: str, since: datetime) -> Effects:
    effects = receipts.effects_of_leaving(db, withdrawals.arrived_since(db, source_id, since))
    effects.restored = sorted(withdrawals.with_earlier_admission(db, source_id, since).intersection(effects.documents))
    return effects


def _effects_of_release(db: Connection, user: User, source_id: str) -> Effects:
    if withdrawals.quarantine_of(db, source_id) is None:
        raise ConflictError(
            f"The source {source_id} is not in quarantine, so there is nothing to release. "
            f"To fetch it again, run `vouch sources enable {source_id}`."
        )
    returning, rejudged = withdrawals.in_quarantine(db, source_id), set()
    for act in receipts.acts_on(db, user, source_id):
        if act.action == "release":
            break
        rejudged.update(act.effects.rejudged)
    document_ids = sorted({version.document_id for version in returning})
    return Effects([version.id for version in returning], document_ids, rejudged=sorted(rejudged))
