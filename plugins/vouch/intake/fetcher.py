"""Fetch sources concurrently, store what changed, and tell a local network outage from failing sources."""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import TYPE_CHECKING

from vouch.catalogue.entries import Kind, Source
from vouch.catalogue.sync import sync
from vouch.catalogue.urls import host_of
from vouch.intake.attempts import UNREACHED, Attempt, FetchError, Result
from vouch.intake.kinds import attempts_for
from vouch.intake.recorder import record
from vouch.intake.schedule import is_fetchable
from vouch.intake.visit import TamperCheck, Visit
from vouch.records import sha256
from vouch.store.catalogue import sources
from vouch.store.intake import fetches
from vouch.store.intake.fetches import Contact, Fetch, SourceFetch
from vouch.workspace import Workspace

_FEWEST_HOSTS = 2


if TYPE_CHECKING:
    from vouch.intake.web.client import Web

_COUNTS = ("new", "changed", "unchanged", "failed", "gone")
# A batch is one transaction. These keep it short, and keep what waits in memory small.
_BATCH_ATTEMPTS, _BATCH_BYTES, _BATCH_S = 200, 8 << 20, 1.0


@dataclass(frozen=True)
class FetchReport:
    """Counts of documents; a listing that fails counts as one. Each failure is (source id, URL, cause)."""

    new: int = 0
    changed: int = 0
    unchanged: int = 0
    failed: int = 0
    gone: int = 0
    failures: list[tuple[str, str, str]] = field(default_factory=list)


def fetch_sources(
    ws: Workspace,
    source_ids: Sequence[str],
    run_id: str,
    on_progress: Callable[[], object] | None = None,
    is_tampered: TamperCheck | None = None,
) -> FetchReport:
    """Fetch these sources, due or not. Any that have since been disabled, blocked or removed are left out.

    `is_tampered` comes from stage 2, which is a layer above this one.
    """
    catalogue, wanted = sync(ws), set(source_ids)
    chosen = [source for source in catalogue.sources if source.id in wanted and is_fetchable(source, catalogue.blocked)]
    run = _Run(ws, run_id, catalogue.blocked, on_progress, is_tampered)
    # The web client bounds the requests. The other threads extract and store meanwhile.
    pool = ThreadPoolExecutor(2 * ws.settings.parallel_fetches, thread_name_prefix="fetch")
    try:
        reports = list(pool.map(run.fetch, hosts_in_turn(chosen)))
    finally:
        run.stopping.set()
        pool.shutdown(cancel_futures=True)
    if chosen:
        judge_run(ws, run_id)
        ws.blobs.remove_half_written()
    totals = {name: sum(getattr(report, name) for report in reports) for name in _COUNTS}
    return FetchReport(**totals, failures=[failure for report in reports for failure in report.failures])


def is_being_fetched(ws: Workspace, source_id: str) -> bool:
    return ws.store.is_locked(_lock_of(source_id))


def _lock_of(source_id: str) -> str:
    return f"fetch-{sha256(source_id)[:16]}"


def hosts_in_turn(chosen: Sequence[Source]) -> list[Source]:
    """Otherwise a row of sources on one host would leave every thread waiting for that host's pause."""
    by_host: defaultdict[str, list[Source]] = defaultdict(list)
    for source in chosen:
        by_host[host_of(source.url)].append(source)
    return [source for turn in zip_longest(*by_host.values()) for source in turn if source]


@dataclass
class _Tally:
    """How one source's visit went."""

    source: Source
    counts: Counter[str] = field(default_factory=Counter)
    errors: list[tuple[str, FetchError]] = field(default_factory=list)
    backlog: int = 0
    listing_error: FetchError | None = None

    def count(self, attempt: Attempt, row: Fetch) -> None:
        self.counts[row.outcome] += 1
        # A page that has gone was all that its source had, so that fetch did not succeed.
        lost = row.outcome == "failed" or (row.outcome == "gone" and self.source.kind is Kind.PAGE)
        if lost and attempt.error:
            self.errors.append((row.url, attempt.error))

    def count_failed_listing(self, error: FetchError) -> None:
        self.counts["failed"] += 1
        self.errors.append((self.source.url, error))
        self.listing_error = error

    @property
    def totals(self) -> dict[str, int]:
        return {name: self.counts[name] for name in _COUNTS}

    @property
    def fatal(self) -> FetchError | None:
        """The error that makes the whole visit a failure: the listing's, or the first if nothing was read."""
        read = self.counts["new"] + self.counts["changed"] + self.counts["unchanged"]
        return self.listing_error or (self.errors[0][1] if self.errors and not read else None)


