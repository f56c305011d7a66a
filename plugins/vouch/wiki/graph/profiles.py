"""What an entity is called and what kind of thing it is, by a vote of the documents that define or else name it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from vouch.store.wiki.entities import EntityKind, Mention
from vouch.store.wiki.topics import Name

_PUBLIC_ID = re.compile(r"entity-([1-9][0-9]{0,17})")


@dataclass(frozen=True)
class Profile:
    id: int
    name: Name
    kind: EntityKind
    mentions: tuple[Mention, ...]

    @property
    def document_count(self) -> int:
        return len({each.version_id for each in self.mentions})


def profiles_of(mentions: Iterable[Mention]) -> dict[int, Profile]:
    """A name whose kind no document shows gets none: it may be a place, or an ordinary word."""
    grouped = defaultdict(list)
    for mention in mentions:
        if mention.entity_id is not None:
            grouped[mention.entity_id].append(mention)
    found = {}
    for entity_id, group in grouped.items():
        defining = [each for each in group if each.defines]
        if kinds := [each.kind for each in defining or group if each.kind]:
            own = [each for each in defining or group if each.named_id == entity_id] or group
            name = Counter(each.name for each in own).most_common(1)[0][0]
            holder = next(each.document_id for each in own if each.name == name)
            found[entity_id] = Profile(entity_id, Name(name, holder), Counter(kinds).most_common(1)[0][0], (*group,))
    return found


def public_id(entity_id: int) -> str:
    """An entity's card has this id too."""
    return f"entity-{entity_id}"


def stored_id(public: str) -> int | None:
    return int(found[1]) if (found := _PUBLIC_ID.fullmatch(public)) else None
