"""Divide a stage's versions among workers, with no worker ever waiting for another."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from vouch.records import Tier, Version


class Share(NamedTuple):
    number: int
    out_of: int

    def turns(self, versions: Sequence[Version]) -> list[Version]:
        """Its own, and then the others' from the far end, in case one of them is slow, lost or not yet started."""
        own = [each for each in versions if self.has(each.id)]
        return [*own, *(each for each in reversed(versions) if not self.has(each.id))]

    def has(self, version_id: int) -> bool:
        return version_id % self.out_of == self.number


def independent_batches(versions: Sequence[Version]) -> list[list[Version]]:
    """Cut the order of deciding where evidence could grow. Only verified sources give it, and none about itself."""
    return [list(batch) for _, batch in groupby(versions, lambda each: each.tier is Tier.VERIFIED and each.source_id)]
