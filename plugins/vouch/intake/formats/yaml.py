"""YAML, with its comments. Values stay as they were written, so `no` and `1.10` are not reinterpreted."""

from collections import deque
from collections.abc import Iterator
from typing import Any

from vouch.intake.attempts import Part, check_limit
from vouch.intake.formats import plain
from vouch.intake.formats.file import File
from vouch.intake.formats.key_paths import MOST_VALUES, Value, write_values
from vouch.text.secrets import mask_secrets

_MERGE = "tag:yaml.org,2002:merge"


def recognises(file: File) -> bool:
    return file.is_labelled((".yaml", ".yml"), ("yaml",)) and bool(file.data_text)


def read(file: File) -> list[Part]:
    import yaml

    text = mask_secrets(file.data_text)  # Rules for secrets know them as they are written in the file.
    try:
        nodes = list(yaml.compose_all(text, yaml.CSafeLoader))
        sizes: dict[int, int] = {}
        check_limit(sum(_size(node, sizes) for node in nodes), MOST_VALUES, "values")
        reader = _Reader(deque(_comments(text)))
        documents = [reader.value(node, node.start_mark.line) for node in nodes]
    except yaml.YAMLError:  # A template is not yet YAML, and is still worth reading.
        return plain.read(file)
    return [Part(write_values([*documents, Value("", above=reader.above(len(text)))], "application/yaml"))]


def _size(node: Any, known: dict[int, int]) -> int:
    """Its values, counted without expanding its aliases."""
    if node.id == "scalar":
        return 1
    if id(node) not in known:
        known[id(node)] = sum(_size(each[1] if node.id == "mapping" else each, known) for each in node.value)
    return known[id(node)]


def _comments(text: str) -> Iterator[tuple[int, bool, str]]:
    """Each with its line, and whether it has that line to itself."""
    import yaml

    ends: dict[int, int] = {}  # Of the last token on each line.
    lines = text.replace("\x85", "\n").replace("\u2028", "\n").replace("\u2029", "\n").split("\n")
    for token in yaml.scan(text, yaml.CSafeLoader):
        start, end = token.start_mark, token.end_mark
        if start.index != end.index:
            ends |= {line: len(lines[line]) for line in range(start.line, end.line)} | {end.line: end.column}
    for number, line in enumerate(lines):
        if words := line[ends.get(number, 0) :].partition("#")[2].strip("# \t"):
            yield number, not ends.get(number), words


class _Reader:
    def __init__(self, comments: deque[tuple[int, bool, str]]) -> None:
        self._comments = comments

    def above(self, line: int) -> str:
        said = []
        while self._comments and self._comments[0][0] < line:
            said.append(self._comments.popleft()[2])
        return "\n".join(said)

    def value(self, node: Any, line: int, key: str | None = None) -> Value:
        import yaml

        above = self.above(line)
        # A mapping starts on the line of its first key, whose comment that is.
        is_own = self._comments and self._comments[0][0] == line and (key is not None or node.id == "scalar")
        beside = self._comments.popleft()[2] if is_own else ""
        if node.id == "scalar":
            tag = f"{node.tag} " if node.tag.startswith("!") else ""
            return Value(tag + node.value, key, above, beside)
        if node.id == "sequence":
            return Value([self.value(item, item.start_mark.line) for item in node.value], key, above, beside)
        if any(name.id != "scalar" for name, _ in node.value):
            raise yaml.YAMLError("{{ placeholder }} reads as a mapping that is a key")
        members = [self.value(each, name.start_mark.line, name.value) for name, each in _members(node)]
        return Value(members, key, above, beside)


def _members(mapping: Any) -> list[tuple[Any, Any]]:
    """With those that `<<` brings in, unless it has its own of that name."""
    found = [(name, each) for name, each in mapping.value if name.tag != _MERGE]
    for merged in (each for name, each in mapping.value if name.tag == _MERGE):
        for other in merged.value if merged.id == "sequence" else [merged]:
            names = {name.value for name, _ in found}
            found += [pair for pair in (_members(other) if other.id == "mapping" else ()) if pair[0].value not in names]
    return found
