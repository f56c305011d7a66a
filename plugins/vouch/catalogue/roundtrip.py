"""Edit the text of a valid sources.yml by ruamel.yaml's round trip, which keeps comments, order and quotes."""

import io
import json
import re
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedBase, CommentedMap, CommentedSeq
from ruamel.yaml.error import CommentMark, YAMLError
from ruamel.yaml.nodes import ScalarNode
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, SingleQuotedScalarString
from ruamel.yaml.tokens import CommentToken
from ruamel.yaml.util import load_yaml_guess_indent

from vouch.catalogue.entries import Value

# ruamel drops the comments above `---`, and those of a file that has nothing else.
_HEADER = re.compile(r"(?:(?:%.*|(?:---)?[ \t]*(?:#.*)?)\n)*")
_YAML_1_1 = VersionedResolver(version=(1, 1))
_TEXT_TAG = VersionedResolver.DEFAULT_SCALAR_TAG


class _TextResolver(VersionedResolver):
    """Resolves plain scalars to strings, so that `007`, `True` and `1.10` are written back as typed."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        return super().resolve(kind, value, implicit if value == "<<" else (False, False))


class Document:
    """A loaded catalogue. One that is JSON is dumped as JSON. Raises YAMLError if a comment would be lost."""

    def __init__(self, text: str) -> None:
        text = text.removesuffix("\n") + "\n" if text else ""
        self._header = header[0] if (header := _HEADER.match(text)) else ""
        self._body = text.removeprefix(self._header)
        self._yaml: YAML | None = None
        try:
            self._top: Any = json.loads(self._body, parse_float=str) or {}
        except ValueError:
            self._yaml = yaml = YAML()
            yaml.Resolver, yaml.preserve_quotes, yaml.width = _TextResolver, True, sys.maxsize
            top, indent, offset = load_yaml_guess_indent(self._body, yaml=yaml)
            self._top = top if isinstance(top, dict) else CommentedMap()
            self._dash_column = 2 if offset is None else offset
            yaml.indent(sequence=4 if offset is None else indent, offset=self._dash_column)
            if self.dump().count("#") < text.count("#"):
                raise YAMLError("ruamel drops some comments inside brackets") from None

    def dump(self) -> str:
        if self._yaml is None:
            indent = re.match(r"\{\n([ \t]*)", self._body)
            body = json.dumps(self._top, indent=indent[1] if indent else None, ensure_ascii=self._body.isascii())
            return f"{self._header}{body}\n"
        self._yaml.dump(self._top, stream := io.StringIO())
        return self._header + stream.getvalue()

    def append(self, name: str, items: Sequence[Mapping[str, Value] | str]) -> None:
        """Add entries to `sources`, or hosts to `blocked`."""
        key = _key(self._top, name)
        below = _pop_comments_below(self._top, key)
        if not (isinstance(listed := self._top.get(key), list) and listed):
            single = [] if str(listed or "").lower() in ("", "~", "null") else [listed]
            listed = self._top[key] = CommentedSeq(single)
        own, below = self._split(below)
        spaced = re.search(r"\n\n(?: *#.*\n)* *- ", self._body)
        for item in items:
            if listed:
                _add_comments_below(self._top, key, own + ("\n" if spaced and name == "sources" else ""))
                own = ""
            listed.append(self._styled(item))
        _add_comments_below(self._top, key, own + below)

    def set(self, index: int, name: str, value: Value | None) -> None:
        """Set a field of the `index`th source, or delete it if `value` is None."""
        entry = self._top[_key(self._top, "sources")][index]
        key = _key(entry, name)
        keys = _own_keys(entry)
        if value is None and key not in keys:
            return
        below = _pop_comments_below(entry, key if key in keys else keys[-1])
        if value is None:
            del entry[key]
            key = keys[keys.index(key) - 1] if key != keys[0] else keys[1]
        else:
            entry[key] = self._styled(value, entry.get(key))
        _add_comments_below(entry, key, below)

    def remove(self, index: int) -> None:
        """Delete a source and the comments inside it. Those above it stay, since they may head a group."""
        listed = self._top[key := _key(self._top, "sources")]
        above = _pop_comments_below(listed, index - 1) if index else ""
        below = self._split(_pop_comments_below(listed, index))[1]
        del listed[index]
        if below.startswith("\n") or index == len(listed):
            above = re.sub(r"(?m)^\n\Z", "", above)
        if index:
            _add_comments_below(listed, index - 1, above + below)
        elif below and listed:
            listed.ca.items.setdefault(0, [None] * 4)[1] = [CommentToken(below.lstrip("\n"), CommentMark(0))]
        elif not listed and self._yaml:
            # ruamel would write `[]` in the first column, below the comments that headed the list.
            _, _, end_of_line, heading = self._top.ca.items.pop(key, [None] * 4)
            self._top[key] = ""
            self._top.ca.items[key] = [None, None, end_of_line, None]
            _add_comments_below(self._top, key, "".join(map(_indented, heading or ())) + below)

    def _split(self, comments: str) -> tuple[str, str]:
        """The lines indented as part of the entry above them, and the rest."""
        own = re.match(rf"(?: {{{self._dash_column + 1},}}#.*\n)*", comments) if comments else None
        return (own[0], comments[own.end() :]) if own else ("", "")

    def _styled(self, value: Any, old: Any = None) -> Any:
        """A new value in the style of the one it replaces, and quoted where any YAML reader needs that."""
        if self._yaml is None:
            return value
        if isinstance(value, Mapping):
            return CommentedMap({name: self._styled(each) for name, each in value.items()})
        if isinstance(value, list):
            items = CommentedSeq(self._styled(each) for each in value)
            if not (isinstance(old, CommentedSeq) and not old.fa.flow_style()):
                items.fa.set_flow_style()
            return items
        if not isinstance(value, str):
            return json.dumps(value)
        if not (value and value.isprintable()) or _YAML_1_1.resolve(ScalarNode, value, (True, False)) != _TEXT_TAG:
            return DoubleQuotedScalarString(value)
        return type(old)(value) if isinstance(old, SingleQuotedScalarString | DoubleQuotedScalarString) else str(value)


def _key(mapping: Any, name: str) -> str:
    return next((key for key in mapping if key.strip().lower() == name), name)


def _own_keys(node: Any) -> list[Any]:
    if isinstance(node, CommentedMap):
        return [key for key, _ in node.non_merged_items()]
    return list(node if isinstance(node, dict) else range(len(node)))


def _comment_slot(parent: Any, key: Any) -> tuple[list[Any], int, bool]:
    """Where ruamel keeps the lines below a value: with its last scalar, after any end-of-line comment.

    Returns the list, the index in it, and whether that scalar is a `|` or `>` block, which ends its own line.
    """
    if not isinstance(parent, CommentedBase) or key not in _own_keys(parent):
        return [None], 0, False
    child = parent[key]  # type: ignore[index]
    if isinstance(child, CommentedMap | CommentedSeq) and _own_keys(child) and not child.fa.flow_style():
        return _comment_slot(child, _own_keys(child)[-1])
    is_block = getattr(child, "style", None) in ("|", ">")
    return parent.ca.items.setdefault(key, [None] * 4), 2 if isinstance(parent, dict) else 0, is_block


def _pop_comments_below(parent: Any, key: Any) -> str:
    """Detach the comments and blank lines between a value and the next."""
    slot, at, is_block = _comment_slot(parent, key)
    token, below = slot[at], ""
    if token and is_block:
        below, slot[at] = _indented(token), None
    elif token:
        end_of_line, _, below = token.value.partition("\n")
        slot[at] = CommentToken(end_of_line + "\n", token.start_mark) if end_of_line else None
    # After a closing bracket, an alias or an empty value, ruamel gives them to the next item instead.
    if isinstance(parent, CommentedSeq) and (following := parent.ca.items.get(key + 1)) and following[1]:
        below, following[1] = below + "".join(map(_indented, following[1])), None
    return below


def _add_comments_below(parent: Any, key: Any, lines: str) -> None:
    if lines:
        slot, at, is_block = _comment_slot(parent, key)
        slot[at] = slot[at] or CommentToken("" if is_block else "\n", CommentMark(0))
        slot[at].value += lines


def _indented(token: CommentToken) -> str:
    return " " * token.column * token.value.startswith("#") + str(token.value)
