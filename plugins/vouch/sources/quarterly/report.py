"""The last review as one user may see it."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from vouch.access.roles import require
from vouch.catalogue.sync import sync
from vouch.records import Role, Tier, User
from vouch.sources.quarterly import evidence_text, validity
from vouch.sources.quarterly.records import Action, Admission, Gap, Proposal, Report
from vouch.store.catalogue import proposals
from vouch.store.catalogue.proposals import Stored
from vouch.store.database import chunks
from vouch.store.documents import documents
from vouch.store.health import problems
from vouch.warehouse.builds import read_mart
from vouch.wiki.reading import topic_labels
from vouch.workspace import Workspace

_A_YEAR = timedelta(days=366)


def last_report(ws: Workspace, user: User) -> Report | None:
    """None before the first review. Gaps and the use of untrusted content are as of the last publish."""
    require(user, Role.REVIEWER)
    with ws.store.read() as db:
        reviewed_at = proposals.reviewed_at(db)
    return report_of(ws, user, reviewed_at) if reviewed_at else None


def report_of(ws: Workspace, user: User, reviewed_at: datetime) -> Report:
    sources = {source.id: source for source in sync(ws, strict=False).sources}
    with ws.store.read() as db:
        visible, stored = sorted(problems.visible_source_ids(db, user)), proposals.everything(db)
    stored = [each for each in stored if each.source_id in visible]
    labels, current, now = topic_labels(ws), validity.current_rows(ws), ws.now()
    decided = [
        each
        for each in stored
        if each.decided_at
        and (each.proposed_at >= reviewed_at or validity.dismissal_holds(each, now) or _was_applied_lately(each, now))
    ]
    undecided = [
        shown(each, labels, validity.why_stale(each, sources.get(each.source_id), current, now))
        for each in stored
        if each.state == "open"
    ]
    records = read_mart(ws, "source_quarters", among={"source_id": visible}) or []
    return Report(
        reviewed_at=reviewed_at,
        proposals=tuple(each for each in undecided if each.action is not Action.END_PROBATION),
        probations=tuple(each for each in undecided if each.action is Action.END_PROBATION),
        decided=tuple(shown(each, labels) for each in reversed(decided)),
        gaps=_gaps(ws, labels),
        untrusted=_admissions(ws, user, visible),
        too_little_history=tuple(row["source_id"] for row in records if row["is_enabled"] and not row["has_history"]),
    )


def _was_applied_lately(proposal: Stored, now: datetime) -> bool:
    return proposal.state == "applied" and proposal.decided_at is not None and now - proposal.decided_at <= _A_YEAR


def shown(stored: Stored, labels: Mapping[str, str], stale: str | None = None) -> Proposal:
    facts, action = stored.facts, Action(stored.action)
    return Proposal(
        id=str(stored.id),
        source=stored.source_id,
        action=action,
        tier=Tier(facts["tier"]),
        new_tier=facts["new_tier"] and Tier(facts["new_tier"]),
        reasons=tuple(facts["reasons"].split()),
        evidence=evidence_text.evidence(facts),
        impact=evidence_text.impact(action, facts),
        warning=evidence_text.warning(action, facts, labels),
        stale=stale,
        state=stored.state,
        decided_by=stored.decided_by,
        decided_at=stored.decided_at,
    )


def _gaps(ws: Workspace, labels: Mapping[str, str]) -> tuple[Gap, ...]:
    gaps = []
    for row in read_mart(ws, "quarterly_gaps") or ():
        topic = None if row["topic_id"] == "none" else row["topic_id"]
        label = labels.get(topic, "A topic that has since gone") if topic else "Outside every topic"
        gaps.append(Gap(topic, label, row["gap_count"], row["source_count"], row["needs_source"]))
    return tuple(gaps)


def _admissions(ws: Workspace, user: User, visible: Sequence[str]) -> tuple[Admission, ...]:
    rows = read_mart(ws, "untrusted_admissions", among={"source_id": visible}) or []
    with ws.store.read() as db:
        ids = sorted({row["document_id"] for row in rows})
        titles = {each.id: each.title for some in chunks(ids) for each in documents.find(db, user, *some)}
    rows = [row for row in rows if row["document_id"] in titles]
    return tuple(
        Admission(
            document=row["document_id"],
            source=row["source_id"],
            title=titles[row["document_id"]],
            admitted_by=row["decider_name"],
            admitted_at=row["admitted_at"],
            served=row["is_served"],
            quoted_count=row["quoted_count"],
            opened_count=row["opened_count"],
        )
        for row in rows
        if row["document_id"] in titles
    )
