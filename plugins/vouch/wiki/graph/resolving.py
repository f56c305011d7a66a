"""Decide which names in different documents stand for one entity. The order of their arrival plays no part."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from vouch.store.wiki.entities import Mention


def resolve(mentions: Sequence[Mention]) -> dict[int, int | None]:
    """By mention, the entity that it stands for, or None if it could be one of several people."""
    spelled_out, votes, named = defaultdict(set), defaultdict[int, Counter[str]](Counter), {}
    for each in mentions:
        named[each.name] = each.named_id
        if each.acronym_id:
            # Letters mean different things in different fields, so a definition holds within its source.
            spelled_out[each.source_id, each.acronym_id].add(each.named_id)
        if each.kind:
            votes[each.named_id][each.kind] += 1
    kinds = {key: counted.most_common(1)[0][0] for key, counted in votes.items()}
    name_parts = {
        word for name, key in named.items() if kinds.get(key) == "person" and " " in name for word in name.split()
    }
    # A party or a team goes by both numbers: "Green leader", "the Greens".
    plurals = {
        key: named[plural]
        for name, key in named.items()
        if kinds.get(key) == "organisation" and (plural := _plural(name)) in named
        if kinds.get(named[plural], "organisation") == "organisation"
    }

    unclipped = _unclipped({name: key for name, key in named.items() if kinds.get(key) == "organisation"}, plurals)

    def entity_of(mention: Mention) -> int | None:
        key = mention.named_id
        if len(meanings := spelled_out.get((mention.source_id, key), set())) == 1:
            (key,) = meanings
        elif mention.name in name_parts and kinds.get(key, "person") == "person":
            return None
        key = plurals.get(key, key)
        return unclipped.get(key, key)

    return {each.id: entity_of(each) for each in mentions}


def _unclipped(bodies: Mapping[str, int], plurals: Mapping[int, int]) -> dict[int, int]:
    """A name with every word cut short, such as "Lib Dems", stands for the one name that it could be cut from."""
    alike = defaultdict(list)
    for name, key in bodies.items():
        if len(words := name.removesuffix("s").split()) > 1:
            alike[tuple(word[:3] for word in words)].append((words, plurals.get(key, key)))
    found = {}
    for group in alike.values():
        for short, key in group:
            fuller = {
                other
                for words, other in group
                if all(
                    len(word) > len(cut) + 1 and word.startswith(cut) for cut, word in zip(short, words, strict=True)
                )
            }
            if len(fuller) == 1:
                found[key] = fuller.pop()
    return found


def _plural(name: str) -> str:
    return f"{name[:-1]}ies" if name.endswith("y") else f"{name}s"
