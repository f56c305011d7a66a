"""Bring in new sources: one after a trial, or many from a list of links. All start disabled and on probation."""

import json
import math
import re
import shlex
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from vouch.access.roles import require
from vouch.catalogue.bookmarks import Link, read_links
from vouch.catalogue.checklist import CHECKLISTS
from vouch.catalogue.editor import editing
from vouch.catalogue.entries import LISTED_KINDS, Auth, Catalogue, Kind, Source, Value
from vouch.catalogue.overlaps import restricting_sources
from vouch.catalogue.parser import parse_entry
from vouch.catalogue.scope import is_blocked
from vouch.catalogue.source_ids import free_id, place_of
from vouch.catalogue.sync import Author, stored_sources, sync
from vouch.catalogue.urls import canonical, normal, path_of
from vouch.errors import ConflictError, ForbiddenError, UsageError
from vouch.intake.attempts import FetchError
from vouch.intake.decoding import decode
from vouch.intake.extraction import read_file
from vouch.records import Role, Tier, User
from vouch.store.health import problems
from vouch.text.plurals import counted
from vouch.workspace import Workspace

if TYPE_CHECKING:
    from vouch.sources.source_preview import Sample

PROBATION_DAYS = 30
_NAME_CHARS = 120


@dataclass(frozen=True)
class Preview:
    """A source that was tried. `entry` is what would be written."""

    entry: Mapping[str, Value]
    source: Source
    how: str
    sample: "Sample"

    @property
    def questions(self) -> Mapping[str, str]:
        """The tier's checklist. The standard one is about publishers, and a folder has none."""
        own_files = self.source.needs_local_operator and self.source.tier is Tier.STANDARD
        return {} if own_files else CHECKLISTS.get(self.source.tier, {})

    @property
    def known_answers(self) -> dict[str, bool]:
        """What the trial itself settles of the checklist."""
        return {"https": True} if self.source.tier is Tier.VERIFIED and self.source.url.startswith("https:") else {}

    @property
    def is_addable(self) -> bool:
        """Something could be read, or nothing is meant to be."""
        return bool(self.sample.read) or self.source.tier is Tier.BLOCKED

    @property
    def size(self) -> str:
        noun = {Kind.FOLDER: "file", Kind.GIT: "file", Kind.FEED: "current item"}.get(self.source.kind, "document")
        runs = (
            1
            if self.source.kind in (Kind.FOLDER, Kind.GIT)
            else math.ceil(self.sample.size / self.source.max_documents)
        )
        pace = f", which take {runs:,} runs at {self.source.max_documents:,} a run" if runs > 1 else ""
        size = counted(self.sample.size, noun) + pace
        return f"at least {size}" if self.sample.at_least else size


@dataclass(frozen=True)
class Skipped:
    url: str
    title: str
    why: str


@dataclass(frozen=True)
class Imported:
    added: list[Source] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)


