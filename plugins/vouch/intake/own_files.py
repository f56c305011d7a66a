"""Recognise Vouch's own files. Reading them would serve its settings, and bring back purged or restricted text."""

import os
from fnmatch import fnmatch
from pathlib import Path

from vouch.workspace import Workspace

# Anything else in a workspace is someone's own, such as a folder of notes.
_IN_A_WORKSPACE = """vouch.toml vouch.db* sign-in.* sources.yml sources.shared.yml sources.schema.json up.lock
demo-site-port scheduled-since vouch-ledger-* airflow blobs data_docs locks logs warehouse wiki""".split()  # noqa: SIM905
_SIGNS_OF_A_WORKSPACE = {"vouch.toml", "vouch.db"}
_SIGNS_OF_AN_EXPORT = {"documents.jsonl", "documents", "export.json"}


class OwnFiles:
    """The files of this workspace and of any other, exports, and the folders that settings name."""

    def __init__(self, ws: Workspace) -> None:
        self._home = ws.home.resolve()
        places = (url.removeprefix("file://") for url in (ws.settings.blob_url, ws.settings.backup_url) if url)
        self._stores = {(ws.home / os.path.expanduser(place)).resolve() for place in places if "://" not in place}  # noqa: PTH111

    def among(self, folder: Path, names: set[str]) -> set[str]:
        """Those of a folder's entries that are Vouch's."""
        real = Path(os.path.realpath(folder))
        if names >= _SIGNS_OF_AN_EXPORT:
            return names
        ours = {store.name for store in self._stores if store.parent == real}
        if real == self._home or names & _SIGNS_OF_A_WORKSPACE:
            ours |= {name for name in names if any(fnmatch(name, pattern) for pattern in _IN_A_WORKSPACE)}
        return ours

    def holds(self, path: Path) -> bool:
        """Whether the path leads to one of this workspace's files or folders, or into one."""
        real = Path(os.path.realpath(path))
        return any(each.name in self.among(each.parent, {each.name}) for each in (real, *real.parents))
