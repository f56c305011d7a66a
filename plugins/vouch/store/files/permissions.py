"""Owner-only permissions on a workspace's files."""

import stat
from contextlib import suppress
from pathlib import Path

_FILES = ("vouch.db", "vouch.db-wal", "vouch.db-shm", "vouch.toml", "sign-in.toml")
_FOLDERS = ("blobs", "wiki", "warehouse", "data_docs")


def make_private(home: Path, has_store: bool) -> None:
    """Close the folder or, where it is not ours to close, as with a mounted volume or /tmp, what Vouch keeps in it."""
    with suppress(OSError):
        mode = home.stat().st_mode
        if not (mode & stat.S_ISVTX and mode & stat.S_IRWXO):
            _close(home)
            return
    # Made here, since whatever writes them later would leave them open. SQLite's logs take the store's mode.
    for name in _FOLDERS:
        with suppress(OSError):
            (home / name).mkdir(mode=0o700)
    if has_store and not (home / "vouch.db").exists():
        with suppress(OSError):
            (home / "vouch.db").touch(mode=0o600)
    for name in (*_FILES, *_FOLDERS):
        with suppress(OSError):
            _close(home / name)


def _close(path: Path) -> None:
    """A group's access is taken to be meant where others have none, or where the folder is set-group-id."""
    mode = stat.S_IMODE(path.stat().st_mode)
    if mode & stat.S_IRWXO:
        path.chmod(mode & ~(stat.S_IRWXO if mode & stat.S_ISGID else stat.S_IRWXO | stat.S_IRWXG))
