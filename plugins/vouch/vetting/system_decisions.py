"""Stage 5 for the system: gather a stored version's case, and record the decision."""

from dataclasses import replace

from vouch.catalogue.entries import Kind, Source
from vouch.records import (
    BREADCRUMBS,
    MENU_LABEL,
    SITE_NAME,
    Assessment,
    Content,
    Decision,
    Effect,
    Finding,
    Outcome,
    Reason,
    Stage,
    StageResult,
    Status,
    Tier,
    Version,
)
from vouch.store import Connection
from vouch.store.documents import addresses, versions
from vouch.store.health import runs
from vouch.store.intake import reextractions
from vouch.store.vetting import assessments, decisions, lost_evidence
from vouch.store.vetting.assessments import StageRun
from vouch.store.vetting.contested import dismissal_key
from vouch.text.blocks import split_blocks, unwrap
from vouch.text.links import targets
from vouch.text.sentences import sentences_of
from vouch.vetting import tier_rules
from vouch.workspace import Workspace

# People rewrite their own files and notes freely.
_FREELY_EDITED = (Kind.FOLDER, Kind.GIT, Kind.CONFLUENCE, Kind.ADDED)
RULES = "policy/1"


def finding_key(finding: Finding, content: Content) -> str:
    """Equal for as long as the passage that the finding is about is unchanged."""
    # A site that rearranges its menu has not changed the page that a reviewer passed.
    metadata = [each for each in content.metadata.items() if each[0] not in (BREADCRUMBS, MENU_LABEL, SITE_NAME)]
    unseen = [content.title, content.hidden, sorted(metadata)]
    return dismissal_key(finding.code, unwrap(finding.span.of(content.text)) or unseen)


def alarms(assessment: Assessment) -> list[Finding]:
    return [finding for finding in assessment.findings if finding.effect in (Effect.HOLD, Effect.REJECT)]


def case_of(
    db: Connection, version: Version, content: Content, source: Source, found: Assessment | None = None
) -> tier_rules.Case:
    """From what the stages stored, unless a fresh assessment is `found`."""
    assessment = found or assessments.load_without_claims(db, version.id)
    if dismissed := decisions.dismissed(db, version.document_id):
        kept = tuple(finding for finding in assessment.findings if finding_key(finding, content) not in dismissed)
        assessment = replace(assessment, findings=kept)
    admitted = version.status is Status.ADMITTED
    settled = admitted and not _owes_its_release(db, version, content, assessment)
    case = tier_rules.Case(version.tier, assessment, tuple(source.languages), settled)
    case = replace(case, removed_before=not admitted and addresses.is_removed_elsewhere(db, version))
    served = None if admitted else served_before(db, version)
    if served is None:
        return case
    before = versions.content_of(db, served.id)
    undoes_edit = not version.edited_by and _undoes_edit(db, served, before.text, content.text)
    case = replace(case, served_bias=assessments.bias_of(db, served.id).overall, undoes_edit=undoes_edit)
    # Other text from the same bytes comes from a new extractor, not from an edit.
    same_bytes = version.raw_hash is not None and version.raw_hash == served.raw_hash
    if source.kind in _FREELY_EDITED or (same_bytes and before.extractor != content.extractor):
        return case
    return replace(case, changed_share=tier_rules.changed_share(before.text, content.text))


def _owes_its_release(db: Connection, version: Version, content: Content, assessment: Assessment) -> bool:
    """Whether it is contradicted, and got in only because the evidence that held it or an earlier version was away."""
    claims = {unwrap(f.span.of(content.text)) for f in alarms(assessment) if f.stage is Stage.FACT_CHECK}
    if not claims:
        return False
    was_held = any(each.decision.reason is Reason.CONTRADICTED for each in decisions.in_force(db, version.id))
    return was_held or not claims.isdisjoint(lost_evidence.claims_once_held(db, version))


def served_before(db: Connection, version: Version) -> Version | None:
    """The version that stays in service while this one waits."""
    earlier = versions.of_document(db, version.document_id)[: version.number - 1] if version.number > 1 else []
    return next((other for other in reversed(earlier) if other.status is Status.ADMITTED), None)


