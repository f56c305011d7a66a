"""Stage 5 for operators: approve, edit, reject and undo. Each is in service, or out of it, when the call returns."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from vouch.catalogue.sync import stored_sources
from vouch.errors import ConflictError, UsageError
from vouch.intake.extraction import finish
from vouch.records import Content, Decision, Document, Outcome, Reason, Stage, StageResult, Status, User, Version
from vouch.search.indexing import index_documents
from vouch.store import (
    Connection,
    assessments,
    audit,
    copies,
    decisions,
    documents,
    outdated,
    passages,
    versions,
)
from vouch.store.assessments import StageRun
from vouch.vetting import deciding, policy
from vouch.vetting.inspecting import find_document
from vouch.vetting.stages import rules_of
from vouch.vetting.subject import Subject
from vouch.vetting.trial import Trials
from vouch.workspace import Workspace

_ADMIT = Decision(Outcome.ADMIT)
_HOLD = Decision(Outcome.HOLD, Reason.OPERATOR)


def approve(
    ws: Workspace,
    user: User,
    reference: str,
    *,
    version: int | None = None,
    remark: str | None = None,
    evidence_outdated: bool = False,
) -> Document:
    """Admit the latest version at its own tier, and dismiss its alarms for as long as their passages are unchanged.

    With `evidence_outdated`, the spans that contradict it also leave answers, the wiki and evidence.
    """
    document, remasked = find_document(ws, user, reference), list[str]()
    with ws.store.write() as db:
        latest = _decidable(db, document, version)
        if latest.status is not Status.ADMITTED:
            content = versions.content_of(db, latest.id)
            found = assessments.load(db, latest.id, content.text)
            decision_id = _rule(ws, db, user, latest, _ADMIT, remark)
            keys = [deciding.finding_key(finding, content) for finding in deciding.alarms(found)]
            decisions.dismiss(db, decision_id, document.id, keys)
            if evidence_outdated:
                against = [e for claim in found.claims for e in claim.evidence if e.stance == "contradicts"]
                if not against:
                    raise UsageError(
                        "No evidence contradicts this version. Approve it without marking any as outdated."
                    )
                with _remasking(db, remasked):
                    for passage in against:
                        version_id = versions.id_of(db, passage.document, passage.version)
                        outdated.mark_outdated(db, version_id, passage.span, decision_id)
    return _in_service(ws, user, document, remasked)


def reject(ws: Workspace, user: User, reference: str, remark: str, *, version: int | None = None) -> Document:
    """Reject the latest version. An earlier admitted one stays in service, or returns to it."""
    if not remark.strip():
        raise UsageError("A rejection needs a reason. Give one; it is kept with the decision.")
    document = find_document(ws, user, reference)
    with ws.store.write() as db:
        _rule(ws, db, user, _decidable(db, document, version), Decision(Outcome.REJECT, Reason.OPERATOR), remark)
    return _in_service(ws, user, document)


def edit(
    ws: Workspace, user: User, reference: str, edited: Content, *, version: int | None = None, remark: str | None = None
) -> Document:
    """Store the operator's text as a new version, scan it, and approve it unless the scan raises a new alarm."""
    document = find_document(ws, user, reference)
    with ws.store.read() as db:
        original = _decidable(db, document, version)
        before = versions.content_of(db, original.id)
        seen = assessments.load_without_claims(db, original.id)
    title = edited.title or _lasting_title(before)
    content = replace(edited, title=title, authors=before.authors, published_at=before.published_at)
    # Pasted text can carry invisible characters, just as a file can.
    content = finish(content, content.extractor)
    if not content.text:
        raise UsageError("The edited text is empty. To keep the document out, reject it.")
    # Scanned before it is stored, so that a model's failure leaves the queue as it was.
    started = time.perf_counter()
    results = {Stage.ALLOW_LIST: StageResult()} | dict(Trials(ws).results(Subject(content, original.tier, original)))
    duration_s = (time.perf_counter() - started) / len(results)
    with ws.store.write() as db:
        _decidable(db, document, original.number)
        arrival = versions.Arrival(original.url, ws.now(), original.redirects, edited_by=user.name)
        new = versions.add(db, document.id, content, original.tier, arrival)
        copies.link(db, new.content_hash)
        audit.append(db, ws.now(), user.name, "edit", document.id, version=new.number, content_hash=new.content_hash)
        for stage, result in results.items():
            assessments.save(db, new.id, result, StageRun(stage, rules_of(ws, stage), duration_s, ws.now(), gated=True))
        kept = {deciding.finding_key(f, before) for f in deciding.alarms(seen) if f.stage is Stage.FACT_CHECK}
        _decide_edit(ws, db, user, new, content, kept, remark)
    return _in_service(ws, user, document)


