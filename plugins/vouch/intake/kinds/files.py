"""What folders, buckets and repositories share: which files count, reading the changed ones, and following moves."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from vouch.catalogue.selection import selects
from vouch.intake.attempts import Attempt, Cause, ExtractError, FetchError, Result
from vouch.intake.extraction import extract_parts
from vouch.intake.formats import FORMATS_VERSION
from vouch.intake.moves import Moves
from vouch.intake.own_files import OwnFiles
from vouch.intake.visit import Visit
from vouch.records import sha256
from vouch.store.intake import fetches
from vouch.store.intake.fetches import UrlState

# What lies beside documents without being one. Reporting each as a failure would bury the real ones.
_ASSETS = """.png .jpg .jpeg .gif .svg .webp .avif .ico .bmp .tif .tiff .heic .css .js .mjs .map .woff .woff2 .ttf .otf
.eot .mp3 .mp4 .m4a .wav .ogg .mov .webm .pyc .so .dll .exe .swp .tmp .part .crdownload .lnk .inv"""
_ASSET_SUFFIXES = frozenset(_ASSETS.split())
_CLUTTER = frozenset({"thumbs.db", "desktop.ini", "__macosx", "__pycache__", "node_modules"})
_SUSPECT_LOSS = 3


@dataclass(frozen=True)
class Listed:
    """A file. Its `stamp` changes when it does, or is None if that cannot be told. Both calls raise FetchError."""

    name: str
    stamp: Callable[[], str | None]
    read: Callable[[], bytes]
    permalink: str | None = None


def is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _CLUTTER


def is_asset(name: str) -> bool:
    return f".{name.rpartition('.')[2]}".lower() in _ASSET_SUFFIXES and "." in name


def documents_among(visit: Visit, paths: Iterable[str]) -> list[str]:
    """Of a listing's relative paths, in order. A workspace or an export may have been copied there too."""
    split, names = {path: path.split("/") for path in paths}, defaultdict[tuple[str, ...], set[str]](set)
    for parts in split.values():
        for depth, name in enumerate(parts):
            names[tuple(parts[:depth])].add(name)
    own = OwnFiles(visit.ws)
    ours = {(*folder, name) for folder, found in names.items() for name in own.among(Path("/dev/null"), found)}
    return sorted(
        path
        for path, parts in split.items()
        if not (any(map(is_clutter, parts)) or is_asset(parts[-1])) and selects(visit.source, path)
        if not (ours and any(tuple(parts[: depth + 1]) in ours for depth in range(len(parts))))
    )


def follow(
    visit: Visit,
    files: Mapping[str, Listed],
    unlisted: Collection[str] = (),
    still_there: Callable[[str], bool] | None = None,
) -> Iterator[Attempt]:
    """`unlisted` may be there too. With `still_there`, losing everything at once is doubted."""
    before = {each.id: each.url for each in visit.known.values() if each.state == "active" and each.has_text}
    present = dict.fromkeys([*files, *unlisted])
    moves = Moves(visit, present)
    moves.follow_paths()
    for url, file in files.items():
        if not visit.is_tombstoned(url):
            yield from moves.follow_text(read_listed(visit, url, file))
    yield from moves.follow_edited()
    if still_there:
        check_loss(visit, before.values(), lambda url: url in present or still_there(url))
    moves.forget_lost()
    yield from gone(visit, present, "The file is no longer in the folder.")


def gone(visit: Visit, present: Collection[str], why: str) -> Iterator[Attempt]:
    error = FetchError(Cause.REMOVED, why)
    return (Attempt(url, Result.GONE, error=error, state=UrlState()) for url in active(visit) if url not in present)


def gone_at(visit: Visit, url: str, why: str) -> Iterator[Attempt]:
    if any(document.state == "active" for document in visit.documents_at(url)):
        yield Attempt(url, Result.GONE, error=FetchError(Cause.REMOVED, why), state=UrlState())


def active(visit: Visit) -> list[str]:
    return sorted({each.url.partition("#")[0] for each in visit.known.values() if each.state == "active"})


def is_current(visit: Visit, url: str, stamp: str | None) -> bool:
    """Whether reading it again would give what it last gave: its text, or its failure."""
    before = visit.state_of(url)
    return stamp is not None and before.stamp == (f"{stamp} {FORMATS_VERSION}" if before.cause else stamp)


def as_before(visit: Visit, url: str) -> Attempt:
    if cause := (before := visit.state_of(url)).cause:
        return Attempt(url, Result.FAILED, error=ExtractError(Cause(cause), before.message or ""))
    return Attempt(url, Result.UNCHANGED)


def read_listed(visit: Visit, url: str, file: Listed) -> Attempt:
    try:
        if is_current(visit, url, stamp := file.stamp()):
            return as_before(visit, url)
        data = file.read()
    except FetchError as error:
        return Attempt(url, Result.FAILED, error=error)
    state = UrlState(stamp=stamp, raw_hash=sha256(data), recipe=visit.recipe)
    if state.raw_hash == visit.state_of(url).raw_hash:
        return Attempt(url, Result.UNCHANGED, state=state, size_bytes=len(data))
    try:
        parts = extract_parts(data, name=PurePosixPath(file.name).name, ignore=visit.source.ignore)
    except ExtractError as error:
        # It is tried again when it changes, when Vouch learns to read more, or if a busy machine may be to blame.
        stamp = f"{stamp} {FORMATS_VERSION}" if stamp and error.cause is not Cause.DEADLINE else None
        state = replace(state, stamp=stamp, raw_hash=None, cause=error.cause, message=str(error))
        return Attempt(url, Result.FAILED, error=error, state=state, size_bytes=len(data))
    also_at = (file.permalink,) if file.permalink and file.permalink != url else ()
    return Attempt(url, Result.READ, parts, data, file.permalink, also_at, state, size_bytes=len(data))


def check_loss(visit: Visit, earlier_urls: Iterable[str], remains: Callable[[str], bool]) -> None:
    """An empty mount point lists like a folder whose files were all deleted."""
    with visit.ws.store.read() as db:
        confirmed = fetches.is_loss_confirmed(db, visit.source.id)
    if confirmed:
        with visit.ws.store.write() as db:
            fetches.clear_loss(db, visit.source.id)
        return
    documents = [visit.known.get(url) for url in earlier_urls]
    if len(documents) >= _SUSPECT_LOSS and not any(remains(each.url.partition("#")[0]) for each in documents if each):
        message = f"All {len(documents):,} of its documents are missing at once, so they stay in service."
        raise FetchError(Cause.EMPTIED, message)
