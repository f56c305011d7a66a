"""Whether a proposal, or its dismissal, still holds."""

import json
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from vouch.catalogue.entries import Source
from vouch.records import sha256
from vouch.store.catalogue.proposals import Stored
from vouch.warehouse.builds import read_mart
from vouch.workspace import Workspace

# Held while proposals are replaced or decided.
LOCK = "quarterly"


def entry_hash(source: Source) -> str:
    return sha256(json.dumps([source.url, source.tier, source.enabled, source.probation_until]))


def current_rows(ws: Workspace) -> dict[str, dict[str, Any]] | None:
    """What the rules propose over the last publish, by source. None while there is no warehouse."""
    rows = read_mart(ws, "quarterly_proposals")
    return None if rows is None else {row["source_id"]: row for row in rows}


def why_stale(
    proposal: Stored, source: Source | None, current: Mapping[str, Mapping[str, Any]] | None, now: datetime
) -> str | None:
    if source is None or entry_hash(source) != proposal.entry_hash:
        return "Its entry in sources.yml has changed since the review."
    if now - proposal.proposed_at > timedelta(days=proposal.facts["window_days"]):
        return "All of its evidence is more than a quarter old."
    if current is None:
        return "There are no marts at present, so it cannot be checked against its record."
    if current.get(proposal.source_id, {}).get("proposed_action") != proposal.action:
        return "Its record since the review no longer supports this."
    return None


def dismissal_holds(proposal: Stored, now: datetime) -> bool:
    if proposal.state != "dismissed" or proposal.decided_at is None:
        return False
    return now - proposal.decided_at <= timedelta(days=proposal.facts["dismissal_days"])


def silences(dismissed: Stored, row: Mapping[str, Any], now: datetime) -> bool:
    """A dismissal answers the reasons that the operator saw. A new one is put to them."""
    return (
        dismissal_holds(dismissed, now)
        and (dismissed.source_id, dismissed.action) == (row["source_id"], row["proposed_action"])
        and dismissed.facts["tier"] == row["tier"]
        and set(row["reasons"].split()) <= set(dismissed.facts["reasons"].split())
    )
