"""Parse sources.yml, with errors that name the line, the source and the cause.

pydantic gets each scalar as a string, so YAML's implicit typing (`id: 007`, `languages: [no]`) plays no part.
"""

import difflib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.scanner import Scanner, ScannerError

from vouch.catalogue.entries import EVERYONE, LISTED_KINDS, Catalogue, Frequency, Source
from vouch.catalogue.schema import CatalogueFile, Entry, Login, blocked_host
from vouch.catalogue.scope import scope_of
from vouch.errors import UsageError
from vouch.records import Tier

_DEEPEST_BRACKETS = 20
_DEEPEST_MERGE = 4  # `<<` may name an anchor that leads back to itself.
_CHOICES: dict[str, Iterable[str]] = {"kind": LISTED_KINDS, "tier": Tier, "frequency": Frequency}
_EXPECTED = {
    "enabled": "true or false",
    "render": "true or false",
    "max_documents": "a whole number above zero",
    "probation_until": "a date such as 2030-01-31",
}


class _MistakeError(Exception):
    def __init__(self, node: Node, cause: str) -> None:
        self.line, self.cause = node.start_mark.line + 1, cause


def parse_catalogue(text: str, path: Path, allow_private_hosts: bool = False) -> Catalogue:
    """Raises UsageError, with a line for each invalid entry. Relative folders resolve against `path`'s parent."""
    try:
        top = _mapping(compose(text), "the file", CatalogueFile.model_fields)
        listed = top.get("sources")
        if listed is not None and not isinstance(listed, SequenceNode):
            raise _MistakeError(listed, "`sources` must be a list, with a `-` before each entry")
        hosts = [_blocked_host(node) for node in _items(top.get("blocked"))]
    except MarkedYAMLError as error:
        start = f" (in what begins on line {error.context_mark.line + 1})" if error.context_mark else ""
        raise UsageError(
            f"{path}, line {error.problem_mark.line + 1}: not YAML: {error.problem}{start}. Correct it."
        ) from None
    except (YAMLError, RecursionError) as error:
        raise UsageError(f"{path} is not YAML: {error}\nCorrect it.") from None
    except _MistakeError as mistake:
        raise UsageError(f"{path}, line {mistake.line}: {mistake.cause}. Correct it.") from None

    sources: dict[str, Source] = {}
    mistakes = []
    for node in _items(listed):
        try:
            source = _source(node, path.parent, allow_private_hosts)
            if sources.setdefault(source.id.casefold(), source) is not source:
                raise _MistakeError(node, "an earlier source has this id")
        except _MistakeError as mistake:
            mistakes.append(f"{path}, line {mistake.line}{_label(node)}: {mistake.cause}.")
    if mistakes:
        raise UsageError("\n".join([*mistakes, "Correct it."]))
    scopes = [prefix for source in sources.values() if source.tier is Tier.BLOCKED for prefix in scope_of(source)]
    return Catalogue(tuple(sources.values()), tuple(dict.fromkeys(hosts + scopes)))


def parse_entry(text: str, home: Path, allow_private_hosts: bool = False) -> Source:
    """One entry, as YAML or JSON. Raises UsageError with the cause."""
    try:
        return _source(compose(text), home, allow_private_hosts)
    except _MistakeError as mistake:
        raise UsageError(f"That cannot go in sources.yml: {mistake.cause}. Correct that and try again.") from None


class _ShallowScanner(Scanner):
    """Limits flow nesting, since scanning time is quadratic in its depth."""

    def fetch_flow_collection_start(self, *arguments: Any, **options: Any) -> None:
        if self.flow_level >= _DEEPEST_BRACKETS:
            problem = f"brackets are nested more than {_DEEPEST_BRACKETS} deep"
            raise ScannerError(problem=problem, problem_mark=self.reader.get_mark())
        super().fetch_flow_collection_start(*arguments, **options)


def compose(text: str) -> Node:
    """The YAML node tree, which has line numbers. Raises YAMLError."""
    reader = YAML(typ="safe", pure=True)
    reader.Scanner = _ShallowScanner
    reader.composer.warn_double_anchors = False  # YAML allows them, and the later one counts.
    try:
        return reader.compose(text)
    # ruamel raises these for an escape beyond Unicode, and for a `%YAML` version that it does not know.
    except (ValueError, OverflowError, AssertionError):
        raise ScannerError(
            problem="an escape or a version is out of range", problem_mark=reader.reader.get_mark()
        ) from None


