"""Compare earlier decisions with what today's rules and models would decide. Nothing is decided here."""

from dataclasses import dataclass

from vouch.catalogue.sync import stored_sources, sync
from vouch.records import Reason, Stage, Status
from vouch.store.documents import versions
from vouch.store.vetting import assessments, decisions
from vouch.vetting import system_decisions
from vouch.vetting.dry_run import DryRun
from vouch.vetting.stages import OnProgress, rules_of
from vouch.vetting.subject import Subject
from vouch.workspace import Workspace


@dataclass(frozen=True)
class Difference:
    document: str
    url: str
    version: int
    was: Status
    becomes: Status
    reason: Reason | None


@dataclass(frozen=True)
class Recheck:
    version_ids: tuple[int, ...]
    changes: tuple[Difference, ...]


def preview(ws: Workspace, every: bool, on_progress: OnProgress) -> Recheck:
    sync(ws)
    rules = {stage: rules_of(ws, stage) for stage in (Stage.SANITISE, Stage.BIAS, Stage.FACT_CHECK)}
    with ws.store.read() as db:
        sources, due = stored_sources(db), assessments.judged_by_other_rules(db, None if every else rules)
    dry_run, changes = DryRun(ws), []
    for done, version in enumerate(due, 1):
        with ws.store.read() as db:
            content = versions.content_of(db, version.id)
        found = dry_run.assess(Subject(content, version.tier, version))
        with ws.store.read() as db:
            case = system_decisions.case_of(db, version, content, sources[version.source_id], found)
            decision = system_decisions.foresee(ws, db, version, case)
        becomes = decisions.STATUS_AFTER[decision.outcome]
        # Stage 1 is not run again, so what it rejected stays rejected.
        if becomes is not version.status and version.reason is not Reason.BLOCKED:
            changes.append(
                Difference(version.document_id, version.url, version.number, version.status, becomes, decision.reason)
            )
        on_progress(done, len(due))
    return Recheck(tuple(version.id for version in due), tuple(changes))
