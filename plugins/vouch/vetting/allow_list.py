"""Stage 1 for stored versions. Fetching checks each request; this records the outcome and keeps tiers current."""

from collections.abc import Mapping
from urllib.parse import urlsplit

from vouch.catalogue.entries import Catalogue, Kind, Source
from vouch.catalogue.scope import is_blocked, refusal, tier_for
from vouch.records import Effect, Finding, Stage, StageResult, Tier
from vouch.store import Connection
from vouch.store.documents import versions
from vouch.store.vetting import assessments
from vouch.vetting.subject import Subject

RULES = "allow_list/1"


def assess(subject: Subject, source: Source, catalogue: Catalogue) -> StageResult:
    findings = []
    version = subject.version
    # The catalogue may have narrowed since the fetch. Only fetched bytes have an address to judge.
    url = version.url if version else ""
    if source.kind is Kind.ARXIV and urlsplit(url).path.startswith("/abs/") and not is_blocked(url, catalogue.blocked):
        url = source.url  # An abstract comes from the API, whatever host its paper's page is on.
    if url.startswith(("http:", "https:")) and refusal(source, url, catalogue.blocked):
        message = "Its address is no longer in its source's scope."
        findings.append(Finding(Stage.ALLOW_LIST, "out_of_scope", 0, 0, message, Effect.REJECT))
    if tier_for(source, subject.content.authors) is not source.tier:
        message = "Its author is not listed for the source, so it is treated as untrusted."
        findings.append(Finding(Stage.ALLOW_LIST, "unlisted_author", 0, 0, message))
    return StageResult(tuple(findings))


def follow_tiers(db: Connection, sources: Mapping[str, Source]) -> int:
    """Send every version whose tier has changed back for a decision. Returns how many."""
    moved = []
    for basis in versions.tier_bases(db):
        source = sources[basis.source_id]
        if source.tier is Tier.BLOCKED:
            continue  # Blocks apply on every read, so lifting one needs no new decision.
        tier = basis.given_tier or tier_for(source, versions.authors_of(db, basis.version_id) if source.authors else ())
        if tier is not basis.tier:
            versions.set_tier(db, basis.version_id, tier)
            moved.append(basis.version_id)
    assessments.reopen(db, moved, Stage.REVIEW)
    return len(moved)
