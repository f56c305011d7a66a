"""Read files, notes, pages and papers that someone names once, outside any schedule."""

import re
import shlex
import threading
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from vouch.catalogue.entries import Catalogue, Kind, Source
from vouch.catalogue.scope import is_blocked, refusal, scope_of
from vouch.catalogue.urls import canonical, normal, origin_of, path_of
from vouch.errors import UsageError
from vouch.intake.attempts import Attempt, FetchError, Part, Result, too_large
from vouch.intake.extraction import extract_parts, finish, read_file
from vouch.intake.kinds import arxiv
from vouch.intake.recorder import record
from vouch.intake.visit import TamperCheck, Visit
from vouch.records import Content, NoteKind, Tier, sha256
from vouch.store.catalogue import sources
from vouch.store.documents import documents
from vouch.workspace import Workspace

if TYPE_CHECKING:
    from vouch.intake.web.client import Web

ADDED = Source("added", "note:", Kind.ADDED, Tier.STANDARD, name="Added files and notes", enabled=False)
LONGEST_NOTE_CHARS = 100_000
_UPLOAD = "upload:"
_BOOKMARK_EXPORT = re.compile(rb"\W*<!DOCTYPE NETSCAPE-Bookmark-file", re.IGNORECASE)


@dataclass(frozen=True)
class OneOff:
    """For `source`: a note if it has `content`, an upload if it has `data`, else a file, a page or an arXiv query."""

    source: Source
    url: str
    content: Content | None = None
    kind: NoteKind | None = None
    data: bytes | None = None


def note(text: str, kind: NoteKind, tier: Tier) -> OneOff:
    if len(text) > LONGEST_NOTE_CHARS:
        raise UsageError(f"A note holds at most {LONGEST_NOTE_CHARS:,} characters. Save it as a file and add that.")
    content = finish(Content("", text.encode(errors="replace").decode().replace("\r\n", "\n").strip()), "note/1")
    if not content.text:
        raise UsageError("The note is empty. Give it some text.")
    # An unvetted proposal must not take over the address, and so the tier, of an operator's equal note.
    address = sha256(f"{tier is Tier.UNTRUSTED} {content.text}")[:16]
    return OneOff(replace(ADDED, tier=tier), f"note:{address}", content, kind)


def upload(name: str, data: bytes, tier: Tier) -> OneOff:
    """A file of the same name is the same document, in a new version."""
    return OneOff(replace(ADDED, tier=tier), _UPLOAD + quote(PureWindowsPath(name).name, errors="replace"), data=data)


# These are read through their own protocols, which a single address would go round.
_LISTED_WHOLE = (Kind.ARXIV, Kind.GIT, Kind.CONFLUENCE)


def resolve(reference: str, catalogue: Catalogue, tier: Tier) -> OneOff:
    """What a path, URL or arXiv id names. Raises UsageError for anything that the catalogue does not allow."""
    path = path_of(reference) if reference.startswith("file:") else Path(reference).expanduser()
    if "://" not in reference or reference.startswith("file:"):
        if path.is_dir():
            raise UsageError(f"{path} is a folder. Follow it with `vouch sources add {shlex.quote(str(path))}`.")
        if _is_bookmark_export(path):
            command = f"vouch sources import {shlex.quote(str(path))}"
            raise UsageError(f"{path} is a browser's bookmark export. To propose its links as sources: `{command}`.")
        if path.exists():
            if is_blocked(path.resolve().as_uri(), catalogue.blocked):
                raise UsageError(f"{path} is blocked in sources.yml. Lift the block there first.")
            return OneOff(replace(ADDED, tier=tier), path.resolve().as_uri())
    if paper := arxiv.parse_id(reference):
        return _paper(paper, catalogue)
    if not reference.lower().startswith(("http://", "https://")) or normal(reference) is None:
        raise UsageError(f"`{reference}` is not a file that exists, a web address or an arXiv id. Check its spelling.")
    if is_blocked(reference, catalogue.blocked):
        raise UsageError(f"{reference} is blocked in sources.yml. Lift the block there first.")
    allowing = [
        s for s in catalogue.sources if s.kind not in _LISTED_WHOLE and not refusal(s, reference, catalogue.blocked)
    ]
    return OneOff(_enabled(_narrowest_first(allowing, reference), reference, "page"), reference)


