"""The review queue: one item a document, with why it waits and what Vouch would do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from vouch.catalogue.sync import stored_sources
from vouch.records import (
    Assessment,
    Claim,
    Content,
    Document,
    Effect,
    Finding,
    Outcome,
    Reason,
    Stage,
    Status,
    User,
    Verdict,
)
from vouch.store.documents import documents, versions
from vouch.store.vetting import assessments, contested, decisions
from vouch.vetting import system_decisions, tier_rules
from vouch.vetting.factcheck.corrections import Correction, corrected, correction_of
from vouch.vetting.factcheck.pages import Page
from vouch.vetting.inspection import inspect, list_documents
from vouch.workspace import Workspace

_PLAIN_BIAS = 0.5
_FLAGRANT_BIAS = 0.9


@dataclass(frozen=True)
class Advice:
    """`outcome` is None where only a person can tell."""

    why: str
    outcome: Outcome | None
    advice: str


@dataclass(frozen=True)
class Recommendation:
    """`outcome` is None where only a person can tell."""

    outcome: Outcome | None
    advice: str


@dataclass(frozen=True)
class Waiting(Document):
    recommendation: Recommendation


@dataclass(frozen=True)
class Item:
    """`findings` leaves out those dismissed before; `claims` are the ones with evidence against them."""

    document: Document
    content: Content
    served_text: str | None
    held_since: datetime | None
    dated: datetime
    bias: float | None
    findings: tuple[Finding, ...]
    claims: tuple[Claim, ...]
    advice: Advice
    waits: bool = True  # Whether it is still in the queue.
    corrections: tuple[Correction, ...] = ()

    @property
    def corrected_text(self) -> str:
        return corrected(self.content.text, self.corrections)


def queue(
    ws: Workspace, user: User, source_id: str | None = None, reason: Reason | None = None, status: Status = Status.HELD
) -> list[Document]:
    """Grouped by source and reason. A blocked document waits for nobody.

    With those that are held come those that stay in service, though a verified source has come to contradict them.
    """
    held = [d for d in list_documents(ws, user, source_id, status) if d.reason is not Reason.BLOCKED]
    if status is Status.HELD:
        with ws.store.read() as db:
            found = [each for id in contested.documents_in_question(db) for each in documents.find(db, user, id)]
        held += (
            replace(d, reason=Reason.CONTRADICTED)
            for d in found
            if d.status is Status.ADMITTED and source_id in (None, d.source)
        )
    return sorted((d for d in held if reason in (None, d.reason)), key=lambda d: (d.source, d.reason or "", d.url))


def with_recommendations(ws: Workspace, held: Sequence[Document]) -> list[Waiting]:
    """What to do follows from the reason and the bias score, so a long queue costs no text and no diff."""
    waiting = []
    with ws.store.read() as db:
        for document in held:
            assert document.version is not None
            bias = assessments.bias_of(db, versions.id_of(db, document.id, document.version))
            advice = advise(document.reason, tier_rules.Case(document.tier, Assessment((), bias)))
            waiting.append(Waiting(**vars(document), recommendation=Recommendation(advice.outcome, advice.advice)))
    return waiting


def open_item(ws: Workspace, user: User, reference: str) -> Item | None:
    """None if the document has no text to review any more."""
    detail = inspect(ws, user, reference)
    version, content = detail.version, detail.content
    if version is None or content is None:
        return None
    with ws.store.read() as db:
        case = system_decisions.case_of(db, version, content, stored_sources(db)[version.source_id])
        served = system_decisions.served_before(db, version)
        served_text = versions.content_of(db, served.id).text if served else None
        since = decisions.held_since(db, version.document_id)
    dated = version.published_at or version.fetched_at
    claims = tuple(c for c in detail.assessment.claims if c.verdict in (Verdict.CONTRADICTED, Verdict.DISPUTED))
    findings = tuple(sorted(case.assessment.findings, key=lambda f: (f.effect is Effect.NOTE, f.start)))
    document, bias = detail.document, case.assessment.bias.overall
    if in_question := document.status is Status.ADMITTED and case.has(Stage.FACT_CHECK, Effect.HOLD):
        document, served_text = replace(document, reason=Reason.CONTRADICTED), None
    advice = advise(Reason.CONTRADICTED if in_question else version.reason, case)
    if in_question:
        advice = replace(advice, why="A verified source has come to say otherwise. The rest of it stays in service.")
    waits, corrections = in_question or document.status is Status.HELD, _corrections(ws, content, claims)
    return Item(document, content, served_text, since, dated, bias, findings, claims, advice, waits, corrections)


def _corrections(ws: Workspace, content: Content, claims: Sequence[Claim]) -> tuple[Correction, ...]:
    """For each contradicted claim whose evidence agrees on the right value."""
    home, found = Page(content.title, content.text), list[Correction]()
    for claim in (each for each in claims if each.verdict is Verdict.CONTRADICTED):
        offered = set()
        for piece in (each for each in claim.evidence if each.stance == "contradicts"):
            with ws.store.read() as db:
                cited = versions.content_of(db, versions.id_of(db, piece.document, piece.version))
            offered.add(correction_of(claim, home, piece, Page(cited.title, cited.text)))
        found += filter(None, offered if len(offered) == 1 else ())
    return tuple(found)


def advise(reason: Reason | None, case: tier_rules.Case) -> Advice:
    bias = case.assessment.bias.overall or 0.0
    match reason:
        case Reason.INJECTION:
            why = "Part of it reads as an instruction to an AI reader."
            return Advice(why, Outcome.REJECT, "Reject it, unless the marked passage is meant for people.")
        case Reason.CONTRADICTED:
            why = "A verified source says otherwise."
            return Advice(why, None, "Compare the dates. Correct the claim, or approve if the evidence is outdated.")
        case Reason.BIAS if bias > _FLAGRANT_BIAS:
            return Advice(f"Its bias scores {bias:.2f}.", Outcome.REJECT, "Reject it: the slant runs all through it.")
        case Reason.BIAS:
            rise = "" if case.served_bias is None else f", and the served version's {case.served_bias:.2f}"
            return Advice(f"Its bias scores {bias:.2f}{rise}.", None, "Approve it if you want this view on record.")
        case Reason.DRASTIC_CHANGE:
            why = f"{case.changed_share:.0%} of it differs from the served version."
            return Advice(why, None, "Approve a rewrite; reject a page that became something else.")
        case Reason.UNDOES_EDIT:
            why = "It brings back text that an operator's edit replaced."
            return Advice(why, Outcome.REJECT, "Reject it to keep the edit in service, or edit it again.")
        case Reason.REMOVED_BEFORE:
            why = "An operator withdrew or rejected the same text at another address."
            return Advice(why, Outcome.REJECT, "Reject it, unless that decision was about the other copy alone.")
        case Reason.UNASSESSED:
            why = f"The models cannot assess its language ({case.assessment.bias.language})."
            return Advice(why, None, "Read it yourself. To stop being asked, list the language for its source.")
        case Reason.UNTRUSTED if bias < _PLAIN_BIAS:
            return Advice("Its source or author is untrusted.", Outcome.ADMIT, "Approve it: no check found a fault.")
        case Reason.UNTRUSTED:
            return Advice("Its source or author is untrusted.", None, f"Read it first: its bias scores {bias:.2f}.")
        case _:
            return Advice("An operator's decision put it here.", None, "Decide it again.")
