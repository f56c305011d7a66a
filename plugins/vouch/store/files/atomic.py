"""Atomic, fsynced writes of local files."""

import os
import shutil
import uuid
from contextlib import suppress
from pathlib import Path


def replace_file(path: Path, data: bytes, *, mode: int = 0o600, overwrite: bool = True) -> None:
    """Write a file whole: readers see the old one or the new one, even after a kill.

    A new file gets `mode`, less the umask, and an old one keeps its permissions. To overwrite, the caller must be the
    only writer. Without `overwrite`, any number may race, and the first one's file stays.
    """
    if overwrite:
        for left_by_a_kill in path.parent.glob(f".{path.name}.*.partial"):
            left_by_a_kill.unlink(missing_ok=True)
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex}.partial")
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if overwrite:
            with suppress(FileNotFoundError):
                shutil.copymode(path, partial)
            partial.replace(path)
        else:
            try:
                path.hardlink_to(partial)
            except OSError:
                if not path.exists():  # Some file systems have no links.
                    partial.replace(path)
        flush_name(path)
    finally:
        partial.unlink(missing_ok=True)


def flush_file(path: str | Path) -> None:
    """Call before a file is renamed into place, or the name may come to stand for an empty file."""
    handle = os.open(path, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)


def flush_name(path: str | Path) -> None:
    """Call after a file was created, renamed or removed."""
    with suppress(OSError):  # Some network file systems cannot flush a folder.
        flush_file(Path(path).parent)
