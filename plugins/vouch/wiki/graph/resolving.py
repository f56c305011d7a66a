"""Decide which names in different documents stand for one entity. The order of their arrival plays no part."""

from collections import defaultdict
from collections.abc import Sequence

from vouch.store.wiki.entities import Mention


def resolve(mentions: Sequence[Mention]) -> dict[int, int]:
    """By mention, the entity that it stands for. Letters mean different things in different fields, so an acronym is
    given to a name only within a source that spells it out, and in one way.
    """
    spelled_out = defaultdict(set)
    for each in mentions:
        if each.acronym_id:
            spelled_out[each.source_id, each.acronym_id].add(each.named_id)
    meant = {short: next(iter(names)) for short, names in spelled_out.items() if len(names) == 1}
    return {each.id: meant.get((each.source_id, each.named_id), each.named_id) for each in mentions}