def try_source(
    ws: Workspace,
    user: User,
    address: str,
    fields: Mapping[str, Value],
    report: Callable[[str, int, int | None], None] = lambda *_: None,
) -> Preview:
    """`fields` are those of an entry that were chosen; the others are found or left at their defaults."""
    from vouch.intake.web.client import Web
    from vouch.sources.discovery import Found, address_of, discover, recognised
    from vouch.sources.source_preview import Sample, take_sample

    require(user, Role.ADMIN)
    catalogue, stored = sync(ws), _stored(ws)
    kind = _kind(fields.get("kind"))
    url = address_of(address, kind)
    if (not url.startswith("http") or fields.get("auth")) and not user.local:
        what = "a folder, or a source that signs in"
        raise ForbiddenError(f"Only an operator on the server itself can add {what}. Use `vouch sources add` there.")

    def drafted(found: Found) -> tuple[dict[str, Value], Source]:
        given = {
            "name": _name(found.title or ""),
            "allow": list(found.allow),
            "ref": found.ref or "",
            **fields,
            "kind": found.kind,
        }
        entry = _entry(ws, _id_for(found.url, catalogue, stored), found.url, given)
        source = _source(ws, entry)
        return entry | {"tier": source.tier.value}, source

    known = recognised(url, kind)
    found = known or Found(
        url, kind or (Kind.FOLDER if url.startswith("file:") else Kind.SITE), "The address was not followed."
    )
    # Wrong options are refused before any request; plain HTTP may yet redirect to HTTPS.
    source = drafted(replace(found, url=re.sub("^http:", "https:", found.url)))[1]
    if source.tier is Tier.BLOCKED:
        entry, source = drafted(found)
        _refuse_clash(source, catalogue, stored)
        return Preview(entry, source, "Nothing under this address will be requested.", Sample())
    if is_blocked(url, catalogue.blocked):
        raise UsageError(f"That address is blocked, so it was not requested. Lift the block in {ws.catalogue_path}.")
    web, failed = Web(ws, catalogue.blocked, threading.Event()), None
    report("Looking for a feed or a sitemap", 0, None)
    try:
        found = known or (
            replace(found, how="It is read with its sign-in.") if source.auth else discover(web, url, kind)
        )
    except FetchError as error:
        found, failed = replace(found, kind=kind or Kind.PAGE), Sample(error=str(error))
    entry, source = drafted(found if _may_read(ws, user, url) else replace(found, title=None))
    _refuse_clash(source, catalogue, stored)
    sample = failed or take_sample(ws, source, catalogue.blocked, web, report)
    if sample.error and source.kind in (Kind.GIT, Kind.CONFLUENCE) and not source.signs_in and url.startswith("http"):
        sample = replace(sample, error=f"{sample.error} {_how_to_sign_in(source)}")
    shown = tuple(each for each in sample.documents if _may_read(ws, user, each.url))
    return Preview(entry, source, found.how, replace(sample, documents=shown))


def _how_to_sign_in(source: Source) -> str:
    """Forges, and Confluence Cloud, take a token as a password."""
    secret = "git" if source.kind is Kind.GIT else "wiki"
    kind = (
        "bearer" if source.kind is Kind.CONFLUENCE and "atlassian.net" not in source.url else "basic --auth-user USER"
    )
    command = f"vouch sources add {shlex.quote(source.url)} --kind {source.kind} --auth {kind} --secret {secret}"
    return f"If it is private, set `{Auth(kind, secret).variable}` to a token, and run `{command} --reader NAME`."


def add_source(
    ws: Workspace, user: User, preview: Preview, answers: Mapping[str, bool], reason: str | None = None
) -> Source:
    """The checklist's answers and the trial's counts are kept in the audit row."""
    from vouch.sources.tier_advice import recommend

    require(user, Role.ADMIN)
    sample = preview.sample
    trial = {"size": sample.size, "read": len(sample.read), "flagged": sum(each.is_flagged for each in sample.read)}
    advice = recommend(preview.source.tier, sample, answers, bool(preview.questions)).action
    detail = {"checklist": dict(answers), "trial": trial, "recommendation": advice}
    with editing(ws, Author(user.name, reason, detail)) as editor:
        _refuse_clash(_source(ws, preview.entry), editor.catalogue, _stored(ws))
        return editor.add([preview.entry])[0]


def import_sources(ws: Workspace, user: User, path: Path, reason: str | None = None, dry_run: bool = False) -> Imported:
    """Makes no request. With `dry_run`, it changes nothing either."""
    require(user, Role.ADMIN)
    try:
        text = decode(read_file(path, ws.settings))
        if text is None:
            raise UsageError("It is not text. Give an OPML file, or bookmarks exported as HTML.")
        links = read_links(text)
    except (FetchError, UsageError) as error:
        raise UsageError(f"{path}: {error}") from None
    with editing(ws, Author(user.name, reason or f"Imported from {_name(path.name)}")) as editor:
        entries, skipped = _proposed(ws, links, editor.catalogue)
        return Imported([_source(ws, entry) for entry in entries] if dry_run else editor.add(entries), skipped)


