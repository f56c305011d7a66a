"""What a search asks of either database's index."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from vouch.errors import StoreError
from vouch.records import Tier, User
from vouch.search.ranking import Frequencies, Signals
from vouch.store import Connection
from vouch.store.search.searchable import Filters

TIER_WEIGHTS = {tier.value: tier.weight for tier in Tier}


@dataclass(frozen=True)
class Scope:
    """What lies outside it has no part in any result."""

    db: Connection
    user: User | None
    filters: Filters
    model: str


class Backend(Protocol):
    def signals(self, wordings: Sequence[Sequence[str]], count: int) -> Iterator[Signals]:
        """For ever more passages, until the caller has `count` results. None is empty.

        A wording is the query's phrases. A passage scores by whichever suits it, and gains nothing from suiting two.
        """

    def frequencies(self, phrases: Sequence[tuple[str, str]], version_ids: Sequence[int]) -> Frequencies:
        """Each phrase comes in two spellings, and counts by the commoner."""


def built_otherwise(model: str) -> StoreError:
    return StoreError(f"The index was not built with the model {model}. Rebuild it with `vouch run`.")
