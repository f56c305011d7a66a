"""Stage 5 for operators: store an approval, edit, rejection or undo. `pipeline.review` is the entry point.

Each takes the document's `last_decision` as the operator saw it, and raises ConflictError if another has followed.
Without one, it raises that rather than overrule a different operator.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from vouch.catalogue.sync import stored_sources
from vouch.errors import ConflictError, UsageError
from vouch.intake.extraction import finish
from vouch.records import Content, Decision, Document, Outcome, Reason, Span, Stage, StageResult, Status, User, Version
from vouch.search.indexer import index_documents
from vouch.store import Connection, audit, marks
from vouch.store.documents import documents, duplicates, versions
from vouch.store.search import passages
from vouch.store.vetting import assessments, contested, decisions, outdated
from vouch.store.vetting.assessments import StageRun
from vouch.store.withdrawal import withdrawals
from vouch.vetting import conflicts, rejudge, system_decisions, tier_rules
from vouch.vetting.dry_run import DryRun
from vouch.vetting.factcheck.restatements import Restatement, statements_against
from vouch.vetting.inspection import find_document
from vouch.vetting.stages import rules_of
from vouch.vetting.subject import Subject
from vouch.workspace import Workspace

_ADMIT = Decision(Outcome.ADMIT)
_HOLD = Decision(Outcome.HOLD, Reason.OPERATOR)


@dataclass(frozen=True)
class Approved(Document):
    """`outdated` lists what the approval took out of service."""

    outdated: tuple[Restatement, ...]


def record_approval(
    ws: Workspace,
    user: User,
    reference: str,
    *,
    version: int | None = None,
    last_decision: str | None = None,
    remark: str | None = None,
    evidence_outdated: bool = False,
    only: Sequence[Restatement] | None = None,
) -> Approved:
    """Admit the latest version at its own tier, and dismiss its alarms for as long as their passages are unchanged.

    With `evidence_outdated`, every statement of what contradicts it also leaves answers, the wiki and evidence.
    `only` narrows that to some of `preview_outdated`'s statements, or to parts of them.
    """
    document, remasked = find_document(ws, user, reference), list[str]()
    retired: tuple[Restatement, ...] = ()
    if evidence_outdated:
        with ws.store.read() as db:
            seen = _decidable(db, user, document, version, last_decision)
        version, retired = seen.number, _narrowed(_statements_against(ws, user, seen), only)
    with ws.store.write() as db:
        latest = _decidable(db, user, document, version, last_decision, None if retired else Outcome.ADMIT)
        ruling = decisions.in_force(db, latest.id)[-1]
        in_question = bool(contested.contested_spans(db, [latest.id]))
        if retired or in_question or ruling.operator is None or ruling.decision.outcome is not Outcome.ADMIT:
            content, found = versions.content_of(db, latest.id), assessments.load_without_claims(db, latest.id)
            decision_id = _rule(ws, db, user, latest, _ADMIT, remark)
            keys = [system_decisions.finding_key(finding, content) for finding in system_decisions.alarms(found)]
            decisions.dismiss(db, decision_id, document.id, keys)
            if retired:
                with _remasking(db, remasked):
                    for each in retired:
                        version_id = versions.id_of(db, each.document, each.version)
                        outdated.mark_outdated(db, version_id, Span(each.start, each.end), decision_id)
        made = decisions.last_id(db, document.id)
    return Approved(**vars(_in_service(ws, user, document, made, remasked)), outdated=retired)


def preview_outdated(ws: Workspace, user: User, reference: str) -> tuple[Restatement, ...]:
    """What an approval with `evidence_outdated` would take out of service."""
    document = find_document(ws, user, reference)
    with ws.store.read() as db:
        latest = _decidable(db, user, document, None, document.last_decision)
    return _statements_against(ws, user, latest)


def record_rejection(
    ws: Workspace,
    user: User,
    reference: str,
    remark: str,
    *,
    version: int | None = None,
    last_decision: str | None = None,
) -> Document:
    """Reject the latest version. An earlier admitted one stays in service, or returns to it.

    If it was approved, what that dismissed or called outdated counts again.
    """
    if not remark.strip():
        raise UsageError("A rejection needs a reason. Give one; it is kept with the decision.")
    document, remasked = find_document(ws, user, reference), list[str]()
    with ws.store.write() as db:
        latest = _decidable(db, user, document, version, last_decision, Outcome.REJECT)
        with _remasking(db, remasked):
            made = _rule(ws, db, user, latest, Decision(Outcome.REJECT, Reason.OPERATOR), remark)
    return _in_service(ws, user, document, made, remasked)


def record_edit(
    ws: Workspace,
    user: User,
    reference: str,
    edited: Content,
    *,
    version: int | None = None,
    last_decision: str | None = None,
    remark: str | None = None,
) -> Document:
    """Store the operator's text as a new version, scan it, and approve it unless the scan raises a new alarm."""
    document = find_document(ws, user, reference)
    with ws.store.read() as db:
        original = _decidable(db, user, document, version, last_decision, Outcome.ADMIT, editing=True)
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
    results = {Stage.ALLOW_LIST: StageResult()} | dict(DryRun(ws).results(Subject(content, original.tier, original)))
    duration_s = (time.perf_counter() - started) / len(results)
    with ws.store.write() as db:
        _decidable(db, user, document, original.number, last_decision, Outcome.ADMIT, editing=True)
        arrival = versions.Arrival(original.url, ws.now(), original.redirects, edited_by=user.name)
        new = versions.add(db, document.id, content, original.tier, arrival)
        duplicates.link(db, new.content_hash)
        audit.append(db, ws.now(), user.name, "edit", document.id, version=new.number, content_hash=new.content_hash)
        for stage, result in results.items():
            assessments.save(db, new.id, result, StageRun(stage, rules_of(ws, stage), duration_s, ws.now(), gated=True))
        kept = {
            system_decisions.finding_key(f, before)
            for f in system_decisions.alarms(seen)
            if f.stage is Stage.FACT_CHECK
        }
        _decide_edit(ws, db, user, new, content, kept, remark)
        made = decisions.last_id(db, document.id)
    return _in_service(ws, user, document, made)


