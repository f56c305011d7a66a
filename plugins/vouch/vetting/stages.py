"""Run one stage over the stored versions that wait for it, one short transaction each."""

import logging
import time
import traceback
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from vouch.catalogue.sync import stored_sources, sync
from vouch.errors import ModelError, NotFoundError, StageError, StoreError
from vouch.records import Outcome, Stage, StageResult, Status, Tier, Version
from vouch.search import indexer
from vouch.store.documents import documents, versions
from vouch.store.vetting import arrivals, assessments, claims
from vouch.store.vetting.assessments import StageRun
from vouch.vetting import allow_list, system_decisions
from vouch.vetting.new_evidence import contested_by_arrivals
from vouch.vetting.pre_embed import PreEmbedder
from vouch.vetting.returned_evidence import contested_again
from vouch.vetting.shares import Share, independent_batches
from vouch.vetting.subject import Subject, stored_subject
from vouch.workspace import Workspace

# The stages that need numpy are imported where they are used, so a run with nothing new never loads them.
if TYPE_CHECKING:
    from vouch.vetting.factcheck import FactChecker

log = logging.getLogger(__name__)
OnProgress = Callable[[int, int], None]


def rules_of(ws: Workspace, stage: Stage) -> str:
    if fixed := {Stage.ALLOW_LIST: allow_list.RULES, Stage.REVIEW: system_decisions.RULES}.get(stage):
        return fixed
    from vouch.vetting import factcheck
    from vouch.vetting.dry_run import SCANS

    return str(SCANS.get(stage, factcheck).rules(ws))


def run_stage(
    ws: Workspace,
    stage: Stage,
    run_id: str,
    on_progress: OnProgress | None = None,
    pre_embedder: PreEmbedder | None = None,
    *,
    only: Collection[int] | None = None,
    share: Share | None = None,
) -> dict[str, int]:
    """Counts by outcome. If the stage broke on some versions, the rest are done before StageError is raised.

    `only` names the versions to take, and `share` is this worker's part of them.
    """
    with ExitStack() as stack:
        if stage is Stage.BIAS and pre_embedder is None and share is None:
            pre_embedder = stack.enter_context(PreEmbedder(ws))
            pre_embedder.start(only)
        return _Pass(ws, stage, run_id, pre_embedder).run(on_progress or (lambda done, total: None), only, share)


def reopen_stale(ws: Workspace) -> int:
    """Send back to the fact check what is touched by evidence that has left, returned or arrived. Returns how many."""
    returned = contested_again(ws)
    with ws.store.read() as db:
        resting, arrived = claims.resting_on_lost_evidence(db), arrivals.since_last_seen(db)
    stale = sorted({*resting, *returned, *contested_by_arrivals(ws, arrived)})
    if stale or arrived.last_interval_id:
        with ws.store.write() as db:
            assessments.reopen(db, stale, Stage.FACT_CHECK)
            if arrived.last_interval_id:
                arrivals.note_seen(db, arrived)
    return len(stale)


