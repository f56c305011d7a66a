"""Recommend a tier for a new source, from its sample and its checklist."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from vouch.catalogue.checklist import CHECKLISTS, is_met, needed
from vouch.records import Reason, Tier
from vouch.sources.source_preview import Sample

_BELOW = {Tier.VERIFIED: Tier.STANDARD, Tier.STANDARD: Tier.UNTRUSTED}


@dataclass(frozen=True)
class Recommendation:
    action: Literal["add", "check", "lower", "decline"]
    summary: str
    why: str


def recommend(tier: Tier, sample: Sample, answers: Mapping[str, bool], needs_checklist: bool = True) -> Recommendation:
    if tier is Tier.BLOCKED:
        return Recommendation("add", "Add it as blocked.", "Nothing is requested from a blocked source.")
    read = sample.read
    if not read:
        causes = (sample.error, *(document.error for document in sample.documents), *sample.passed_over)
        cause = next(filter(None, causes), "It lists no documents.")
        return Recommendation("decline", "Do not add it yet.", f"Nothing could be read. {cause}")
    of_sample = f"of {len(read)} sampled"
    if injected := sum(document.reason is Reason.INJECTION for document in read):
        return Recommendation("decline", "Do not add it.", f"{injected} {of_sample} held instructions for a model.")
    flagged = sum(document.is_flagged for document in read)
    doubtful = sum(bool({each.reason, each.warning} & {Reason.BIAS, Reason.CONTRADICTED}) for each in read)
    # One flagged document is what review is for; a pattern says something about the source.
    if doubtful > 1 and doubtful * 2 >= len(read):
        why = f"{doubtful} {of_sample} were biased or contradicted."
        return _lower(tier, why) if tier in _BELOW else Recommendation("decline", "Do not add it.", why)
    met, questions = is_met(tier, answers), CHECKLISTS.get(tier, {})
    if met is False:
        lacking = ", ".join(name for name in questions if answers.get(name) is False)
        return _lower(tier, f"The {tier} tier needs {needed(tier)} of {len(questions)}, and it lacks: {lacking}.")
    found = f"{flagged} {of_sample} would be flagged." if flagged else f"Nothing was flagged in {len(read)} sampled."
    if unread := len(sample.documents) - len(read):
        found += f" {unread} more could not be read."
    if met is None and needs_checklist:
        return Recommendation("check", f"Answer the checklist before trusting it as {tier}.", found)
    if flagged == len(read) or unread > len(read):
        return Recommendation("check", "Look at the sample before adding it.", found)
    approval = " Each of its documents will wait for an operator." if tier is Tier.UNTRUSTED else ""
    return Recommendation("add", f"Add it as {tier}.", found + approval)


def _lower(tier: Tier, why: str) -> Recommendation:
    return Recommendation("lower", f"Try it as {_BELOW[tier]} instead.", why)
