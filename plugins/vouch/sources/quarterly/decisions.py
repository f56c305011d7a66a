"""Apply or dismiss a proposal."""

from collections.abc import Mapping
from dataclasses import replace

from vouch.access.roles import require
from vouch.catalogue.checklist import CHECKLISTS
from vouch.catalogue.editor import editing
from vouch.catalogue.entries import Value
from vouch.catalogue.sync import Author, sync
from vouch.errors import ConflictError, NotFoundError, UsageError
from vouch.records import Role, Tier, User
from vouch.sources.quarterly import validity
from vouch.sources.quarterly.records import Action, Proposal
from vouch.sources.quarterly.report import shown
from vouch.store import audit
from vouch.store.catalogue import proposals
from vouch.store.catalogue.proposals import State, Stored
from vouch.store.health import problems
from vouch.wiki.reading import topic_labels
from vouch.workspace import Workspace


def apply(
    ws: Workspace,
    user: User,
    source_id: str,
    reason: str | None = None,
    *,
    checklist: Mapping[str, bool] | None = None,
    proposal_id: str | None = None,
) -> Proposal:
    """Edit sources.yml as proposed. A promotion needs the verified checklist; `proposal_id` refuses any other."""
    require(user, Role.ADMIN)
    with ws.store.lock(validity.LOCK):
        proposal, current = _open(ws, user, source_id, proposal_id), validity.current_rows(ws)
        detail: dict[str, object] = {"proposal": proposal.id, "reasons": proposal.facts["reasons"].split()}
        if proposal.action == Action.PROMOTE:
            detail["checklist"] = dict(checklist or {})
        with editing(ws, Author(user.name, (reason or "").strip() or "Quarterly review", detail)) as editor:
            source = next((each for each in editor.catalogue.sources if each.id == proposal.source_id), None)
            stale = validity.why_stale(proposal, source, current, ws.now())
            if stale or source is None:
                raise ConflictError(
                    f"The proposal for {proposal.source_id} is stale. {stale} Run `vouch report quarterly` again."
                )
            if proposal.action == Action.PROMOTE:
                _require_checklist(checklist or {})
            editor.change(source, _changes(proposal))
        with ws.store.write() as db:
            proposals.decide(db, proposal.id, "applied", user.name, ws.now())
    return _decided(ws, user, proposal, "applied")


def dismiss(ws: Workspace, user: User, source_id: str, reason: str, *, proposal_id: str | None = None) -> Proposal:
    """Later reviews leave it out for `dismissal_days`, unless they find a new reason for it."""
    require(user, Role.ADMIN)
    if not reason.strip():
        raise UsageError("A dismissal needs a reason. Give one, so that the next reviewer knows why.")
    with ws.store.lock(validity.LOCK):
        proposal = _open(ws, user, source_id, proposal_id)
        with ws.store.write() as db:
            proposals.decide(db, proposal.id, "dismissed", user.name, ws.now())
            remark_id = audit.add_remark(db, proposal.source_id, reason.strip())
            action = f"source.{proposal.action}_dismissed"
            audit.append(db, ws.now(), user.name, action, proposal.source_id, remark_id, proposal=proposal.id)
    return _decided(ws, user, proposal, "dismissed")


def _open(ws: Workspace, user: User, source_id: str, proposal_id: str | None) -> Stored:
    sync(ws, strict=False)
    with ws.store.read() as db:
        visible, stored = problems.visible_source_ids(db, user), proposals.everything(db)
    for each in stored:
        if each.state == "open" and each.source_id in visible and each.source_id.casefold() == source_id.casefold():
            if proposal_id not in (None, str(each.id)):
                raise ConflictError(f"A newer review has replaced the proposal for {each.source_id}. Look at it again.")
            return each
    raise NotFoundError(f"There is no open proposal for {source_id!r}. `vouch report quarterly` lists them.")


def _require_checklist(answers: Mapping[str, bool]) -> None:
    if open_items := [f"  {name}: {text}" for name, text in CHECKLISTS[Tier.VERIFIED].items() if not answers.get(name)]:
        advice = "Confirm them with `--meets all`, or dismiss the proposal."
        raise UsageError(
            "\n".join(["A verified source meets all of its checklist. Not confirmed:", *open_items, advice])
        )


def _changes(proposal: Stored) -> dict[str, Value | None]:
    match proposal.action:
        case Action.PRUNE:
            return {"enabled": False}
        case Action.END_PROBATION:
            return {"probation_until": None}
        case _:
            return {"tier": proposal.facts["new_tier"]}


def _decided(ws: Workspace, user: User, proposal: Stored, state: State) -> Proposal:
    return shown(replace(proposal, state=state, decided_by=user.name, decided_at=ws.now()), topic_labels(ws))