def _proposed(ws: Workspace, links: list[Link], catalogue: Catalogue) -> tuple[list[dict[str, Value]], list[Skipped]]:
    stored = _stored(ws)
    taken = {source_id.casefold() for source_id in stored}
    seen = {place_of(source.url): f"it was removed earlier, as {source.id}" for source in stored.values()}
    seen |= {place_of(source.url): f"it is listed already, as {source.id}" for source in catalogue.sources}
    entries, skipped = [], []
    for link in links:
        typed = link.url.removeprefix("feed:")
        typed = f"http:{typed}" if typed != link.url and typed.startswith("//") else typed
        url = canonical(typed) if (normal(typed) or "").startswith("http") else None
        if url is None:
            why = "it is not a web address"
        elif "@" in urlsplit(typed).netloc:
            link, why = replace(link, url=url), "it holds a user name or password"
        else:
            why = "it is blocked" if is_blocked(url, catalogue.blocked) else seen.get(place_of(url), "")
        if url is None or why:
            skipped.append(Skipped(link.url[:200], _name(link.title), why))
            continue
        source_id = free_id(url, taken)
        taken.add(source_id)
        seen[place_of(url)] = f"it repeats {source_id}"
        given = {"kind": link.kind, "name": _name(link.title), "category": _name(link.folder).lower()}
        entries.append(_entry(ws, source_id, url, given | ({"frequency": "monthly"} if link.kind is Kind.PAGE else {})))
    return entries, skipped


def _entry(ws: Workspace, source_id: str, url: str, given: Mapping[str, Value]) -> dict[str, Value]:
    written = str(path_of(url)) if url.startswith("file:") and str(path_of(url)).isprintable() else url
    tier = Tier.STANDARD if given.get("auth") or not url.startswith("http") else Tier.UNTRUSTED
    entry: dict[str, Value] = {"id": source_id, "url": written, "kind": "", "tier": tier.value}
    entry |= {name: value for name, value in given.items() if value not in ("", []) or name == "readers"}
    if str(entry["tier"]).lower() == Tier.BLOCKED:
        return entry
    return entry | {"enabled": False, "probation_until": (ws.today() + timedelta(PROBATION_DAYS)).isoformat()}


def _kind(word: Value | None) -> Kind | None:
    if word is not None and str(word).lower() not in LISTED_KINDS:
        raise UsageError(f"There is no kind {word!r}; choose from {', '.join(LISTED_KINDS)}.")
    return None if word is None else Kind(str(word).lower())


def _source(ws: Workspace, entry: Mapping[str, Value]) -> Source:
    return parse_entry(json.dumps(entry), ws.home, ws.settings.allow_private_hosts)


def _may_read(ws: Workspace, user: User, url: str) -> bool:
    with ws.store.read() as db:
        return restricting_sources(db, url) <= problems.visible_source_ids(db, user)


def _stored(ws: Workspace) -> dict[str, Source]:
    with ws.store.read() as db:
        return stored_sources(db)


def _id_for(url: str, catalogue: Catalogue, stored: Mapping[str, Source]) -> str:
    """A source that was removed gets its id back, and with it its documents."""
    listed = {source.id for source in catalogue.sources}
    earlier = (each.id for each in stored.values() if each.url == url and each.id not in listed and not each.readers)
    return next(earlier, None) or free_id(url, {source_id.casefold() for source_id in stored})


def _refuse_clash(source: Source, catalogue: Catalogue, stored: Mapping[str, Source]) -> None:
    for other in catalogue.sources:
        if (place_of(other.url), other.kind, other.allow) == (place_of(source.url), source.kind, source.allow):
            raise ConflictError(f"It is listed already, as {other.id}. See `vouch sources show {other.id}`.")
        if other.id.casefold() == source.id.casefold():
            raise ConflictError(f"Another source has the id {other.id}. Choose a different one.")
    if source.id in stored and place_of(stored[source.id].url) != place_of(source.url):
        raise ConflictError(f"A removed source had the id {source.id}, and its documents keep it. Choose another.")


def _name(title: str) -> str:
    name = " ".join("".join(letter if letter.isprintable() else " " for letter in title).split())
    return name if len(name) <= _NAME_CHARS else f"{name[: _NAME_CHARS - 1]}…"
