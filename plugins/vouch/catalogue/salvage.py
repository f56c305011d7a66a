"""Best-effort parsing of an invalid sources.yml for restrictions and blocks, so that access fails closed."""

import difflib
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, fields
from pathlib import Path

from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from vouch.catalogue.entries import EVERYONE, LISTED_KINDS, Kind, Source
from vouch.catalogue.parser import compose
from vouch.catalogue.places import bucket_url, repository_url
from vouch.catalogue.urls import folder_url, normal, normal_host
from vouch.records import Tier

# A mapping's keys in order, each with its scalar values.
_Entry = list[tuple[str, list[str]]]
_KEYS = ("sources", "blocked", *(each.name for each in fields(Source)))
_MERGE = "<<"
_COMMENT = re.compile(r"(?:^|\s)#.*")
_FLOW_PARTS = re.compile(r"([{}])|,")
# Tolerates a missing colon, except after a dash, where the text could be a list item.
_PAIR = re.compile(r"""(?:(?P<dash>-)\s*(?=\S+\s*:))?["']?(?P<key>\w+|<<)["']?(?:\s*[:=](?!//)|\s)(?P<value>.*)""")


@dataclass
class Closures:
    """`everything` is set by a restriction that names no source. `blocked` is as in `Catalogue`."""

    everything: bool = False
    source_ids: set[str] = field(default_factory=set)
    scopes: list[Source] = field(default_factory=list)
    blocked: list[str] = field(default_factory=list)


def closures(text: str, home: Path, source_ids: Collection[str], user_names: Collection[str]) -> Closures:
    """`source_ids` and `user_names` are those that the store knows."""
    try:
        entries = list(_mappings(compose(text), set()))
    except (YAMLError, RecursionError):
        entries = list(_scanned(text))
    restricting = [entry for entry in entries if _restricts(entry, user_names)]
    if restricting:  # An unresolved `<<` merge may inherit any of these restrictions.
        restricting += [entry for entry in entries if any(key == _MERGE for key, _ in entry)]
    found = Closures(blocked=[rule for each in entries for host in _values(each, "blocked") if (rule := _rule(host))])
    for entry in restricting:
        named = {id.casefold() for id in _values(entry, "id")}
        known, scopes = {id for id in source_ids if id.casefold() in named}, list(_scopes(entry, home))
        found.everything |= not (known or scopes)
        found.source_ids |= known
        found.scopes += scopes
    return found


def _restricts(entry: _Entry, user_names: Collection[str]) -> bool:
    if any(key == "auth" for key, _ in entry) and not _values(entry, "readers"):
        return True
    for key, values in entry:
        meant = _nearest(key, _KEYS)
        if meant == "readers" and [value.lower() for value in values] != [EVERYONE]:
            return True
        if meant == "tier" and any(_nearest(value, Tier) == Tier.BLOCKED for value in values):
            return True
        if key not in _KEYS and any(value in user_names for value in values):
            return True
    return False


def _scopes(entry: _Entry, home: Path) -> Iterator[Source]:
    kind = next(filter(None, (_nearest(word, LISTED_KINDS) for word in _values(entry, "kind"))), None)
    is_block = any(_nearest(word, Tier) == Tier.BLOCKED for word in _values(entry, "tier"))
    allowed = _values(entry, "allow")
    for text in [*_values(entry, "url"), *allowed]:
        if kind in (None, Kind.GIT):
            with suppress(ValueError):
                yield Source("", repository_url(text, home), Kind.GIT, Tier.BLOCKED)
        if kind in (None, Kind.FOLDER):
            with suppress(ValueError):
                yield Source("", bucket_url(text) or folder_url(text, home), Kind.FOLDER, Tier.BLOCKED)
        if kind not in (Kind.FOLDER, Kind.GIT) and (url := normal(text if "://" in text else f"https://{text}")):
            # A block covers the whole scope, which for all but a site is the origin.
            origin = is_block and not allowed and kind != Kind.SITE and normal("/".join(url.split("/")[:3]))
            prefixes = (url,) if text in allowed else (origin,) if origin else ()
            yield Source("", url, Kind(kind or Kind.SITE), Tier.BLOCKED, allow=prefixes)


def _rule(text: str) -> str | None:
    """A host, or a prefix where the text has a path."""
    url = normal(text if "://" in text else f"https://{text.lstrip('*.')}")
    host, _, path = (url or "").partition("://")[2].partition("/")
    return url if path else normal_host(host.partition(":")[0])


def _values(entry: _Entry, name: str) -> list[str]:
    return [value for key, values in entry if _nearest(key, _KEYS) == name for value in values if value]


def _nearest(word: str, choices: Collection[str] | type[Tier]) -> str | None:
    return next(iter(difflib.get_close_matches(word.lower(), [str(each) for each in choices], 1)), None)


def _mappings(node: Node | None, seen: set[int]) -> Iterator[_Entry]:
    """Every mapping at any depth, since the error may be in the indentation."""
    if not isinstance(node, MappingNode | SequenceNode) or id(node) in seen:
        return
    seen.add(id(node))
    if isinstance(node, MappingNode):
        yield _pairs(node, set())
    for child in (value for _, value in node.value) if isinstance(node, MappingNode) else node.value:
        yield from _mappings(child, seen)


def _pairs(node: Node, seen: set[int]) -> _Entry:
    if not isinstance(node, MappingNode) or id(node) in seen:
        return []
    seen.add(id(node))
    pairs: _Entry = []
    for key, value in node.value:
        items = value.value if isinstance(value, SequenceNode) else [value]
        name = key.value.strip().lower() if isinstance(key, ScalarNode) else ""
        if name == _MERGE:
            pairs += [pair for parent in items for pair in _pairs(parent, seen)]
        else:
            pairs.append((name, [item.value.strip() for item in items if isinstance(item, ScalarNode)]))
    return pairs


def _scanned(text: str) -> Iterator[_Entry]:
    """The fallback for a syntax error: split the text into entries at braces and at dashes before a key."""
    entry: _Entry = []
    for line in text.splitlines():
        line = _COMMENT.sub("", line)
        is_flow = any(sign in line for sign in "{}[]") or line.rstrip().endswith(",")
        for part in filter(None, _FLOW_PARTS.split(line) if is_flow else [line]):
            pair = _PAIR.match(part.strip())
            if part in ("{", "}") or (pair and pair["dash"]) or part.lstrip().startswith("- &"):
                yield entry
                entry = []
            if pair or not entry:
                entry.append((pair["key"].lower() if pair else "", []))
            if value := (pair["value"] if pair else part.strip().removeprefix("- ")).strip(" \t[]{}\"'"):
                entry[-1][1].append(value)
    yield entry
