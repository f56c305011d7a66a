"""Read sources.yml, or say which entry is wrong and why.

Values are taken as they were typed, so YAML's guesses about types (`id: 007`, `languages: [no]`) play no part.
"""

import difflib
import ipaddress
import os
import re
from collections.abc import Callable, Iterable
from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.scanner import Scanner, ScannerError

from vouch.catalogue.entries import EVERYONE, LISTED_KINDS, Catalogue, Frequency, Kind, Source
from vouch.catalogue.scope import scope_of
from vouch.catalogue.urls import host_of, normal, normal_host
from vouch.errors import UsageError
from vouch.records import Tier

_ID = re.compile(r"\w[\w.+-]{0,99}")
_DEEPEST_BRACKETS = 20
_DEEPEST_MERGE = 4  # `<<` may name an anchor that leads back to itself.
_SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class _MistakeError(Exception):
    def __init__(self, node: Node, cause: str) -> None:
        self.line, self.cause = node.start_mark.line + 1, cause


def parse_catalogue(text: str, path: Path, allow_private_hosts: bool = False) -> Catalogue:
    """Raises UsageError, with a line for each wrong entry. Folders are found from the folder of `path`."""
    try:
        top = _mapping(compose(text), "the file", ("sources", "blocked"))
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
    """Each open bracket makes every later token cost more."""

    def fetch_flow_collection_start(self, *arguments: Any, **options: Any) -> None:
        if self.flow_level >= _DEEPEST_BRACKETS:
            problem = f"brackets are nested more than {_DEEPEST_BRACKETS} deep"
            raise ScannerError(problem=problem, problem_mark=self.reader.get_mark())
        super().fetch_flow_collection_start(*arguments, **options)


def compose(text: str) -> Node:
    reader = YAML(typ="safe", pure=True)
    reader.Scanner = _ShallowScanner
    reader.composer.warn_double_anchors = False  # YAML allows them, and the later one counts.
    try:
        return reader.compose(text)
    # The library lets these out for an escape beyond Unicode, and for a `%YAML` version that it does not know.
    except (ValueError, OverflowError, AssertionError):
        raise ScannerError(
            problem="an escape or a version is out of range", problem_mark=reader.reader.get_mark()
        ) from None


def _source(node: Node, home: Path, allow_private_hosts: bool) -> Source:
    given = _mapping(node, "a source", _FIELDS)
    if missing := [name for name in ("id", "url", "kind", "tier") if name not in given]:
        raise _MistakeError(node, f"it has no {' or '.join(f'`{name}`' for name in missing)}")
    values = {}
    for name, value in given.items():
        try:
            values[name] = _FIELDS[name](value)
            if name in ("url", "allow"):
                address = folder_url if _kind(given["kind"]) is Kind.FOLDER else _web_url
                typed = values[name]
                values[name] = address(typed, home) if name == "url" else tuple(address(url, home) for url in typed)
        except ValueError as error:
            # A wrong kind surfaces here while the URL is read, and belongs to its own line.
            field = "kind" if _text_or_none(given["kind"]) not in LISTED_KINDS and name in ("url", "allow") else name
            raise _MistakeError(given[field], f"`{field}`: {error}") from None
    source = Source(**{"enabled": values["tier"] is not Tier.UNTRUSTED} | values)
    plain = source.tier is Tier.VERIFIED and source.url.startswith("http:")
    if plain and not (allow_private_hosts or _plainly_private(host_of(source.url))):
        raise _MistakeError(given["url"], "a verified source must use HTTPS; change the URL, or lower the tier")
    return source


def _mapping(node: Node | None, what: str, names: Iterable[str], depth: int = 0) -> dict[str, Node]:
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
    """One value stands for a list of one."""
    if node is None:
        return []
    return list(node.value) if isinstance(node, SequenceNode) else [node]


def _text_or_none(node: Node) -> str | None:
    return node.value.strip().lower() if isinstance(node, ScalarNode) else None


def _text(node: Node) -> str:
    if not isinstance(node, ScalarNode):
        raise ValueError("a single value is needed; put it in quotes if it holds `:` or brackets")
    # JSON writes a character beyond U+FFFF as two escapes, which YAML leaves apart.
    return str(node.value).encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()


def _texts(node: Node) -> tuple[str, ...]:
    texts = tuple(dict.fromkeys(_text(item) for item in _items(node)))
    if "" in texts:
        raise ValueError("an item is empty; put it in quotes if it starts with `#`")
    return texts