def take_in(
    ws: Workspace, one_offs: list[OneOff], catalogue: Catalogue, run_id: str, is_tampered: TamperCheck
) -> list[str]:
    """Store each as a version for the stages, or as a failure. Returns the documents' ids, in order."""

    @cache
    def web() -> "Web":
        from vouch.intake.web.client import Web

        return Web(ws, catalogue.blocked, threading.Event())

    document_ids = []
    for one_off in one_offs:
        visit = Visit(ws, one_off.source, catalogue.blocked, run_id, web, is_tampered)
        for attempt in _attempts(visit, one_off):
            if one_off.source.kind is Kind.ADDED:
                document_ids += _prepare(ws, one_off, attempt)
            document_ids += [row.document_id for _, row in record(visit, [(attempt, 0.0)]) if row.document_id]
    return list(dict.fromkeys(document_ids))


def _is_bookmark_export(path: Path) -> bool:
    try:
        if not path.is_file():  # Reading the start of a pipe would use it up.
            return False
        with path.open("rb") as file:
            return bool(_BOOKMARK_EXPORT.match(file.read(200)))
    except OSError:  # It is reported, with its cause, when the file is read in earnest.
        return False


def _narrowest_first(allowing: list[Source], url: str) -> list[Source]:
    """The source that names the address most exactly gives its tier; between equals, the least trusted does."""
    address = canonical(url)

    def closeness(source: Source) -> tuple[int, float]:
        prefixes = (canonical(source.url), *scope_of(source))
        return -max((len(prefix) for prefix in prefixes if address.startswith(prefix)), default=0), source.tier.weight

    return sorted(allowing, key=closeness)


def _enabled(candidates: list[Source], url: str, kind: str) -> Source:
    if not candidates:
        command = f"vouch sources add {shlex.quote(url)} --kind {kind}"
        raise UsageError(f"{url} is outside the catalogue. To allow it: `{command}`.")
    if not (source := candidates[0]).enabled:
        command = f"vouch sources enable {shlex.quote(source.id)}"
        raise UsageError(f"{url} belongs to the source {source.id}, which is disabled. To allow it: `{command}`.")
    return source


def _paper(paper: str, catalogue: Catalogue) -> OneOff:
    query = arxiv.url_for_ids([paper])
    listed = [source for source in catalogue.sources if source.kind == Kind.ARXIV and source.tier != Tier.BLOCKED]
    source = _enabled(sorted(listed, key=lambda source: (not source.enabled, source.tier.weight)), query, "arxiv")
    query = origin_of(source.url) + query.removeprefix(origin_of(query))
    return OneOff(replace(source, url=query), query)


def _attempts(visit: Visit, one_off: OneOff) -> Iterator[Attempt]:
    if one_off.content is not None:
        yield Attempt(one_off.url, Result.READ, (Part(one_off.content),))
    elif one_off.source.kind is Kind.ADDED:
        yield _read_file(visit.ws, one_off.url, one_off.data)
    elif one_off.source.kind is Kind.ARXIV:
        yield from arxiv.queried(visit, set())
    else:
        from vouch.intake.web.pages import read_page

        if visit.is_tombstoned(url := canonical(one_off.url)):
            raise UsageError(f"{one_off.url} was withdrawn. Unless it was purged, `vouch reinstate` brings it back.")
        yield read_page(visit, url, one_off.url)


def _read_file(ws: Workspace, url: str, data: bytes | None) -> Attempt:
    path = path_of(url) if data is None else Path(unquote(url.removeprefix(_UPLOAD)))
    try:
        if data is None:
            data = read_file(path, ws.settings)
        elif len(data) > ws.settings.max_document_mb * 2**20:
            raise too_large(ws.settings.max_document_mb)
        return Attempt(url, Result.READ, extract_parts(data, name=path.name), data, size_bytes=len(data))
    except FetchError as error:
        return Attempt(url, Result.FAILED, error=error)


def _prepare(ws: Workspace, one_off: OneOff, attempt: Attempt) -> list[str]:
    """Documents get their tier before their text, so that an overlapping run cannot judge them at another."""
    addresses = [f"{attempt.url}#{part.key}" if part.key else attempt.url for part in attempt.parts]
    with ws.store.write() as db:
        sources.put(db, ADDED.as_entry(), ws.now())
        sources.unlist(db, ADDED.id)
        document_ids = [documents.ensure(db, ADDED.id, address, ws.now()) for address in addresses]
        for document_id in document_ids:
            documents.describe(db, document_id, one_off.source.tier, one_off.kind)
    return document_ids
