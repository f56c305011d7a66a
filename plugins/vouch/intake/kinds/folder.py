"""A folder of files, with its subfolders."""

import os
import stat
import time
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from vouch.catalogue.scope import refusal
from vouch.catalogue.urls import path_of
from vouch.intake.attempts import Attempt, Cause, ExtractError, FetchError, Result
from vouch.intake.extraction import extract_parts, read_file
from vouch.intake.formats import FORMATS_VERSION
from vouch.intake.moves import Moves
from vouch.intake.own_files import OwnFiles
from vouch.intake.visit import Visit
from vouch.records import sha256
from vouch.store.intake import fetches
from vouch.store.intake.fetches import KnownDocument, UrlState
from vouch.workspace import Workspace

# What lies beside documents without being one. Reporting each as a failure would bury the real ones.
_ASSETS = """.png .jpg .jpeg .gif .svg .webp .avif .ico .bmp .tif .tiff .heic .css .js .mjs .map .woff .woff2 .ttf .otf
.eot .mp3 .mp4 .m4a .wav .ogg .mov .webm .pyc .so .dll .exe .swp .tmp .part .crdownload .lnk .inv"""
_ASSET_SUFFIXES = frozenset(_ASSETS.split())
_CLUTTER = frozenset({"thumbs.db", "desktop.ini", "__macosx", "__pycache__", "node_modules"})
# File times are this coarse at worst, so a file changed more recently may change again and keep its stamp.
_SETTLED_NS = 2_000_000_000
_SUSPECT_LOSS = 3


def attempts(visit: Visit) -> Iterator[Attempt]:
    root = path_of(visit.source.url)
    paths, unlisted = walk(root, visit.ws)
    before = {each.id: each.url for each in visit.known.values() if each.state == "active" and each.has_text}
    real_root, files = root.resolve(), {}
    for path in paths:
        url = path.as_uri()
        if (visit.source.allow or visit.blocked) and refusal(visit.source, url, visit.blocked):
            continue
        if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(real_root):
            error = FetchError(Cause.OUT_OF_SCOPE, "It is a link that leads out of the folder.")
            yield Attempt(url, Result.PASSED_OVER, error=error)
            continue
        files[url] = path
    present = dict.fromkeys(files)
    for folder, problem in unlisted.items():
        error = FetchError(Cause.UNREADABLE, f"Its folder cannot be read: {problem}.")
        within = f"{folder.as_uri()}/"
        present |= {each.url.partition("#")[0]: None for each in visit.known.values() if each.url.startswith(within)}
        yield from (Attempt(url, Result.FAILED, error=error) for url in _active(visit) if url.startswith(within))
        yield Attempt(folder.as_uri(), Result.PASSED_OVER, error=error)
    moves = Moves(visit, present)
    moves.follow_paths()
    for url, path in files.items():
        if not visit.is_tombstoned(url):
            yield from moves.follow_text(_read(visit, path, url))
    yield from moves.follow_edited()
    _check_loss(visit, [visit.known.get(url) for url in before.values()], present)
    moves.forget_lost()
    for url in _active(visit):
        if url not in present:
            error = FetchError(Cause.REMOVED, "The file is no longer in the folder.")
            yield Attempt(url, Result.GONE, error=error, state=UrlState())


def _active(visit: Visit) -> list[str]:
    return sorted({each.url.partition("#")[0] for each in visit.known.values() if each.state == "active"})


def _check_loss(visit: Visit, documents: list[KnownDocument | None], present: Collection[str]) -> None:
    """An empty mount point lists like a folder whose files were all deleted."""
    with visit.ws.store.read() as db:
        confirmed = fetches.is_loss_confirmed(db, visit.source.id)
    if confirmed:
        with visit.ws.store.write() as db:
            fetches.clear_loss(db, visit.source.id)
        return
    urls = {each.url.partition("#")[0] for each in documents if each}
    root = visit.source.url.rstrip("/") + "/"
    # A file that is there and no longer in scope was left out on purpose.
    remains = (url in present or (url.startswith(root) and os.path.lexists(path_of(url))) for url in urls)
    if len(documents) >= _SUSPECT_LOSS and not any(remains):
        message = f"All {len(documents):,} of its documents are missing at once, so they stay in service."
        raise FetchError(Cause.EMPTIED, message)


def walk(root: Path, ws: Workspace) -> tuple[list[Path], dict[Path, str]]:
    """The files in order, and the subfolders that could not be listed, with the cause."""
    own = OwnFiles(ws)
    paths, unlisted, waiting = [], {}, [] if own.holds(root) else [root]
    while waiting:
        folder = waiting.pop()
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
            if name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _CLUTTER:
                continue
            if name in ours or (is_link and own.holds(folder / name)):
                continue
            # A linked folder is either outside, or is reached anyway under its own name.
            if is_folder and not is_link:
                waiting.append(folder / name)
            elif not is_folder and (folder / name).suffix.lower() not in _ASSET_SUFFIXES:
                paths.append(folder / name)
    return sorted(paths), unlisted


def _read(visit: Visit, path: Path, url: str) -> Attempt:
    before = visit.state_of(url)
    try:
        stamp = _stamp(path)
        if stamp and stamp == before.stamp and before.cause is None:
            return Attempt(url, Result.UNCHANGED)
        if stamp and before.cause and f"{stamp} {FORMATS_VERSION}" == before.stamp:
            return Attempt(url, Result.FAILED, error=ExtractError(Cause(before.cause), before.message or ""))
        data = read_file(path, visit.ws.settings)
    except FetchError as error:
        return Attempt(url, Result.FAILED, error=error)
    state = UrlState(stamp=stamp, raw_hash=sha256(data), recipe=visit.recipe)
    if state.raw_hash == before.raw_hash:
        return Attempt(url, Result.UNCHANGED, state=state, size_bytes=len(data))
    try:
        parts = extract_parts(data, name=path.name, ignore=visit.source.ignore)
    except ExtractError as error:
        # It is tried again when it changes, when Vouch learns to read more, or if a busy machine may be to blame.
        stamp = f"{stamp} {FORMATS_VERSION}" if stamp and error.cause is not Cause.DEADLINE else None
        state = replace(state, stamp=stamp, raw_hash=None, cause=error.cause, message=str(error))
        return Attempt(url, Result.FAILED, error=error, state=state, size_bytes=len(data))
    return Attempt(url, Result.READ, parts, data, state=state, size_bytes=len(data))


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
