"""The ingest and publish steps, which return counts.

Each finds its work in the store, so it can be repeated, resumed or overlapped.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import count

from vouch.access.roles import require
from vouch.catalogue.sync import sync
from vouch.errors import StoreError, VouchError
from vouch.gates.batches import check_gate
from vouch.gates.drift import check_drift
from vouch.health.notifications.channels import channels_of
from vouch.intake.reextraction import reread
from vouch.intake.schedule import due_sources, host_groups
from vouch.records import Role, Stage, User
from vouch.search import indexer
from vouch.store.gates import batches
from vouch.store.health import runs
from vouch.store.vetting import assessments
from vouch.vetting import stages
from vouch.vetting.pre_embed import PreEmbedder
from vouch.vetting.shares import Share
from vouch.vetting.tampering import is_tampered
from vouch.workspace import Workspace

Counts = dict[str, int]
# Called with a step's name, how much of it is done, and its total if that is known.
OnProgress = Callable[[str, int, int | None], None]
# A released hold can bring new evidence into service, but such chains are short; the next run takes what is left.
_REJUDGING_ROUNDS = 3


@dataclass(frozen=True)
class Failure:
    source: str
    url: str
    error: str


def quiet(step: str, done: int, total: int | None) -> None:
    """Progress that goes nowhere."""


def plan_fetch(ws: Workspace, force: bool = False, source_id: str | None = None) -> list[list[str]]:
    """The ids of the due sources, in a group for each host."""
    sync(ws)
    reread(ws)
    return host_groups(due_sources(ws, force=force, source_id=source_id))


def plan(ws: Workspace, run_id: str, force: bool = False, source_id: str | None = None) -> list[list[str]]:
    """`plan_fetch` as a run's first step, so that its failure is on record."""
    groups: list[list[str]] = []

    def work() -> Counts:
        groups.extend(plan_fetch(ws, force, source_id))
        return {"due": sum(map(len, groups))}

    recorded(ws, run_id, "plan", work)
    return groups


def fetch(
    ws: Workspace,
    run_id: str,
    source_ids: Sequence[str],
    on_progress: OnProgress = quiet,
    on_failures: Callable[[list[Failure]], None] | None = None,
) -> Counts:
    from vouch.intake.fetcher import fetch_sources

    def work() -> Counts:
        handled = count(1)
        report = fetch_sources(
            ws, source_ids, run_id, lambda: on_progress("fetch", next(handled), None), partial(is_tampered, ws)
        )
        if on_failures:
            on_failures([Failure(*failure) for failure in report.failures])
        return {name: getattr(report, name) for name in ("new", "changed", "unchanged", "failed", "gone")}

    return recorded(ws, run_id, "fetch", work)


def retry_set_aside(ws: Workspace, user: User) -> int:
    """Send the versions that gates set aside through every stage again."""
    require(user, Role.ADMIN)
    with ws.store.lock("vetting"), ws.store.write() as db:
        version_ids = batches.set_aside_ids(db)
        assessments.reopen(db, version_ids, Stage.ALLOW_LIST)
    return len(version_ids)


def vet(
    ws: Workspace, run_id: str, stage: Stage, on_progress: OnProgress = quiet, pre_embedder: PreEmbedder | None = None
) -> Counts:
    def report(done: int, total: int) -> None:
        on_progress(stage.replace("_", " "), done, total)

    try:
        with ws.store.lock("vetting"):
            return recorded(ws, run_id, stage, lambda: stages.run_stage(ws, Stage(stage), run_id, report, pre_embedder))
    finally:
        if stage == Stage.REVIEW and channels_of(ws.settings):
            from vouch.health.notifications.outbox import send_alerts

            send_alerts(ws)


def vet_share(ws: Workspace, run_id: str, stage: Stage, share: Share) -> Counts:
    """One worker's part of a stage that only assesses. It decides nothing, so the workers run side by side."""
    with ws.store.lock(f"{stage}-{share.number}"):
        return recorded(ws, run_id, stage, lambda: stages.run_stage(ws, stage, run_id, share=share))


def index_share(ws: Workspace, run_id: str, share: Share) -> Counts:
    """Ahead of `index`, which does what is left."""

    def work() -> Counts:
        own = [each for each in indexer.pending_changes(ws) if each.version_id and share.has(each.version_id)]
        return {"indexed": sum(indexer.apply_change(ws, change) for change in own)}

    return recorded(ws, run_id, "index_share", work)


def gate(ws: Workspace, run_id: str, stage: Stage) -> Counts:
    def work() -> Counts:
        # First, since a batch that fails its gate may be the very one that drifted.
        drift = {"drift_warnings": check_drift(ws, run_id)} if stage == Stage.REVIEW else {}
        return check_gate(ws, Stage(stage), run_id) | drift

    with ws.store.lock("vetting"):
        return recorded(ws, run_id, f"{stage}_gate", work)


def index(ws: Workspace, run_id: str, on_progress: OnProgress = quiet) -> Counts:
    """Serve what was admitted, then judge again whatever rested on evidence that this took out of service."""

    def work() -> Counts:
        counts = {"indexed": apply_changes(ws, on_progress), "rejudged": 0}
        for _ in range(_REJUDGING_ROUNDS):
            if not (stale := stages.reopen_stale(ws)):
                break
            for stage in (Stage.FACT_CHECK, Stage.REVIEW):
                stages.run_stage(ws, stage, run_id)
                check_gate(ws, stage, run_id)
            counts["rejudged"] += stale
            counts["indexed"] += apply_changes(ws, on_progress)
        return counts

    with ws.store.lock("vetting"):
        return recorded(ws, run_id, "index", work)


def compile_wiki(ws: Workspace, run_id: str) -> Counts:
    from vouch.documents.descriptions import describe_pending
    from vouch.wiki.publishing import publish

    def work() -> Counts:
        report = publish(ws)
        with ws.store.lock("wiki"):
            describe_pending(ws)
        return asdict(report)

    return recorded(ws, run_id, "wiki", work)


def export_tables(ws: Workspace, run_id: str) -> Counts:
    from vouch.warehouse import parquet

    return recorded(ws, run_id, "export", lambda: parquet.export_tables(ws))


def build_marts(ws: Workspace, run_id: str) -> Counts:
    from vouch.warehouse import builds

    return recorded(ws, run_id, "dbt", lambda: builds.build(ws))


def swap_warehouse(ws: Workspace, run_id: str) -> Counts:
    from vouch.warehouse import builds

    def work() -> Counts:
        builds.swap(ws)
        return {}

    return recorded(ws, run_id, "swap", work)


def apply_changes(ws: Workspace, on_progress: OnProgress = quiet) -> int:
    changes, applied = indexer.pending_changes(ws), 0
    for done, change in enumerate(changes, 1):
        applied += indexer.apply_change(ws, change)
        on_progress("index", done, len(changes))
    return applied


def recorded(ws: Workspace, run_id: str, step: str, work: Callable[[], Counts]) -> Counts:
    at, started = ws.now(), time.perf_counter()

    def record(counts: Counts, error: str | None) -> None:
        with ws.store.write() as db:
            runs.record_step(db, run_id, step, at, time.perf_counter() - started, counts, error)

    try:
        # A step commits several times a document and can be repeated, so only its record waits for the disk.
        with ws.store.unflushed():
            counts = work()
    except StoreError:
        raise
    except Exception as error:
        record({}, str(error) if isinstance(error, VouchError) else type(error).__name__)
        raise
    record(counts, None)
    return counts
