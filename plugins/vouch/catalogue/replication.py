"""Catalogue replication: the store holds the text, and each machine's sources.yml is a working copy."""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass
from enum import Enum, auto
from pathlib import Path

from vouch.errors import StoreError
from vouch.records import sha256
from vouch.settings import read_config_text
from vouch.store import Connection, marks
from vouch.store.files.atomic import replace_file
from vouch.workspace import CATALOGUE_BASE, EMPTY_CATALOGUE, Workspace

LOCK = "catalogue"
# Holds the remote text during a merge conflict.
THEIRS = "sources.shared.yml"
_MARK = "shared_catalogue"


@dataclass(frozen=True)
class Shared:
    """`path` is where the text was first shared from. Relative folders start there, whoever edits it later."""

    text: str
    path: str


class _Step(Enum):
    RECORD_BASE = auto()
    PULL = auto()
    PUSH = auto()
    CONFLICT = auto()


def exchange(ws: Workspace) -> Shared | None:
    """Push a local edit or pull remote ones. None with the embedded store."""
    if not ws.settings.database_url:
        return None
    shared = _stored(ws)
    if _next_step(ws, shared) is None:
        return shared
    with ws.store.lock(LOCK):
        try:
            return _act(ws, _stored(ws))
        except OSError as error:
            raise StoreError(f"{ws.home} cannot be written: {error.strerror}. Check its permissions.") from error


def conflict(ws: Workspace) -> str | None:
    """The error message, if a local edit conflicts with a remote one."""
    if not (ws.settings.database_url and (ws.home / THEIRS).exists()):
        return None
    return (
        f"{ws.catalogue_path} was not applied, because the catalogue was also changed on another machine. Merge "
        f"{THEIRS}, beside it, into it and delete {THEIRS}; or delete sources.yml to give up this machine's change."
    )


def share_restored(ws: Workspace, db: Connection) -> None:
    """Push now: the restoring machine may be discarded, and the next to join would push an empty catalogue."""
    restored = Shared(read_config_text(ws.catalogue_path), str(ws.catalogue_path))
    marks.put(db, _MARK, json.dumps(asdict(restored)) if ws.settings.database_url else "")


def _next_step(ws: Workspace, shared: Shared | None) -> _Step | None:
    here, base, theirs = _text(ws.catalogue_path), _text(ws.home / CATALOGUE_BASE), _text(ws.home / THEIRS)
    if shared is None:
        return None if here is None else _Step.PUSH
    is_on_shared = base == sha256(shared.text)
    if here == shared.text:
        return None if is_on_shared and theirs is None else _Step.RECORD_BASE
    if here is None or sha256(here) == base or (base is None and here == EMPTY_CATALOGUE):
        # A read-only copy goes stale harmlessly: the shared text is what is applied.
        return _Step.PULL if not ws.catalogue_path.exists() or _is_writable(ws.catalogue_path) else None
    if theirs is None and (is_on_shared or (base is None and shared.text == EMPTY_CATALOGUE)):
        return _Step.PUSH
    return None if is_on_shared else _Step.CONFLICT


def _act(ws: Workspace, shared: Shared | None) -> Shared | None:
    step = _next_step(ws, shared)
    if step is _Step.PUSH:
        shared = Shared(read_config_text(ws.catalogue_path), shared.path if shared else str(ws.catalogue_path))
        with ws.store.write() as db:
            marks.put(db, _MARK, json.dumps(asdict(shared)))
    if step is None or shared is None:
        return shared
    if step is _Step.PULL:
        replace_file(ws.catalogue_path.resolve(), shared.text.encode())
    if step is _Step.CONFLICT:
        replace_file(ws.home / THEIRS, shared.text.encode())
    else:
        (ws.home / THEIRS).unlink(missing_ok=True)
    replace_file(ws.home / CATALOGUE_BASE, sha256(shared.text).encode())
    return shared


def _stored(ws: Workspace) -> Shared | None:
    with ws.store.read() as db:
        saved = marks.get(db, _MARK)
    return Shared(**json.loads(saved)) if saved else None


def _text(path: Path) -> str | None:
    with suppress(OSError):
        return read_config_text(path)
    return None


def _is_writable(path: Path) -> bool:
    return os.access(path, os.R_OK | os.W_OK) and os.access(path.resolve().parent, os.W_OK)
