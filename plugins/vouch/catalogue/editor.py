"""Locked, validated edits of sources.yml. Nothing is written unless the new file says exactly what was asked for."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from ruamel.yaml.error import YAMLError

from vouch.catalogue.entries import EVERYONE, Catalogue, Source, Value
from vouch.catalogue.parser import parse_catalogue, parse_entry
from vouch.catalogue.roundtrip import Document
from vouch.catalogue.sync import LOCK, Author, apply_edit, origin, sync
from vouch.errors import ConflictError, StoreError, UsageError
from vouch.records import Tier
from vouch.settings import read_config_text
from vouch.store.files.atomic import replace_file
from vouch.workspace import Workspace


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
        self._saved = self._text = read_config_text(self._path)
        self.catalogue = parse_catalogue(self._text, self._origin, ws.settings.allow_private_hosts)

    def add(self, entries: Sequence[Mapping[str, Value]]) -> list[Source]:
        """Append entries. Raises UsageError for an invalid one."""
        added = [self._checked(entry) for entry in entries]
        if added:
            wanted = [*self.catalogue.sources, *added]
            self._edit(wanted, lambda document: document.append("sources", entries))
        return added

    def change(self, source: Source, changes: Mapping[str, Value | None]) -> Source:
        """None resets any field but `readers` to its default. A change of tier never enables a source."""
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

        def set_fields(document: Document) -> None:
            for name, value in changes.items():
                if new[name] != old[name] or (name == "enabled" and changed.tier != source.tier):
                    document.set(index, name, value)

        self._edit([changed if each is source else each for each in self.catalogue.sources], set_fields)
        return changed

    def remove(self, source: Source) -> None:
        index = self.catalogue.sources.index(source)
        wanted = [each for each in self.catalogue.sources if each is not source]
        self._edit(wanted, lambda document: document.remove(index))

    def block(self, hosts: list[str]) -> None:
        if hosts:
            self._edit(self.catalogue.sources, lambda document: document.append("blocked", hosts), hosts)

    def save(self, author: Author) -> None:
        """Writes UTF-8, with CRLF line ends if the file had them."""
        if self._text == self._saved:
            return
        data = self._text.replace("\n", "\r\n" if b"\r" in self._data else "\n").encode()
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

    def _edit(self, wanted: Sequence[Source], edit: Callable[[Document], None], new_hosts: Sequence[str] = ()) -> None:
        """Accept the edit only if the new text parses to `wanted`, and blocks the same hosts plus `new_hosts`."""
        try:
            edit(document := Document(self._text))
            text = document.dump()
            catalogue = parse_catalogue(text, self._origin, self._ws.settings.allow_private_hosts)
        except (UsageError, YAMLError, LookupError):
            catalogue = None
        hosts = _hosts(self.catalogue) | set(new_hosts)
        if catalogue is None or list(catalogue.sources) != list(wanted) or _hosts(catalogue) != hosts:
            raise UsageError(
                f"{self._path} was left alone: the change would alter more than was asked, as happens when entries"
                " share a YAML anchor or a comment stands inside brackets. Make it by hand."
            )
        self._text, self.catalogue = text, catalogue


def _hosts(catalogue: Catalogue) -> set[str]:
    return {rule for rule in catalogue.blocked if "://" not in rule}
