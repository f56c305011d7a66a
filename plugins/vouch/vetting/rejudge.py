"""Judge decided versions again at an operator's request, without waiting for a run that holds the vetting lock.

Each version is one transaction, and needs no batch gate for the reason that an operator's decision needs none.
"""

import time
from collections.abc import Collection

from vouch.catalogue.sync import stored_sources
from vouch.errors import NotFoundError
from vouch.records import Stage, Status, Version
from vouch.search.indexer import index_documents
from vouch.store import Connection
from vouch.store.documents import documents, versions
from vouch.store.search import passages
from vouch.store.vetting import assessments, claims
from vouch.store.vetting.assessments import StageRun
from vouch.vetting import factcheck, system_decisions
from vouch.vetting.returned_evidence import contested_again
from vouch.vetting.stages import rules_of
from vouch.vetting.subject import stored_subject
from vouch.workspace import Workspace

# A released hold can bring new evidence into service, but such chains are short; the next run takes what is left.
_ROUNDS = 3


def bring_into_service(ws: Workspace, document_ids: Collection[str]) -> None:
    """Index these documents, first deciding the versions whose tier changed while they were out."""
    with ws.store.write() as db:
        for version in assessments.waiting_for(db, Stage.REVIEW):
            if version.document_id in document_ids and _is_decided(db, version):
                _decide(ws, db, version)
    for document_id in document_ids:
        index_documents(ws, [document_id])


def rejudge(ws: Workspace, also: Collection[str] = ()) -> dict[str, bool]:
    """Check again what rested on evidence that has left or returned, and the documents in `also`.

    Returns each document that was checked, and whether that released it from a hold.
    """
    with ws.store.read() as db:
        due = {version_id for document_id in also for version_id in _current_version_ids(db, document_id)}
    released: dict[str, bool] = {}
    for _ in range(_ROUNDS):
        due |= contested_again(ws)
        with ws.store.read() as db:
            due.update(claims.resting_on_lost_evidence(db))
            batch = [version for id_ in sorted(due) if _is_decided(db, version := versions.get(db, id_))]
        if not batch:
            break
        checker, due = factcheck.FactChecker(ws), set()
        for version in batch:
            freed = _check_again(ws, checker, version) is Status.ADMITTED and version.status is Status.HELD
            released[version.document_id] = freed or released.get(version.document_id, False)
            index_documents(ws, [version.document_id])
    return released


def take_back_releases(ws: Workspace) -> None:
    """After a decision that may have brought evidence back. Holds whose evidence it took away wait for the next run."""
    if contested_again(ws):
        rejudge(ws)


def _check_again(ws: Workspace, checker: factcheck.FactChecker, version: Version) -> Status | None:
    started = time.perf_counter()
    try:
        subject = stored_subject(ws, version)
    except NotFoundError:  # Purged meanwhile.
        return None
    result = checker.assess(subject)
    duration_s = time.perf_counter() - started
    run = StageRun(Stage.FACT_CHECK, rules_of(ws, Stage.FACT_CHECK), duration_s, ws.now(), gated=True)
    with ws.store.write() as db:
        if not _is_decided(db, version := versions.get(db, version.id)):
            return None
        assessments.save(db, version.id, result, run)
        _decide(ws, db, version)
        return versions.get(db, version.id).status


def _decide(ws: Workspace, db: Connection, version: Version) -> None:
    case = system_decisions.case_of(
        db, version, versions.content_of(db, version.id), stored_sources(db)[version.source_id]
    )
    system_decisions.close_stage(ws, db, version, system_decisions.decide(ws, db, version, case))


def _is_decided(db: Connection, version: Version) -> bool:
    """One that is on its way through the stages, or that a gate set aside, is left to the run."""
    return (
        version.status in (Status.ADMITTED, Status.HELD, Status.REJECTED)
        and documents.state_of(db, version.document_id) == "active"
        and assessments.has_cleared(db, version.id, Stage.FACT_CHECK)
    )


def _current_version_ids(db: Connection, document_id: str) -> set[int]:
    latest = [version.id for version in versions.of_document(db, document_id)[-1:]]
    return {id_ for id_ in (*latest, passages.served_version_id(db, document_id)) if id_}