class _Run:
    def __init__(
        self,
        ws: Workspace,
        run_id: str,
        blocked: tuple[str, ...],
        on_progress: Callable[[], object] | None,
        is_tampered: TamperCheck | None,
    ) -> None:
        self._ws, self._run_id, self._blocked, self._on_progress = ws, run_id, blocked, on_progress
        self._is_tampered = is_tampered
        self._web: Web | None = None
        self._lock = threading.Lock()
        self.stopping = threading.Event()

    def fetch(self, source: Source) -> FetchReport:
        # An overlapping run waits here, and then finds the source unchanged.
        with self._ws.store.lock(_lock_of(source.id)):
            return self._visit(
                Visit(self._ws, source, self._blocked, self._run_id, self._shared_web, self._is_tampered)
            )

    def _shared_web(self) -> "Web":
        from vouch.intake.web.client import Web

        with self._lock:
            self._web = self._web or Web(self._ws, self._blocked, self.stopping)
            return self._web

    def _visit(self, visit: Visit) -> FetchReport:
        started_s, tally = time.monotonic(), _Tally(visit.source)
        try:
            for batch in self._batches(attempts_for(visit)):
                tally.backlog += sum(attempt.backlog for attempt, _ in batch)
                for attempt, row in record(visit, batch):
                    if row.document_id is not None or attempt.result is Result.UNLISTED:
                        tally.count(attempt, row)
                        self._report_progress()
        except FetchError as error:
            record(visit, [(Attempt(visit.source.url, Result.PASSED_OVER, error=error), time.monotonic() - started_s)])
            tally.count_failed_listing(error)
        if not self.stopping.is_set():
            self._record_visit(tally, time.monotonic() - started_s)
        return FetchReport(**tally.totals, failures=[(visit.source.id, url, str(error)) for url, error in tally.errors])

    def _record_visit(self, tally: _Tally, duration_s: float) -> None:
        source_id, now, fatal, backlog = tally.source.id, self._ws.now(), tally.fatal, tally.backlog
        if fatal:
            outcome, cause = "failed", fatal.cause
        elif tally.errors:
            outcome, cause = "partial", tally.errors[-1][1].cause
        else:
            outcome, cause = "succeeded", None
        summary = SourceFetch(
            self._run_id, source_id, now, outcome, cause, duration_s, **tally.totals, backlog=backlog, outage=False
        )
        with self._ws.store.write() as db:
            fetches.record_source(db, summary)
            sources.note_fetch(db, source_id, now, str(fatal) if fatal else None, backlog)

    def _batches(self, attempts: Iterator[Attempt]) -> Iterator[list[tuple[Attempt, float]]]:
        batch: list[tuple[Attempt, float]] = []
        size_bytes, begun_s, last_s = 0, time.monotonic(), time.monotonic()
        try:
            for attempt in attempts:
                if self.stopping.is_set():
                    break
                now_s = time.monotonic()
                batch.append((attempt, now_s - last_s))
                size_bytes += attempt.size_bytes
                if len(batch) >= _BATCH_ATTEMPTS or size_bytes >= _BATCH_BYTES or now_s - begun_s >= _BATCH_S:
                    yield batch
                    batch, size_bytes, begun_s = [], 0, time.monotonic()
                last_s = time.monotonic()
        except FetchError:
            yield batch
            raise
        yield batch

    def _report_progress(self) -> None:
        if self._on_progress:
            with self._lock:
                self._on_progress()


def is_outage(contacts: Sequence[Contact]) -> bool:
    """Nothing remote was reached. Hosts that were down already prove nothing, and are often all that is due."""
    remote = [contact for contact in contacts if host_of(contact.url)]
    newly_lost = {host_of(contact.url) for contact in remote if contact.failure_before not in UNREACHED}
    return len(newly_lost) >= _FEWEST_HOSTS and all(contact.failure in UNREACHED for contact in remote)


def judge_run(ws: Workspace, run_id: str) -> None:
    """Each task of a run judges all of the run so far, so that the last to finish has the last word."""
    with ws.store.write() as db:
        contacts = fetches.contacts_of(db, run_id)
        lost = [contact.source_id for contact in contacts if host_of(contact.url)] if is_outage(contacts) else []
        fetches.mark_outage(db, run_id, lost)
