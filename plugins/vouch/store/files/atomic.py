"""Local writes that outlast a power cut."""

import os
from contextlib import suppress
from pathlib import Path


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
