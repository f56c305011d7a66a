"""Serve the first pages of a large fetch while the rest are still arriving."""

import time
from collections import Counter
from collections.abc import Collection, Sequence

from vouch.catalogue.sync import sync
from vouch.gates.batches import check_gate
from vouch.intake.fetcher import is_being_fetched
from vouch.pipeline import steps
from vouch.records import Stage, Tier, Version
from vouch.store.intake import fetches
from vouch.store.vetting import assessments
from vouch.vetting import stages
from vouch.workspace import Workspace

# A wave takes some twenty seconds. A source with fewer pages than the least is not worth one.
_WAVE, _LEAST = 60, 25
_POLL_S = 2
# A fetch task that was lost, or that waits for this one's slot, must not keep the run waiting.
_PATIENCE_S = 15


def serve(ws: Workspace, run_id: str, due: Collection[str]) -> steps.Counts:
    """Until the run has fetched the sources that were due. What is left then goes through the stages' own tasks."""

    def work() -> steps.Counts:
        counts, since = Counter[str](), time.monotonic()
        verified = {each.id for each in sync(ws).sources if each.tier is Tier.VERIFIED}
        while due and time.monotonic() - since < _PATIENCE_S:
            with ws.store.read() as db:
                fetching = set(due) - {contact.source_id for contact in fetches.contacts_of(db, run_id)}
                waiting = assessments.waiting_for(db, Stage.ALLOW_LIST)
            ready = _with_their_evidence(waiting, fetching & verified)
            is_large = max(Counter(each.source_id for each in ready).values(), default=0) >= _LEAST
            if is_large and (fetching or (not counts and len(waiting) > _WAVE)):
                counts.update(_wave(ws, run_id, ready[:_WAVE]))
            elif fetching:
                time.sleep(_POLL_S)
            if not fetching:
                break
            if any(is_being_fetched(ws, each) for each in fetching):
                since = time.monotonic()
        return dict(counts)

    return steps.recorded(ws, run_id, "first_pages", work)


def _with_their_evidence(waiting: Sequence[Version], unfinished_verified: Collection[str]) -> list[Version]:
    """No page is decided before a verified source that would have been heard about it in the usual order."""
    if not unfinished_verified:
        return list(waiting)
    return [each for each in waiting if each.tier is Tier.VERIFIED and each.source_id <= min(unfinished_verified)]


def _wave(ws: Workspace, run_id: str, versions: Sequence[Version]) -> steps.Counts:
    with ws.store.lock("vetting"):
        for stage in Stage:
            outcomes = stages.run_stage(ws, stage, run_id, only={each.id for each in versions})
            check_gate(ws, stage, run_id)
        return outcomes | {"indexed": steps.apply_changes(ws)}