class _Pass:
    def __init__(self, ws: Workspace, stage: Stage, run_id: str, pre_embedder: PreEmbedder | None) -> None:
        self.ws, self.stage, self.run_id, self.pre_embedder = ws, stage, run_id, pre_embedder
        self.catalogue = sync(ws)
        with ws.store.read() as db:
            self.sources = stored_sources(db)

    @cached_property
    def rules(self) -> str:
        return rules_of(self.ws, self.stage)

    @cached_property
    def checker(self) -> "FactChecker":
        from vouch.vetting.factcheck import FactChecker

        return FactChecker(self.ws)

    def run(self, on_progress: OnProgress, only: Collection[int] | None, share: Share | None) -> dict[str, int]:
        if self.stage is Stage.ALLOW_LIST:
            with self.ws.store.write() as db:
                allow_list.follow_tiers(db, self.sources)
        with self.ws.store.read() as db:
            waiting = [each for each in assessments.waiting_for(db, self.stage) if only is None or each.id in only]
        if waiting and self.stage is Stage.FACT_CHECK:
            self._recall_admissions()
        counts: Counter[str] = Counter()
        for done, version in enumerate(self._turns(waiting, share) if share else waiting):
            on_progress(done, len(waiting))
            counts[self._attempt(version)] += 1
            on_progress(done + 1, len(waiting))
        if broken := counts[assessments.ERROR]:
            raise StageError(
                f"The {self.stage} stage broke on {broken} versions. They stay unserved until a later run. "
                "If it happens again, run `vouch doctor`."
            )
        return dict(counts)

    def _turns(self, waiting: Sequence[Version], share: Share) -> Iterator[Version]:
        """Each batch is whole, by whichever workers, before the next begins. So the results are those of one worker."""
        for batch in independent_batches(waiting) if self.stage is Stage.FACT_CHECK else [list(waiting)]:
            for version in share.turns(batch):
                with self.ws.store.read() as db:
                    is_done = assessments.has_result(db, version.id, self.stage)
                if not is_done:
                    yield version
                elif self.stage is Stage.FACT_CHECK and version.tier is Tier.VERIFIED:
                    with suppress(NotFoundError):
                        self._offer_as_evidence(stored_subject(self.ws, version), version)

    def _attempt(self, version: Version) -> str:
        started = time.perf_counter()

        def record() -> StageRun:
            return StageRun(self.stage, self.rules, time.perf_counter() - started, self.ws.now(), self.run_id)

        try:
            return self._decide(version, record) if self.stage is Stage.REVIEW else self._assess(version, record)
        except (ModelError, StoreError):
            raise
        except NotFoundError:  # It was purged since the list was read.
            return "skipped"
        except Exception as error:  # noqa: BLE001
            # One odd document must not stop the others. The message is left out, since it may quote the text.
            trace = "".join(traceback.format_tb(error.__traceback__))
            log.error("%s broke on document %s: %s\n%s", self.stage, version.document_id, type(error).__name__, trace)
            with self.ws.store.write() as db:
                assessments.save_error(db, version.id, record(), type(error).__name__)
            return assessments.ERROR

    def _assess(self, version: Version, record: Callable[[], StageRun]) -> str:
        subject = stored_subject(self.ws, version)
        result = self._result(subject, version)
        with self.ws.store.write() as db:
            if documents.state_of(db, version.document_id) == "purged":
                return "skipped"
            if is_first := not assessments.has_result(db, version.id, self.stage):  # Another worker may have been.
                assessments.save(db, version.id, result, record())
        if self.stage is Stage.FACT_CHECK:
            self._offer_as_evidence(subject, version)
        return "assessed" if is_first else "skipped"

    def _result(self, subject: Subject, version: Version) -> StageResult:
        if self.stage is Stage.ALLOW_LIST:
            return allow_list.assess(subject, self.sources[version.source_id], self.catalogue)
        if self.stage is Stage.FACT_CHECK:
            return self.checker.assess(subject)
        from vouch.search.embeddings import embed_passages, passages_of
        from vouch.vetting.dry_run import SCANS

        if self.stage is Stage.BIAS:
            passages = passages_of(subject.content, subject.earlier.masks)
            # Whatever the stage itself needs, a model that cannot embed has to stop the run before any decision.
            made = self.pre_embedder.take(version.id, passages) if self.pre_embedder else None
            embed_passages(self.ws, passages, version.document_id, made=made)
        with self.ws.store.read() as db:
            cached = assessments.cached(db, version, self.stage, self.rules)
        return cached or SCANS[self.stage].assess(self.ws, subject)

    def _decide(self, version: Version, record: Callable[[], StageRun]) -> str:
        with self.ws.store.write() as db:
            version = versions.get(db, version.id)  # An operator may have acted since the list was read.
            if documents.state_of(db, version.document_id) != "active" or version.status is Status.WITHDRAWN:
                return "skipped"
            case = system_decisions.case_of(
                db, version, versions.content_of(db, version.id), self.sources[version.source_id]
            )
            outcome = system_decisions.decide(self.ws, db, version, case).outcome
            assessments.save(db, version.id, StageResult(), record(), outcome)
        return outcome.value

    def _offer_as_evidence(self, subject: Subject, version: Version) -> None:
        """Later versions are judged against what is admitted before them, though it is indexed only afterwards."""
        source = self.sources[version.source_id]
        if version.tier is not Tier.VERIFIED or source.readers:
            return
        with self.ws.store.read() as db:
            case = system_decisions.case_of(db, version, subject.content, source)
            outcome = system_decisions.foresee(self.ws, db, version, case).outcome
        if outcome is Outcome.ADMIT:
            self.checker.admit(subject)

    def _recall_admissions(self) -> None:
        """After an interrupted run, restore the evidence that it had reached."""
        unserved = [change.version_id for change in indexer.pending_changes(self.ws) if change.version_id]
        with self.ws.store.read() as db:
            earlier = [versions.get(db, version_id) for version_id in unserved] + assessments.checked_but_undecided(db)
        for version in earlier:
            if version.tier is Tier.VERIFIED and version.status in (Status.ADMITTED, Status.UNDECIDED):
                self._offer_as_evidence(stored_subject(self.ws, version), version)
