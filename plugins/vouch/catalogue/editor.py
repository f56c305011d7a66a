"""Edit sources.yml for someone. Nothing is written unless the new file says exactly what was asked for."""

import codecs
import json
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import takewhile

from vouch.catalogue import splicing
from vouch.catalogue.entries import EVERYONE, Source
from vouch.catalogue.layout import Value
from vouch.catalogue.parser import parse_catalogue, parse_entry
from vouch.catalogue.sync import LOCK, Author, apply_edit, origin, sync
from vouch.errors import ConflictError, StoreError, UsageError
from vouch.records import Tier
from vouch.store.files.atomic import replace_file
from vouch.workspace import Workspace

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_LINE_END = re.compile(r"\r\n?|\n")


@contextmanager
def editing(ws: Workspace, author: Author) -> Iterator["Editor"]:
    """Holds the catalogue's lock. The edits are saved together at the end, or not at all."""
    with ws.store.lock(LOCK):
        sync(ws)  # Changes made by hand are logged as the file's, not as this author's.
        editor = Editor(ws)
        yield editor
        editor.save(author)


class Editor:
    """`catalogue` is what the file will say once it is saved."""

    def __init__(self, ws: Workspace) -> None:
        self._ws, self._path = ws, ws.catalogue_path.resolve()
        self._origin = origin(ws)
        self._data = self._path.read_bytes()
        self._mark, self._encoding = _encoding_of(self._data)
        self._saved = self._data[len(self._mark) :].decode(self._encoding, "replace")
        self._text = _LINE_END.sub("\n", self._saved)
        self._ascii_only = self._encoding == "cp1252"
        self.catalogue = parse_catalogue(self._text, self._origin, ws.settings.allow_private_hosts)

    def add(self, entries: Sequence[Mapping[str, Value]]) -> list[Source]:
        added = [self._checked(entry) for entry in entries]
        if added:
            wanted = [*self.catalogue.sources, *added]
            self._edit(wanted, lambda text: splicing.with_entries(text, entries, self._ascii_only))
        return added

    def change(self, source: Source, changes: Mapping[str, Value | None]) -> Source:
        """None puts a field other than `readers` back to its default. A change of tier never turns a source on."""
        index, old = self.catalogue.sources.index(source), source.as_entry()
        changes, as_written = dict(changes), old | {"readers": old["readers"] or EVERYONE}
        changed = self._checked(as_written | changes)
        if "readers" in changes and not changed.readers:
            changes["readers"] = EVERYONE
        if changed.tier != source.tier and "enabled" not in changes:
            enabled = source.enabled and changed.tier is not Tier.UNTRUSTED
            changed = self._checked(as_written | changes | {"enabled": enabled})
            if not enabled:
                changes["enabled"] = False
        new = changed.as_entry()

        def splice(text: str) -> str:
            for name, value in changes.items():
                if new[name] != old[name] or (name == "enabled" and changed.tier != source.tier):
                    text = splicing.with_field(text, index, name, value, self._ascii_only)
            return text

        self._edit([changed if each is source else each for each in self.catalogue.sources], splice)
        return changed

    def remove(self, source: Source) -> None:
        index = self.catalogue.sources.index(source)
        wanted = [each for each in self.catalogue.sources if each is not source]
        self._edit(wanted, lambda text: splicing.without_entry(text, index))

    def block(self, hosts: list[str]) -> None:
        if hosts:
            self._edit(self.catalogue.sources, lambda text: splicing.with_blocked(text, hosts))

    def save(self, author: Author) -> None:
        if self._text == _LINE_END.sub("\n", self._saved):
            return
        try:
            data = self._mark + _with_line_ends(self._text, self._saved).encode(self._encoding)
        except UnicodeEncodeError:
            raise UsageError(f"{self._path} is in an encoding that Vouch cannot write. Save it as UTF-8.") from None
        try:
            if self._path.read_bytes() != self._data:
                raise ConflictError(f"{self._path} was changed meanwhile, so it was left alone. Try again.")
            if not os.access(self._path, os.W_OK):
                raise PermissionError(0, "It is read-only")
            replace_file(self._path, data)
        except OSError as error:
            raise StoreError(
                f"{self._path} cannot be written: {error.strerror}. Nothing was changed. Check its permissions."
            ) from None
        apply_edit(self._ws, self._text, self.catalogue, author)

    def _checked(self, entry: Mapping[str, Value | None]) -> Source:
        return parse_entry(json.dumps(entry), self._origin.parent, self._ws.settings.allow_private_hosts)

    def _edit(self, wanted: Sequence[Source], splice: Callable[[str], str]) -> None:
        try:
            text = splice(self._text)
            catalogue = parse_catalogue(text, self._origin, self._ws.settings.allow_private_hosts)
        except (UsageError, LookupError):
            catalogue = None
        if catalogue is None or list(catalogue.sources) != list(wanted):
            raise UsageError(
                f"{self._path} was left alone: the change would alter more than was asked, as happens when entries"
                " share a YAML anchor. Make it by hand."
            )
        self._text, self.catalogue = text, catalogue


def _encoding_of(data: bytes) -> tuple[bytes, str]:
    """The byte order mark and the encoding, judged as `read_config_text` does."""
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return mark, encoding
    return b"", "utf-8" if data.decode("utf-8", "ignore").encode() == data else "cp1252"


def _with_line_ends(text: str, saved: str) -> str:
    """The lines before and after the change keep their own ends, and the rest get the file's usual one."""
    old_ends, old, new = _LINE_END.findall(saved), _LINE_END.split(saved), text.split("\n")
    ends = [max(sorted(set(old_ends)), key=old_ends.count, default="\n")] * (len(new) - 1)
    for order in (1, -1):
        lines = zip(range(len(ends))[::order], new[:-1][::order], old[:-1][::order], old_ends[::order], strict=False)
        for number, _, _, end in takewhile(lambda each: each[1] == each[2], lines):
            ends[number] = end
    return "".join(line + end for line, end in zip(new, [*ends, ""], strict=True))
