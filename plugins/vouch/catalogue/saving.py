"""Write a catalogue whole. Half of one could still be valid, and would have lost the blocked hosts at its end."""

import os
import shutil
import tempfile
from pathlib import Path

from vouch.store.files.atomic import flush_name


def replace_file(path: Path, data: bytes) -> None:
    """The file keeps its permissions. The caller holds the catalogue's lock."""
    for left_by_a_kill in path.parent.glob(f".{path.name}.*.partial"):
        left_by_a_kill.unlink(missing_ok=True)
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".partial")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, name)
        Path(name).replace(path)
        flush_name(path)
    finally:
        Path(name).unlink(missing_ok=True)