def record_undo(ws: Workspace, user: User, reference: str, *, last_decision: str | None = None) -> Document:
    """Take back the operator's decision in force on the latest version, which returns to where it stood before.

    Once the approved version is replaced or out of service, this only brings back what its approval called outdated.
    """
    document, remasked = find_document(ws, user, reference), list[str]()
    if restored := _restore_outdated(ws, user, document, last_decision):
        return restored
    with ws.store.write() as db:
        latest = _decidable(db, user, document, None, last_decision)
        *earlier, last = decisions.in_force(db, latest.id)
        if last.operator is None and not (latest.edited_by and not earlier):
            raise ConflictError(
                f"No operator has decided on version {latest.number} of {document.id}. "
                "To change its status, approve or reject it."
            )
        decisions.undismiss(db, last.id)
        # An edit has no earlier decision to return to. It is left unserved, behind the text that it replaced.
        decision, operator = (earlier[-1].decision, earlier[-1].operator) if earlier else (_HOLD, None)
        if decision.outcome is Outcome.ADMIT and operator is None:
            decision = _admitted_anew(ws, db, latest)
        with _remasking(db, remasked):
            outdated.unmark_outdated(db, last.id)
            made = decisions.record(db, latest, decision, ws.now(), operator, undoes_id=last.id)
        audit.append(db, ws.now(), user.name, "undo", document.id, version=latest.number, decision=last.id)
        system_decisions.close_stage(ws, db, latest, decision)
        if latest.edited_by and not earlier:
            _restore_original(ws, db, latest)
            made = decisions.last_id(db, document.id)
    return _in_service(ws, user, document, made, remasked)


def _restore_outdated(ws: Workspace, user: User, document: Document, last_decision: str | None) -> Document | None:
    """None if there is nothing to restore, or if the latest version has a decision of its own to undo."""
    remasked = list[str]()
    with ws.store.write() as db:
        marking = outdated.marking_decisions(db)
        if not (approvals := [each for each in decisions.of_document(db, document.id) if each.id in marking]):
            return None
        history, approval = versions.of_document(db, document.id), approvals[-1]
        in_play = documents.state_of(db, document.id) == "active" and history[-1].status is not Status.WITHDRAWN
        if in_play and any(each.operator for each in decisions.in_force(db, history[-1].id)[-1:]):
            return None
        conflicts.require_seen(db, history, user, last_decision, approval)
        with _remasking(db, remasked):
            outdated.unmark_outdated(db, approval.id)
        audit.append(db, ws.now(), user.name, "evidence.restored", document.id, decision=approval.id)
        last = decisions.last_id(db, document.id)
    return _in_service(ws, user, document, last, remasked)


def _statements_against(ws: Workspace, user: User, version: Version) -> tuple[Restatement, ...]:
    with ws.store.read() as db:
        content = versions.content_of(db, version.id)
        claims = assessments.load(db, version.id, content.text).claims
    if not (found := statements_against(ws, user, content, version.url, claims)):
        raise UsageError("No evidence contradicts this version. Approve it without marking any as outdated.")
    return found


def _narrowed(found: tuple[Restatement, ...], only: Sequence[Restatement] | None) -> tuple[Restatement, ...]:
    if only is None:
        return found
    if not only:
        raise UsageError("Nothing is left to mark as outdated. Keep some words, or approve it as it stands.")
    if not all(any(whole.holds(part) for whole in found) for part in only):
        raise ConflictError("The statements against it have changed, so nothing was decided. Look at it again.")
    return tuple(only)


