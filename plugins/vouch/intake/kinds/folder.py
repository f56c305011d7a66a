"""A folder of files, with its subfolders."""

import os
import stat
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from vouch.catalogue.entries import Source
from vouch.catalogue.scope import refusal
from vouch.catalogue.selection import selects
from vouch.catalogue.urls import path_of
from vouch.intake.attempts import Attempt, Cause, FetchError, Result
from vouch.intake.extraction import read_file
from vouch.intake.gitignore import Ignored
from vouch.intake.kinds import files
from vouch.intake.own_files import OwnFiles
from vouch.intake.visit import Visit
from vouch.workspace import Workspace

# File times are this coarse at worst, so a file changed more recently may change again and keep its stamp.
_SETTLED_NS = 2_000_000_000


def attempts(visit: Visit) -> Iterator[Attempt]:
    paths, unlisted = walk(visit.source, visit.ws)
    real_root, listed, unseen = path_of(visit.source.url).resolve(), {}, list[str]()
    for path in paths:
        url = path.as_uri()
        if (visit.source.allow or visit.blocked) and refusal(visit.source, url, visit.blocked):
            continue
        if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(real_root):
            error = FetchError(Cause.OUT_OF_SCOPE, "It is a link that leads out of the folder.")
            yield Attempt(url, Result.PASSED_OVER, error=error)
            continue
        listed[url] = files.Listed(path.name, partial(_stamp, path), partial(read_file, path, visit.ws.settings))
    for folder, problem in unlisted.items():
        error = FetchError(Cause.UNREADABLE, f"Its folder cannot be read: {problem}.")
        within = f"{folder.as_uri()}/"
        unseen += (each.url.partition("#")[0] for each in visit.known.values() if each.url.startswith(within))
        yield from (Attempt(url, Result.FAILED, error=error) for url in files.active(visit) if url.startswith(within))
        yield Attempt(folder.as_uri(), Result.PASSED_OVER, error=error)
    root = visit.source.url.rstrip("/") + "/"
    # A file that is there and no longer in scope was left out on purpose.
    yield from files.follow(visit, listed, unseen, lambda url: url.startswith(root) and os.path.lexists(path_of(url)))


def walk(source: Source, ws: Workspace) -> tuple[list[Path], dict[Path, str]]:
    """The files in order, and the subfolders that could not be listed, with the cause."""
    own, root = OwnFiles(ws), path_of(source.url)
    paths, unlisted, waiting = [], {}, [] if own.holds(root) else [(root, Ignored.above(root))]
    while waiting:
        folder, outer = waiting.pop()
        ignored = outer.entering(folder)
        try:
            with os.scandir(folder) as listing:
                entries = [(entry.name, entry.is_dir(), entry.is_symlink()) for entry in listing]
        except OSError as error:
            if folder == root:
                message = f"The folder cannot be read: {error.strerror}. Check its `url` in sources.yml."
                raise FetchError(Cause.UNREADABLE, message) from None
            unlisted[folder] = str(error.strerror)
            continue
        ours = own.among(folder, {name for name, _, _ in entries})
        for name, is_folder, is_link in entries:
            if files.is_clutter(name) or (ignored.rules and ignored.covers(folder / name, is_folder=is_folder)):
                continue
            if name in ours or (is_link and own.holds(folder / name)):
                continue
            # A linked folder is either outside, or is reached anyway under its own name.
            if is_folder and not is_link:
                waiting.append((folder / name, ignored))
            elif not is_folder and not files.is_asset(name):
                paths.append(folder / name)
    if source.include or source.exclude:
        paths = [path for path in paths if selects(source, path.relative_to(root).as_posix())]
    return sorted(paths), unlisted


def _stamp(path: Path) -> str | None:
    try:
        facts = path.stat()
    except OSError as error:
        raise FetchError(Cause.UNREADABLE, f"The file cannot be read: {error.strerror}.") from None
    if not stat.S_ISREG(facts.st_mode):
        raise FetchError(Cause.UNREADABLE, "It is not an ordinary file.")
    # The change time also catches an edit that puts the old size and date back.
    settled = time.time_ns() - facts.st_ctime_ns > _SETTLED_NS
    return f"{facts.st_size}:{facts.st_mtime_ns}:{facts.st_ctime_ns}" if settled else None
