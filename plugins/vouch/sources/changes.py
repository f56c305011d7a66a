"""List, change and remove sources, and read their history."""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date

from vouch.access.roles import require
from vouch.catalogue.editor import editing
from vouch.catalogue.entries import Kind, Source, Value
from vouch.catalogue.scope import is_blocked
from vouch.catalogue.sync import Author, stored_sources
from vouch.errors import ForbiddenError, NotFoundError, UsageError
from vouch.intake.schedule import overview
from vouch.records import Role, Tier, User
from vouch.store.catalogue import sources
from vouch.store.catalogue.sources import Event, FetchState, PastFetch
from vouch.store.health import problems
from vouch.text.plurals import counted
from vouch.workspace import Workspace


@dataclass(frozen=True)
class Listing:
    """`probation_days_left` stays 0 once it has run out: a probation lasts until someone ends it."""

    source: Source
    fetch_state: FetchState
    next_fetch_on: date | None
    probation_days_left: int | None

    @property
    def status(self) -> str:
        if not self.fetch_state.listed:
            return "removed"
        if self.source.tier is Tier.BLOCKED:
            return "blocked"
        if not self.source.enabled:
            return "disabled"
        if self.fetch_state.last_error:
            return "failing"
        return "enabled"

    @property
    def probation(self) -> str:
        if self.probation_days_left is None:
            return ""
        return f"{counted(self.probation_days_left, 'day')} left" if self.probation_days_left else "to be reviewed"


@dataclass(frozen=True)
class History:
    """Newest first. `checklist` holds the answers given when the source was added."""

    listing: Listing
    checklist: Mapping[str, bool]
    events: list[Event]
    fetches: list[PastFetch]


def list_sources(ws: Workspace, user: User) -> list[Listing]:
    """The sources in the file that `user` may see, in its order."""
    require(user, Role.REVIEWER)
    rows, visible = overview(ws), _visible(ws, user)
    return [
        Listing(each, fetch_state, day, _days_left(ws, each)) for each, fetch_state, day in rows if each.id in visible
    ]


def source_history(ws: Workspace, user: User, source_id: str, most_fetches: int | None = None) -> History:
    """A source that was removed has one too."""
    listed, visible = {each.source.id: each for each in list_sources(ws, user)}, _visible(ws, user)
    with ws.store.read() as db:
        known = [each for each in stored_sources(db).values() if each.kind is not Kind.ADDED]
        source = _named(source_id, sorted(known, key=lambda each: each.id not in listed), visible)
        listing = listed.get(source.id) or Listing(source, sources.fetch_states(db)[source.id], None, None)
        events, fetches = sources.events(db, source.id), sources.past_fetches(db, source.id, most_fetches)
    answers: dict[str, bool] = next((event.detail["checklist"] for event in events if "checklist" in event.detail), {})
    return History(listing, answers, events, fetches)


def change_source(
    ws: Workspace, user: User, source_id: str, changes: Mapping[str, Value | None], reason: str | None = None
) -> tuple[Source, Source]:
    """The source before and after. None puts a field back to its default."""
    require(user, Role.ADMIN)
    with editing(ws, Author(user.name, reason)) as editor:
        source = _named(source_id, editor.catalogue.sources, _visible(ws, user))
        changed = editor.change(source, changes)
        if (
            changed.needs_local_operator
            and (changed.url, changed.allow, changed.auth, changed.kind)
            != (source.url, source.allow, source.auth, source.kind)
            and not user.local
        ):
            raise ForbiddenError(
                "Choosing a folder, or where credentials go, needs the server itself. Use `vouch sources set` there."
            )
        if changes.get("enabled") and is_blocked(changed.url, editor.catalogue.blocked):
            raise UsageError(f"{source.id} is blocked, so it cannot be enabled. Lift the block in sources.yml first.")
    return source, changed


def remove_source(ws: Workspace, user: User, source_id: str, reason: str | None = None) -> Source:
    """What was admitted from it stays in service."""
    require(user, Role.ADMIN)
    with editing(ws, Author(user.name, reason)) as editor:
        source = _named(source_id, editor.catalogue.sources, _visible(ws, user))
        editor.remove(source)
    return source


def describe(event: Event) -> str:
    """What happened, in a few words."""
    if event.action == "source.added":
        return f"added as {event.detail['entry']['tier']}"
    if changes := event.detail.get("changes"):
        return "; ".join(describe_change(name, old, new) for name, (old, new) in changes.items())
    return event.action.removeprefix("source.").replace("_", " ")


def describe_change(name: str, old: object, new: object) -> str:
    if name == "enabled":
        return "enabled" if new else "disabled"
    if name == "probation_until" and new is None:
        return "probation ended"
    before, after = ((", ".join(each) if isinstance(each, list) else each) or "none" for each in (old, new))
    return f"{name.replace('_', ' ')}: {before} → {after}"


def _visible(ws: Workspace, user: User) -> set[str]:
    with ws.store.read() as db:
        return problems.visible_source_ids(db, user)


def _named(source_id: str, among: Iterable[Source], visible: set[str]) -> Source:
    known = [source for source in among if source.id in visible]
    if found := next((source for source in known if source.id.casefold() == source_id.casefold()), None):
        return found
    close = difflib.get_close_matches(source_id, [source.id for source in known], 1)
    advice = f"Perhaps you meant {close[0]}." if close else "`vouch sources list` names them."
    raise NotFoundError(f"There is no source {source_id!r}. {advice}")


def _days_left(ws: Workspace, source: Source) -> int | None:
    if source.probation_until is None:
        return None
    return max(0, (date.fromisoformat(source.probation_until) - ws.today()).days)