def _source(node: Node, home: Path, allow_private_hosts: bool) -> Source:
    given = _mapping(node, "a source", Entry.model_fields)
    values = {name: _value(value) for name, value in given.items()}
    if "auth" in given:
        values["auth"] = {
            name: _value(each) for name, each in _mapping(given["auth"], "`auth`", Login.model_fields).items()
        }
    try:
        entry = Entry.model_validate(values, context={"home": home, "allow_private_hosts": allow_private_hosts})
    except ValidationError as invalid:
        errors = invalid.errors()
    else:
        if (source := entry.source()).signs_in and "readers" not in given and source.tier is not Tier.BLOCKED:
            raise _MistakeError(node, f"it signs in, so it must have `readers:`, which may be `{EVERYONE}`")
        return source
    if missing := [f"`{error['loc'][-1]}`" for error in errors if error["type"] == "missing"]:
        raise _MistakeError(node, f"it has no {' or '.join(missing)}")
    name = str(errors[0]["loc"][0])
    raise _MistakeError(given[name], f"`{name}`: {_cause(errors[0])}")


def _mapping(node: Node | None, what: str, names: Iterable[str], depth: int = 0) -> dict[str, Node]:
    """Value nodes by lower-case key, with `<<` merges applied. Unknown and duplicate keys are errors."""
    if node is None or _is_null(node):
        return {}
    if not isinstance(node, MappingNode) or depth > _DEEPEST_MERGE:
        raise _MistakeError(node, f"{what} must be made of `name: value` lines, such as `{next(iter(names))}:`")
    own: dict[str, Node] = {}
    merged: dict[str, Node] = {}
    for key, value in node.value:
        name = _text_or_none(key) or ""
        if name == "<<":
            for parent in _items(value):
                merged = _mapping(parent, what, names, depth + 1) | merged
        elif name not in names:
            raise _MistakeError(key, f"there is no field {name!r}{_suggestion(name, names)}")
        elif name in own:
            raise _MistakeError(key, f"`{name}` is given twice")
        else:
            own[name] = value
    # An empty field has its default, but the default of `readers` would open the source.
    return {name: value for name, value in (merged | own).items() if name == "readers" or not _is_null(value)}


def _label(node: Node) -> str:
    pairs = node.value if isinstance(node, MappingNode) else []
    ids = [value.value for key, value in pairs if _text_or_none(key) == "id" and _text_or_none(value)]
    return f", source {ids[0]!r}" if ids else ""


def _suggestion(word: str, choices: Iterable[str]) -> str:
    close = difflib.get_close_matches(word, list(choices), 1)
    return f"; perhaps you meant `{close[0]}`" if close else f"; choose from {', '.join(choices)}"


def _is_null(node: Node) -> bool:
    return isinstance(node, ScalarNode) and str(node.tag).endswith(":null")


def _items(node: Node | None) -> list[Node]:
    """A sequence's items; any other node counts as a list of one."""
    if node is None:
        return []
    return list(node.value) if isinstance(node, SequenceNode) else [node]


def _text_or_none(node: Node) -> str | None:
    return node.value.strip().lower() if isinstance(node, ScalarNode) else None


def _value(node: Node, nested: bool = False) -> Any:
    """Text, None or a list of those. No field nests deeper, so any other node is left for pydantic to reject."""
    if _is_null(node):
        return None
    if isinstance(node, ScalarNode):
        # JSON writes a character beyond U+FFFF as a surrogate pair, which YAML leaves apart.
        return node.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()
    return [_value(item, True) for item in node.value] if isinstance(node, SequenceNode) and not nested else node


def _cause(error: ErrorDetails) -> str:
    name, given = str(error["loc"][0]), error["input"]
    if name == "auth" and error["type"] != "value_error":  # Not quoted, since it may be the secret itself.
        return "`kind` is bearer, basic or header, and `secret` is a short name such as `wiki`, never the secret itself"
    if error["type"] == "value_error":
        return str(error["ctx"]["error"])
    if given is None or error["type"] == "string_too_short":
        return "an item is empty; put it in quotes if it starts with `#`"
    if not isinstance(given, str):
        return "a single value is needed; put it in quotes if it holds `:` or brackets"
    if name in _CHOICES:
        return f"{given!r} is not known{_suggestion(given, _CHOICES[name])}"
    return f"{given!r} is not {_EXPECTED.get(name, 'valid')}"


def _blocked_host(node: Node) -> str:
    try:
        return blocked_host(_text_or_none(node) or "")
    except ValueError as error:
        raise _MistakeError(node, str(error)) from None