def _undoes_edit(db: Connection, served: Version, served_text: str, text: str) -> bool:
    """Whether `text` is what an operator edited into the served version, or has any of what they took out of that."""
    if not served.edited_by:
        return False
    earlier = versions.of_document(db, served.document_id)[: served.number]
    original = versions.content_of(db, next(other.id for other in reversed(earlier) if not other.edited_by)).text
    taken_out = _statements(original) - _statements(served_text)
    return text == original != served_text or not taken_out.isdisjoint(_statements(text))


def _statements(text: str) -> set[str]:
    """Its sentences, and the lines of its headings, tables and code."""
    found = set()
    for block in split_blocks(text):
        found.update([span.of(text) for span in sentences_of(text, block)] or block.span.of(text).splitlines())
    return set(map(unwrap, found)) - {""}


def foresee(ws: Workspace, db: Connection, version: Version, case: tier_rules.Case) -> Decision:
    """What stage 5 will decide."""
    return _judge(ws, db, version, case)[0]


def decide(ws: Workspace, db: Connection, version: Version, case: tier_rules.Case) -> Decision:
    decision, ruling = _judge(ws, db, version, case)
    # A weak signal is for the queue alone.
    if case.has(Stage.SANITISE, Effect.REJECT) and version.tier is Tier.VERIFIED and version.status is Status.UNDECIDED:
        source_id = version.source_id
        message = f"A page of the verified source {source_id} addresses AI readers. The site may be compromised."
        runs.raise_alert(db, ws.now(), "injection", version.document_id, message)
    if ruling is None:
        decisions.record(db, version, decision, ws.now())
    elif ruling.version_id != version.id:
        decisions.record(db, version, decision, ws.now(), ruling.operator, "The same text was decided before.")
    return decision


def close_stage(ws: Workspace, db: Connection, version: Version, decision: Decision) -> None:
    """For a decision made outside a run. One row needs no batch gate: the store's constraints hold the invariants."""
    run = StageRun(Stage.REVIEW, RULES, 0.0, ws.now(), gated=True)
    assessments.save(db, version.id, StageResult(), run, decision.outcome)


def _judge(
    ws: Workspace, db: Connection, version: Version, case: tier_rules.Case
) -> tuple[Decision, decisions.Recorded | None]:
    decision = tier_rules.decide(case, ws.settings)
    ruling = _operator_ruling(db, version)
    if ruling is None:
        return decision, None
    # An approval covers the visible text, and so not an instruction that was hidden beside it later.
    # An edit of that text is the newer decision.
    approved_earlier = ruling.version_id != version.id and ruling.decision.outcome is Outcome.ADMIT
    if approved_earlier and decision.reason in (Reason.INJECTION, Reason.UNDOES_EDIT):
        return decision, None
    if approved_earlier and _leads_elsewhere(db, version, ruling.version_id):
        return decision, None
    return ruling.decision, ruling


def _leads_elsewhere(db: Connection, version: Version, approved_id: int) -> bool:
    """Whether it has an address that neither the approved version had, nor a later reading of that one's bytes."""
    approved = versions.get(db, approved_id)
    history = versions.of_document(db, version.document_id)[approved.number - 1 : version.number]
    readings = [each for each in history if each == approved or approved in reextractions.earlier_readings(db, each)]
    known = {target for each in readings for target in targets(versions.links_of(db, each.id) or ())}
    return not known.issuperset(targets(versions.links_of(db, version.id) or ()))


def _operator_ruling(db: Connection, version: Version) -> decisions.Recorded | None:
    """An operator's decision in force on this text of this document, in whichever version it was made."""
    if version.number == 1 and version.status is Status.UNDECIDED:
        return None
    # A better reading of the same bytes is the same text.
    hashes = {each.content_hash for each in (version, *reextractions.earlier_readings(db, version))}
    for other in reversed(versions.of_document(db, version.document_id)[: version.number]):
        if other.content_hash in hashes:
            for last in decisions.in_force(db, other.id)[-1:]:
                if last.operator and (other.id == version.id or last.decision.outcome is not Outcome.WITHDRAW):
                    return last
    return None
