"""Tell an entity's kind from the words that class it, as "a logging library" does, by their nearest meaning."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from vouch.store.wiki.entities import EntityKind
from vouch.wiki.material import Embed, Vectors

_EXAMPLES: dict[EntityKind, tuple[str, ...]] = {
    "person": ("a man or woman", "a politician", "a player", "an author or artist", "an engineer who works at a firm"),
    "organisation": ("a company", "an organisation", "a government agency", "a club or party"),
    "tool": ("a software tool", "a library", "a program or utility", "a framework", "a system or service", "a class"),
    "project": ("a project", "a research project", "an initiative or campaign"),
    "concept": (
        "a method or technique",
        "an algorithm",
        "a protocol or format",
        "a set of things",
        "a measure",
        "an idea",
    ),
}
_ROLES = ("a leader", "a company", "a manager", "a player", "a star", "a maker", "an official", "a group", "an expert")
_VERBS = ("to do", "they do", "it did", "they take", "he made", "we think", "to go", "they tell")
# A word that could be either, such as "host", is taken for a verb: a missed introduction costs less than a wrong one.
_ROLE_MARGIN = 0.06
_KINDS = [kind for kind, examples in _EXAMPLES.items() for _ in examples]
# What follows these says what the thing is for, which would draw it towards its field.
_HEAD_ENDS = frozenset({"of", "for", "that", "which", "to", "used", "with", "from", "in", "by", "who", "where"})


def kinds_of(descriptions: Sequence[str], embed: Embed) -> list[EntityKind]:
    if not descriptions:
        return []
    return [_KINDS[at] for at in (embed([_head(each) for each in descriptions]) @ _meanings(embed).T).argmax(axis=1)]


def _head(description: str) -> str:
    found = description.split()
    return " ".join(found[: next((at for at, word in enumerate(found) if at and word in _HEAD_ENDS), None)])


@lru_cache(maxsize=1)
def _meanings(embed: Embed) -> Vectors:
    return embed([example for examples in _EXAMPLES.values() for example in examples])


def is_a_role(word: str, embed: Embed) -> bool:
    """Whether the word before a name is a noun for it, as in "the car maker Norvale", and no verb."""
    nouns, verbs = np.split(_roles_and_verbs(embed) @ embed([word])[0], [len(_ROLES)])
    return bool(nouns.max() - verbs.max() >= _ROLE_MARGIN)


@lru_cache(maxsize=1)
def _roles_and_verbs(embed: Embed) -> Vectors:
    return embed([*_ROLES, *_VERBS])
