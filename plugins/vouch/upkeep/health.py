"""What needs an operator now. It is read from the store, so it holds with no warehouse or with a broken one."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from vouch.access.roles import require
from vouch.catalogue.entries import Catalogue, Source
from vouch.catalogue.sync import sync
from vouch.errors import UsageError
from vouch.intake.schedule import is_fetchable, next_fetch_day
from vouch.records import Role, User
from vouch.store import health, sources
from vouch.store.health import FailedCheck, FailedStep, UnreadDocument
from vouch.store.sources import Standing
from vouch.upkeep import concerns
from vouch.upkeep.advice import advise
from vouch.upkeep.concerns import Concern, SourceState
from vouch.workspace import Workspace

RECENT_DAYS = 7
LISTED_AT_MOST = 200


@dataclass(frozen=True)
class Health:
    """`concerns` are most urgent first. The last two lists stop at `LISTED_AT_MOST`."""

    checked_at: datetime
    concerns: tuple[Concern, ...]
    sources: tuple[SourceState, ...]
    review_pending: int
    set_aside: int
    failed_steps: tuple[FailedStep, ...]
    failed_checks: tuple[FailedCheck, ...]
    unread_documents: tuple[UnreadDocument, ...]


def check_health(ws: Workspace, user: User) -> Health:
    require(user, Role.REVIEWER)
    catalogue, catalogue_error = _catalogue(ws)
    now, zone = ws.now(), ZoneInfo(ws.settings.time_zone)
    since, today = now - timedelta(days=RECENT_DAYS), now.astimezone(zone).date()
    with ws.store.read() as db:
        causes, standings = health.last_causes(db, user), sources.standings(db)
        held, set_aside = health.held_by_reason(db, user), health.count_set_aside(db, user)
        injected = health.injected_sources(db, user, since)
        steps, checks = health.failed_steps(db), health.failed_checks(db, since, LISTED_AT_MOST)
        unread = health.unread_documents(db, user, LISTED_AT_MOST)
    states = tuple(
        _state(source, is_fetchable(source, catalogue.blocked), standings[source.id], causes[source.id], today, zone)
        for source in catalogue.sources
        if source.id in causes
    )
    found = (
        *concerns.of_catalogue(catalogue_error, user),
        *concerns.of_injections(injected),
        *concerns.of_pipeline(steps, set_aside),
        *concerns.of_schedule(states, today),
        *concerns.of_queue(held),
        *concerns.of_sources(states),
    )
    return Health(now, found, states, sum(held.values()), set_aside, tuple(steps), tuple(checks), tuple(unread))


def _catalogue(ws: Workspace) -> tuple[Catalogue, str | None]:
    try:
        return sync(ws), None
    except UsageError as error:
        return sync(ws, strict=False), str(error)


def _state(
    source: Source, enabled: bool, standing: Standing, cause: str | None, today: date, zone: ZoneInfo
) -> SourceState:
    # Asked as of the last fetch, the schedule gives the day on which it fell due, even if that has passed.
    last_day = standing.last_fetched_at.astimezone(zone).date() if standing.last_fetched_at else today
    return SourceState(
        id=source.id,
        tier=source.tier,
        enabled=enabled,
        reachable=standing.last_error is None if standing.last_fetched_at else None,
        last_error=standing.last_error,
        cause=cause if standing.last_error else None,
        advice=advise(source.kind, cause) if standing.last_error else None,
        last_fetched_at=standing.last_fetched_at,
        due_on=next_fetch_day(source.frequency, standing, min(last_day, today), zone) if enabled else None,
        backlog=standing.backlog,
    )
