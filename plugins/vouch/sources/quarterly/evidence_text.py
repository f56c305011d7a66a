"""A proposal's numbers as sentences. The facts are its rows of `source_quarters` and `quarterly_proposals`."""

from collections.abc import Mapping
from typing import Any

from vouch.records import Tier
from vouch.sources.quarterly.records import Action, Proposal
from vouch.text.plurals import counted, first_few

Facts = Mapping[str, Any]
_KEPT_OUT = {
    "injections": ("injection_count", "for instructions aimed at an AI reader"),
    "contradictions": ("contradicted_count", "for claims that verified sources contradict"),
    "rejections": ("rejected_count", "for bias, or by a reviewer"),
}
# By new tier, which a pruned source lacks: what happens to the source, and to its documents.
_CHANGES = {
    None: ("It is disabled and no longer fetched.", "What it gave stays in service, and is never refreshed."),
    Tier.VERIFIED: ("It ranks highest.", "Its text becomes evidence that can hold other sources' documents."),
    Tier.STANDARD: ("It ranks lower and stops being evidence.", "The next run decides its documents again."),
    Tier.UNTRUSTED: (
        "It is disabled.",
        "In the next run, what the system admitted leaves service and waits for review.",
    ),
}
_TOPICS_NAMED = 3


def headline(proposal: Proposal) -> str:
    if proposal.action is Action.END_PROBATION:
        return f"End the probation of {proposal.source}"
    tiers = f" from {proposal.tier} to {proposal.new_tier}" if proposal.new_tier else ""
    return f"{proposal.action.capitalize()} {proposal.source}{tiers}"


def evidence(facts: Facts) -> tuple[str, ...]:
    return tuple(sentence for reason in facts["reasons"].split() for sentence in _evidence(reason, facts))


def impact(action: Action, facts: Facts) -> tuple[str, ...]:
    if action is Action.END_PROBATION:
        return ("It keeps its tier, and later reviews may propose a promotion.",)
    change, to_documents = _CHANGES[facts["new_tier"]]
    if not facts["served_count"]:
        return change, "Nothing from it is in service."
    articles, quotes = facts["article_count"], facts["quoted_count"]
    reliance = [
        f"{counted(facts['served_count'], 'document')} in service",
        f"cited in {counted(articles, 'wiki article')}" if articles else "not in the wiki",
        f"quoted {counted(quotes, 'time')} in answers" if quotes else "not quoted in answers",
    ]
    return f"{change} {to_documents}", f"{'; '.join(reliance)}."


def warning(action: Action, facts: Facts, labels: Mapping[str, str]) -> str | None:
    stops = action is Action.PRUNE or facts["new_tier"] == Tier.UNTRUSTED
    names = [f"“{labels[topic]}”" for topic in (facts["sole_topic_ids"] or "").split() if topic in labels]
    if not (stops and names):
        return None
    noun = "topics" if len(names) > 1 else "topic"
    return f"It is the only source of the {noun} {first_few(names, _TOPICS_NAMED)}. Look for another."


def _evidence(reason: str, facts: Facts) -> list[str]:
    versions = counted(facts["version_count"], "new version")
    if reason in _KEPT_OUT:
        count, why = _KEPT_OUT[reason]
        return [f"Kept out {why}: {facts[count]:,} of {versions}."]
    match reason:
        case "unreliable":
            return [f"{_fetches(facts)} The last failure: {(facts['last_cause'] or 'unknown').replace('_', ' ')}."]
        case "down":
            return [f"Every fetch has failed for {counted(facts['down_days'], 'day')}."]
        case "bias_drift":
            scores = f"{facts['earlier_bias_score']:.2f} to {facts['late_bias_score']:.2f}"
            return [
                f"Its mean bias rose from {scores}, over its last {counted(facts['late_scored_count'], 'version')}."
            ]
        case "flags":
            flags, quotes = counted(facts["flag_count"], "time"), counted(facts["quoted_count"], "time")
            return [f"Answers quoted it {quotes}, and users flagged it as wrong {flags}."]
        case "probation_served":
            return [
                f"Its probation ran out on {facts['probation_until']}, and no rule speaks against it.",
                _fetches(facts),
            ]
        case "steady":
            clean = f"Nothing was kept out or flagged as wrong, in {versions}."
            return [_fetches(facts), clean, f"The mean bias of what it serves is {facts['served_bias_score']:.2f}."]
    # A team's own rule may give a reason that Vouch has no sentence for.
    return [f"{reason.replace('_', ' ').capitalize()}."]


def _fetches(facts: Facts) -> str:
    total, worked = facts["fetch_count"], facts["fetch_count"] - facts["failure_count"]
    # Rounded down, so that a rate just under a threshold never reads as the threshold.
    return f"{worked:,} of {total:,} fetches worked in the last {facts['window_days']} days ({100 * worked // total}%)."
