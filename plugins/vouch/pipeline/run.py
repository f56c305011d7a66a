"""`vouch run`: the steps of the scheduled DAGs, in one process."""

import uuid
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Literal

from vouch.errors import GateError, StageError, VouchError
from vouch.pipeline import maintenance, steps
from vouch.records import Stage
from vouch.store.search import vectors
from vouch.store.vetting import assessments
from vouch.vetting.pre_embed import PreEmbedder
from vouch.workspace import Workspace

Until = Literal["index", "wiki"]


@dataclass(frozen=True)
class RunReport:
    """`decisions` counts outcomes; `fetched` names the sources that were due, and `failures` what could not be read."""

    documents: dict[str, int]
    decisions: dict[str, int]
    embedded: int
    articles_compiled: int
    fetched: tuple[str, ...]
    failures: tuple[steps.Failure, ...]


def new_run_id() -> str:
    return f"run-{uuid.uuid4().hex[:12]}"


def run(
    ws: Workspace,
    source_id: str | None = None,
    force: bool = False,
    until: Until | None = None,
    on_progress: steps.OnProgress = steps.quiet,
    run_id: str | None = None,
) -> RunReport:
    """A stage or gate that fails on some versions fails the run, but only after the others are in service."""
    run_id, compiled, unread = run_id or new_run_id(), 0, list[steps.Failure]()
    # A second run waits, so that it never decides against half of the first one's batch.
    with ws.store.lock("ingest"), PreEmbedder(ws) as pre_embedder:
        before = _count_vectors(ws)
        due = [source for group in steps.plan(ws, run_id, force, source_id) for source in group]
        with pre_embedder.following_arrivals():
            documents = steps.fetch(ws, run_id, due, on_progress, unread.extend)
        outcomes, failures = vet_and_index(ws, run_id, on_progress, pre_embedder)
        embedded = max(0, _count_vectors(ws) - before)
    if until != "index":
        on_progress("wiki", 0, 1)
        compiled = steps.compile_wiki(ws, run_id)["articles_compiled"]
        on_progress("wiki", 1, 1)
    if until is None:
        failures += measure_answers(ws, run_id)
        build_warehouse(ws, run_id, on_progress)
        maintenance.build_data_docs(ws, run_id)
    raise_together(failures)
    decisions = {outcome: outcomes.get(outcome, 0) for outcome in ("admit", "hold", "reject")}
    return RunReport(documents, decisions, embedded, compiled, tuple(due), tuple(unread))


def vet_again(ws: Workspace, version_ids: Sequence[int], on_progress: steps.OnProgress = steps.quiet) -> None:
    """Take decided versions through stages 2 to 5 again. What is in service stays there meanwhile."""
    with ws.store.lock("ingest"):
        with ws.store.write() as db:
            assessments.reopen(db, version_ids, Stage.SANITISE)
        raise_together(vet_and_index(ws, new_run_id(), on_progress)[1])


def raise_together(failures: Sequence[VouchError]) -> None:
    if failures:
        raise type(failures[0])("\n".join(map(str, failures)))


def vet_and_index(
    ws: Workspace, run_id: str, on_progress: steps.OnProgress = steps.quiet, pre_embedder: PreEmbedder | None = None
) -> tuple[steps.Counts, list[VouchError]]:
    """The counts of decisions, and the failures that cost only some versions."""
    failures: list[VouchError] = []

    def attempt(step: Callable[[], steps.Counts]) -> steps.Counts:
        try:
            return step()
        except (StageError, GateError) as failure:
            failures.append(failure)
            return {}

    counts: dict[Stage, steps.Counts] = {}
    with nullcontext(pre_embedder) if pre_embedder else PreEmbedder(ws) as pre_embedder:
        pre_embedder.start()
        for stage in Stage:
            counts[stage] = attempt(partial(steps.vet, ws, run_id, stage, on_progress, pre_embedder))
            attempt(partial(steps.gate, ws, run_id, stage))
    attempt(partial(steps.index, ws, run_id, on_progress))
    return counts[Stage.REVIEW], failures


def measure_answers(ws: Workspace, run_id: str) -> list[VouchError]:
    """Returns the failure of its gate, which stops nothing else."""
    try:
        if maintenance.measure_answers(ws, run_id):
            maintenance.check_answers(ws, run_id)
    except GateError as failure:
        return [failure]
    return []


def build_warehouse(ws: Workspace, run_id: str, on_progress: steps.OnProgress = steps.quiet) -> None:
    publishing = steps.export_tables, steps.build_marts, steps.swap_warehouse
    for done, step in enumerate(publishing):
        on_progress("marts", done, len(publishing))
        step(ws, run_id)


def _count_vectors(ws: Workspace) -> int:
    with ws.store.read() as db:
        return vectors.count(db)