def undo(ws: Workspace, user: User, reference: str) -> Document:
    """Take back the operator's decision in force on the latest version, which returns to where it stood before."""
    document, remasked = find_document(ws, user, reference), list[str]()
    with ws.store.write() as db:
        latest = _decidable(db, document, None)
        *earlier, last = decisions.standing(db, latest.id)
        if last.operator is None:
            raise ConflictError(
                f"No operator has decided on version {latest.number} of {document.id}. "
                "To change its status, approve or reject it."
            )
        decisions.undismiss(db, last.id)
        with _remasking(db, remasked):
            outdated.unmark_outdated(db, last.id)
        # An approved edit has no earlier decision to return to, so it waits for one.
        decision, operator = (earlier[-1].decision, earlier[-1].operator) if earlier else (_HOLD, None)
        if decision.outcome is Outcome.ADMIT and operator is None:
            # The tier may have dropped since the system admitted it.
            found, source = assessments.load_without_claims(db, latest.id), stored_sources(db)[latest.source_id]
            case = policy.Case(latest.tier, found, source.languages, admitted_before=True)
            decision = policy.decide(case, ws.settings)
        decisions.record(db, latest, decision, ws.now(), operator, undoes_id=last.id)
        audit.append(db, ws.now(), user.name, "undo", document.id, version=latest.number, decision=last.id)
        deciding.close_stage(ws, db, latest, decision)
    return _in_service(ws, user, document, remasked)


def _lasting_title(content: Content) -> str:
    """Empty if it is only the text's first words, which would go on serving what an edit took out."""
    return "" if content.title == finish(Content("", content.text), content.extractor).title else content.title


def _decide_edit(
    ws: Workspace, db: Connection, user: User, new: Version, content: Content, kept: set[str], remark: str | None
) -> None:
    """A contradiction that the operator saw and left is their choice. An instruction to an AI reader is not."""
    case = deciding.case_of(db, new, content, stored_sources(db)[new.source_id])
    keys = {deciding.finding_key(finding, content) for finding in deciding.alarms(case.assessment)}
    if keys <= kept:
        decisions.dismiss(db, _rule(ws, db, user, new, _ADMIT, remark), new.document_id, keys)
    else:
        decision = policy.decide(case, ws.settings)
        decisions.record(db, new, decision, ws.now())
        deciding.close_stage(ws, db, new, decision)


def _decidable(db: Connection, document: Document, number: int | None) -> Version:
    history = versions.of_document(db, document.id)
    if document.reason is Reason.BLOCKED and history and history[-1].reason is not Reason.BLOCKED:
        raise ConflictError(
            f"Document {document.id} is blocked in sources.yml, so nobody can admit it. Lift the block there first."
        )
    if documents.state_of(db, document.id) != "active" or not history or history[-1].status is Status.WITHDRAWN:
        raise ConflictError(
            f"Document {document.id} is {document.status}, so there is nothing to decide. "
            "`vouch review list` shows what waits."
        )
    latest = history[-1]
    if number is not None and number != latest.number:
        raise ConflictError(f"The latest version of {document.id} is {latest.number}, not {number}. Look at it again.")
    if latest.status is Status.UNDECIDED:
        raise ConflictError(
            f"Version {latest.number} of {document.id} has not been through the stages. Run `vouch run`."
        )
    return latest


def _rule(ws: Workspace, db: Connection, user: User, version: Version, decision: Decision, remark: str | None) -> int:
    deciding.close_stage(ws, db, version, decision)
    return decisions.record(db, version, decision, ws.now(), user.name, remark)


@contextmanager
def _remasking(db: Connection, document_ids: list[str]) -> Iterator[None]:
    """Adds to `document_ids` the served documents, copies too, whose outdated spans change meanwhile."""
    served = passages.served_version_ids(db)
    before = outdated.outdated_spans(db, served)
    yield
    after = outdated.outdated_spans(db, served)
    document_ids += passages.expire(db, [id_ for id_ in {*before, *after} if before[id_] != after[id_]])


def _in_service(ws: Workspace, user: User, document: Document, others: Sequence[str] = ()) -> Document:
    index_documents(ws, [document.id, *others])
    return find_document(ws, user, document.id)