def _restore_original(ws: Workspace, db: Connection, edit: Version) -> None:
    """Versions are never taken away, so the text that an edit replaced comes back as the next one, as it stood."""
    original = versions.of_document(db, edit.document_id)[edit.number - 2]
    content = versions.content_of(db, original.id)
    arrival = versions.Arrival(original.url, ws.now(), original.redirects, original.raw_hash, None, original.edited_by)
    restored = versions.add(db, edit.document_id, content, edit.tier, arrival)
    duplicates.link(db, restored.content_hash)
    assessments.copy(db, original.id, restored.id)
    stood = decisions.in_force(db, original.id)[-1]
    decision = stood.decision
    if stood.operator is None and decision.outcome is Outcome.ADMIT:
        decision = _admitted_anew(ws, db, restored)
    decisions.record(db, restored, decision, ws.now(), stood.operator, stood.remark)
    system_decisions.close_stage(ws, db, restored, decision)


def _admitted_anew(ws: Workspace, db: Connection, version: Version) -> Decision:
    """The tier may have dropped, or evidence returned, since the system admitted it."""
    admitted, source = replace(version, status=Status.ADMITTED), stored_sources(db)[version.source_id]
    return tier_rules.decide(
        system_decisions.case_of(db, admitted, versions.content_of(db, version.id), source), ws.settings
    )


def _lasting_title(content: Content) -> str:
    """Empty if it is only the text's first words, which would go on serving what an edit took out."""
    return "" if content.title == finish(Content("", content.text), content.extractor).title else content.title


def _decide_edit(
    ws: Workspace, db: Connection, user: User, new: Version, content: Content, kept: set[str], remark: str | None
) -> None:
    """A contradiction that the operator saw and left is their choice. An instruction to an AI reader is not."""
    case = system_decisions.case_of(db, new, content, stored_sources(db)[new.source_id])
    keys = {system_decisions.finding_key(finding, content) for finding in system_decisions.alarms(case.assessment)}
    if keys <= kept:
        decisions.dismiss(db, _rule(ws, db, user, new, _ADMIT, remark), new.document_id, keys)
    else:
        decision = tier_rules.decide(case, ws.settings)
        decisions.record(db, new, decision, ws.now())
        system_decisions.close_stage(ws, db, new, decision)


def _decidable(
    db: Connection,
    user: User,
    document: Document,
    number: int | None,
    last_decision: str | None,
    outcome: Outcome | None = None,
    *,
    editing: bool = False,
) -> Version:
    """The latest version, if `user` may decide it. The act agrees with an earlier decision that had its `outcome`."""
    history = versions.of_document(db, document.id)
    if document.reason is Reason.BLOCKED and history and history[-1].reason is not Reason.BLOCKED:
        raise ConflictError(
            f"Document {document.id} is blocked in sources.yml, so nobody can admit it. Lift the block there first."
        )
    if documents.state_of(db, document.id) != "active" or not history or history[-1].status is Status.WITHDRAWN:
        acts = withdrawals.list_receipts(db, user, document.id) if document.status is Status.WITHDRAWN else []
        who = f" by {acts[0].who}" if acts and acts[0].action != "reinstate" else ""
        raise ConflictError(
            f"Document {document.id} is {document.status}{who}, so there is nothing to decide. "
            "`vouch review list` shows what waits."
        )
    latest = history[-1]
    ruling = next(reversed(decisions.in_force(db, latest.id)), None)
    # An edit builds on an approval, but it would replace another edit.
    agrees = ruling and ruling.decision.outcome is outcome and not (editing and latest.edited_by)
    conflicts.require_seen(db, history, user, last_decision, None if agrees else ruling)
    if number is not None and number != latest.number:
        edit = f", an edit by {latest.edited_by}" if latest.edited_by else ""
        raise ConflictError(
            f"The latest version of {document.id} is {latest.number}{edit}, not {number}. Look at it again."
        )
    if latest.status is Status.UNDECIDED:
        raise ConflictError(
            f"Version {latest.number} of {document.id} has not been through the stages. Run `vouch run`."
        )
    return latest


def _rule(ws: Workspace, db: Connection, user: User, version: Version, decision: Decision, remark: str | None) -> int:
    system_decisions.close_stage(ws, db, version, decision)
    return decisions.record(db, version, decision, ws.now(), user.name, remark)


@contextmanager
def _remasking(db: Connection, document_ids: list[str]) -> Iterator[None]:
    """Adds to `document_ids` the served documents, copies too, whose outdated spans change meanwhile."""
    served = passages.served_version_ids(db)
    before = outdated.outdated_spans(db, served)
    yield
    after = outdated.outdated_spans(db, served)
    if changed := [id_ for id_ in {*before, *after} if before[id_] != after[id_]]:
        document_ids += passages.expire(db, changed)
        marks.advance_generation(db)


def _in_service(ws: Workspace, user: User, document: Document, made: int, others: Sequence[str] = ()) -> Document:
    """The result names the caller's own decision, even if a colleague's followed while the indexing went on."""
    index_documents(ws, [document.id, *others])
    rejudge.take_back_releases(ws)
    return replace(find_document(ws, user, document.id), last_decision=str(made))
