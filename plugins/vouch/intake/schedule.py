"""Decide which sources are due, and group them into fetch tasks."""

import calendar
from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from zoneinfo import ZoneInfo

from vouch.catalogue.entries import Frequency, Source
from vouch.catalogue.scope import is_blocked, scope_of
from vouch.catalogue.sync import sync
from vouch.catalogue.urls import host_of
from vouch.errors import UsageError
from vouch.records import Tier
from vouch.store.catalogue import sources as stored
from vouch.store.catalogue.sources import FetchState
from vouch.workspace import Workspace


def due_sources(ws: Workspace, force: bool = False, source_id: str | None = None) -> list[Source]:
    """The enabled sources that are due, or all of them with `force`; `source_id` narrows that to one."""
    catalogue = sync(ws)
    chosen = [source for source in catalogue.sources if source_id in (None, source.id)]
    if source_id is not None and not chosen:
        raise UsageError(f"There is no source {source_id!r} in {ws.catalogue_path}. `vouch sources list` names them.")
    chosen = [source for source in chosen if is_fetchable(source, catalogue.blocked)]
    if source_id is not None and not chosen:
        raise UsageError(f"The source {source_id!r} is disabled or blocked. Change that in {ws.catalogue_path}.")
    today = ws.now().astimezone(ZoneInfo(ws.settings.time_zone)).date()
    return [source for source, _, day in overview(ws) if source in chosen and (force or day == today)]


def overview(ws: Workspace) -> list[tuple[Source, FetchState, date | None]]:
    """Each source in the file, how its fetches have gone, and the day of its next one."""
    catalogue, zone = sync(ws), ZoneInfo(ws.settings.time_zone)
    with ws.store.read() as db:
        fetch_states = stored.fetch_states(db)
    today, rows = ws.now().astimezone(zone).date(), []
    for source in catalogue.sources:
        fetch_state = fetch_states[source.id]
        day = today if fetch_state.retry_asked else next_fetch_day(source.frequency, fetch_state, today, zone)
        rows.append((source, fetch_state, day if is_fetchable(source, catalogue.blocked) else None))
    return rows


def is_fetchable(source: Source, blocked: Sequence[str]) -> bool:
    return source.enabled and source.tier != Tier.BLOCKED and not is_blocked(source.url, blocked)


def next_fetch_day(frequency: Frequency, fetch_state: FetchState, today: date, zone: ZoneInfo) -> date | None:
    """The first calendar day, from today on, on which a source is due; None if it never is again."""
    if fetch_state.last_fetched_at is None:
        return today
    last = fetch_state.last_fetched_at.astimezone(zone).date()
    if last > today:  # The clock was wrong then, and waiting for it could take years.
        return today
    if fetch_state.last_error or fetch_state.backlog or frequency == Frequency.DAILY:
        return max(today, last + timedelta(days=1))
    if frequency == Frequency.WEEKLY:
        return max(today, last + timedelta(days=7))
    if frequency == Frequency.MONTHLY:
        year, month = (last.year + 1, 1) if last.month == 12 else (last.year, last.month + 1)
        return max(today, date(year, month, min(last.day, calendar.monthrange(year, month)[1])))
    return None


def host_groups(sources: Sequence[Source]) -> list[list[str]]:
    """Source ids by host. A source that reads two hosts joins their groups, so that each pause holds across tasks."""
    linked: defaultdict[frozenset[str], list[str]] = defaultdict(list)
    for source in sources:
        hosts = frozenset(host_of(url) or source.url for url in (source.url, *scope_of(source)))
        touching = [others for others in linked if others & hosts]
        ids = [source_id for others in touching for source_id in linked.pop(others)]
        linked[hosts.union(*touching)] = [*ids, source.id]
    return sorted(linked.values(), key=len, reverse=True)
