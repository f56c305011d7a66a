"""A dry run: take a text through stages 2 to 5 without storing anything."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from types import ModuleType

from vouch.catalogue.sync import sync
from vouch.records import Assessment, Bias, Claim, Content, Finding, Outcome, Reason, Stage, StageResult, Tier
from vouch.text.blocks import split_blocks
from vouch.text.secrets import mask_secrets
from vouch.vetting import bias, factcheck, sanitise, tier_rules
from vouch.vetting.subject import Subject
from vouch.workspace import Workspace

_OPENING_CHARS = 1000
# The stages that read nothing but the text, so that their results can be cached by it.
SCANS: dict[Stage, ModuleType] = {Stage.SANITISE: sanitise, Stage.BIAS: bias}


@dataclass(frozen=True)
class Trial:
    decision: Outcome
    reason: Reason | None
    warning: Reason | None
    findings: tuple[Finding, ...]
    claims: tuple[Claim, ...]
    bias: Bias


def typed(text: str) -> Content:
    """Text with the offsets that it was given with, and its secrets masked. An opening heading is its title."""
    text = mask_secrets(text)
    opening = split_blocks(text[:_OPENING_CHARS])[:1]
    return Content("".join(block.heading for block in opening), text)


class DryRun:
    """Tries any number of texts against the evidence in service."""

    def __init__(self, ws: Workspace) -> None:
        sync(ws, strict=False)
        self._ws = ws
        self._checker = factcheck.FactChecker(ws)

    def check(self, content: Content, tier: Tier, languages: tuple[str, ...] = ()) -> Trial:
        found = self.assess(Subject(content, tier))
        decision = tier_rules.decide(tier_rules.Case(tier, found, languages), self._ws.settings)
        return Trial(decision.outcome, decision.reason, decision.warning, found.findings, found.claims, found.bias)

    def verify(self, text: str) -> Claim:
        return self._checker.verify(text)

    def assess(self, subject: Subject) -> Assessment:
        found = Assessment()
        for stage, result in self.results(subject):
            found = _with(found, stage, result)
        return found

    def results(self, subject: Subject) -> Iterator[tuple[Stage, StageResult]]:
        for stage, scan in SCANS.items():
            result = scan.assess(self._ws, subject)
            yield stage, result
            subject = replace(subject, earlier=_with(subject.earlier, stage, result))
        yield Stage.FACT_CHECK, self._checker.assess(subject)


def _with(found: Assessment, stage: Stage, result: StageResult) -> Assessment:
    scores = Bias(**result.scores) if stage is Stage.BIAS else found.bias
    return Assessment(found.findings + result.findings, scores, found.claims + result.claims)
