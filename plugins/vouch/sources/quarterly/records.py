"""What a quarterly review reports."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from vouch.records import Tier
from vouch.store.catalogue.proposals import State


class Action(StrEnum):
    PRUNE = "prune"
    PROMOTE = "promote"
    DEMOTE = "demote"
    END_PROBATION = "end_probation"


@dataclass(frozen=True)
class Proposal:
    """`reasons` are stable codes, and `evidence` says the same in sentences. `stale` says why it cannot be applied."""

    id: str
    source: str
    action: Action
    tier: Tier
    new_tier: Tier | None
    reasons: tuple[str, ...]
    evidence: tuple[str, ...]
    impact: tuple[str, ...]
    warning: str | None
    stale: str | None
    state: State
    decided_by: str | None
    decided_at: datetime | None


@dataclass(frozen=True)
class Gap:
    """`topic` is None for the questions that no topic came near."""

    topic: str | None
    label: str
    gap_count: int
    source_count: int
    needs_source: bool


@dataclass(frozen=True)
class Admission:
    """An untrusted version that an operator admitted, with its use in the quarter."""

    document: str
    source: str
    title: str | None
    admitted_by: str
    admitted_at: datetime
    served: bool
    quoted_count: int
    opened_count: int


@dataclass(frozen=True)
class Report:
    """`proposals` prune, promote or demote, and `probations` end a probation. Both are open.

    `decided` are those of either kind decided since the review, and the dismissals that still hold.
    """

    reviewed_at: datetime
    proposals: tuple[Proposal, ...]
    probations: tuple[Proposal, ...]
    decided: tuple[Proposal, ...]
    gaps: tuple[Gap, ...]
    untrusted: tuple[Admission, ...]
    too_little_history: tuple[str, ...]

    @property
    def undecided(self) -> tuple[Proposal, ...]:
        return self.proposals + self.probations