def _readers(node: Node) -> tuple[str, ...]:
    names = [_text(item) for item in _items(node) if not _is_null(item)]
    if not any(names):
        raise ValueError(f"it names nobody; name at least one user, or say `{EVERYONE}` to open the source to all")
    if EVERYONE not in map(str.lower, names):
        return _texts(node)
    if len(names) > 1:
        raise ValueError(f"`{EVERYONE}` opens the source to all, so it cannot stand beside names")
    return ()


def _id(node: Node) -> str:
    if not _ID.fullmatch(text := _text(node)):
        raise ValueError("use up to 100 letters, digits, dots and dashes, without spaces")
    if text.lower() == Kind.ADDED:
        raise ValueError(f"{text!r} is the built-in source of what `vouch add` brings; choose another")
    return text


def _word(words: Iterable[StrEnum]) -> Callable[[Node], StrEnum]:
    known = {word.value: word for word in words}

    def read(node: Node) -> StrEnum:
        text = _text(node)
        if text.lower() not in known:
            raise ValueError(f"{text!r} is not known{_suggestion(text.lower(), known)}")
        return known[text.lower()]

    return read


_kind = _word(LISTED_KINDS)


def _day(node: Node) -> str:
    text = _text(node)
    try:
        return date.fromisoformat(text).isoformat()
    except ValueError:
        raise ValueError(f"{text!r} is not a date such as 2030-01-31") from None


def _switch(node: Node) -> bool:
    if (text := _text(node)).lower() not in _SWITCH:
        raise ValueError(f"{text!r} is neither true nor false")
    return _SWITCH[text.lower()]


def _count(node: Node) -> int:
    if not re.fullmatch(r"0*[1-9][0-9_]{0,11}", text := _text(node)):
        raise ValueError(f"{text!r} is not a whole number above zero")
    return int(text.replace("_", ""))


def _selectors(node: Node) -> tuple[str, ...]:
    from cssselect import HTMLTranslator, SelectorError

    for selector in _texts(node):
        try:
            HTMLTranslator().css_to_xpath(selector)
        except SelectorError:
            raise ValueError(f"{selector!r} is not a CSS selector that Vouch can use") from None
    return _texts(node)


def _languages(node: Node) -> tuple[str, ...]:
    for code in _texts(node):
        if not re.fullmatch(r"[A-Za-z]{2,3}(?:[-_]\w{2,8}){0,3}", code):
            raise ValueError(f"{code!r} is not a language code, such as `en` or `de`")
    return tuple(dict.fromkeys(re.split("[-_]", code)[0].lower() for code in _texts(node)))


def _web_url(text: str, _: Path) -> str:
    url = normal(text)
    if url is None or url.startswith("file:"):
        raise ValueError(f"{text!r} is not an address that starts with https:// or http://; paths need `kind: folder`")
    if "@" in urlsplit(text).netloc:
        raise ValueError("it holds a user name or password, which Vouch neither sends nor stores")
    return url


def folder_url(text: str, home: Path) -> str:
    if text.lower().startswith("file:") and (url := normal(text)) and "%00" not in url:
        return url
    if not text or "://" in text or "\0" in text or text.lower().startswith("file:/"):
        raise ValueError(f"a folder needs a path or a file:/// URL, not {text!r}")
    return Path(os.path.normpath(home / os.path.expanduser(text))).as_uri()  # noqa: PTH111 (it never raises)


def _blocked_host(node: Node) -> str:
    text = _text_or_none(node) or ""
    url = normal(text if "://" in text else f"https://{text.lstrip('*.')}")
    if url and url.startswith("http") and urlsplit(url).path != "/":
        raise _MistakeError(node, f"`blocked` takes hosts; to block only {text!r}, add a source with `tier: blocked`")
    if not (host := (url and host_of(url)) or normal_host(text)):
        raise _MistakeError(node, f"{text!r} under `blocked` is not a host name")
    return host


def _plainly_private(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host.strip("[]")).is_global
    except ValueError:
        return host == "localhost"


_FIELDS: dict[str, Callable[[Node], Any]] = {
    "id": _id,
    "url": _text,
    "kind": _kind,
    "tier": _word(Tier),
    "name": _text,
    "pillar": lambda node: _text(node).lower(),
    "category": lambda node: _text(node).lower(),
    "frequency": _word(Frequency),
    "enabled": _switch,
    "allow": _texts,
    "authors": _texts,
    "readers": _readers,
    "ignore": _selectors,
    "languages": _languages,
    "max_documents": _count,
    "probation_until": _day,
}
