"""The health report: concerns, the state of each source, and whether sources.yml is uncommitted.

It is read from the store, so it holds with no warehouse or with a broken one.
"""

import os
import subprocess
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from vouch.access.roles import require
from vouch.catalogue.entries import Catalogue, Frequency, Source
from vouch.catalogue.sync import sync
from vouch.errors import UsageError, VouchError
from vouch.health import concerns
from vouch.health.advice import advise
from vouch.health.concerns import Concern, SourceState, TierReach
from vouch.health.notifications.channels import channels_of
from vouch.intake.schedule import is_fetchable, next_fetch_day
from vouch.quality.standing import standings
from vouch.records import Role, User
from vouch.store.catalogue import sources
from vouch.store.catalogue.sources import FetchState
from vouch.store.gates import drift
from vouch.store.health import deliveries, problems
from vouch.store.health.ageing import AgedPage, aged_pages
from vouch.store.health.problems import CountedFetch, FailedCheck, FailedStep, QueueGroup, UnreadDocument
from vouch.store.withdrawal import withdrawals
from vouch.warehouse import builds
from vouch.workspace import Workspace

_DEADLINE_S = 5


RECENT_DAYS = 7
_WRONG_CATALOGUE = "sources.yml had a mistake. `vouch health` names the entry."
_PERIOD_DAYS = {Frequency.DAILY: 1, Frequency.WEEKLY: 7, Frequency.MONTHLY: 30}


@dataclass(frozen=True)
class Health:
    """`concerns` are most urgent first."""

    checked_at: datetime
    concerns: tuple[Concern, ...]
    tiers: tuple[TierReach, ...]
    sources: tuple[SourceState, ...]
    review_pending: int
    queue: tuple[QueueGroup, ...]
    set_aside: int
    failed_steps: tuple[FailedStep, ...]
    failed_checks: tuple[FailedCheck, ...]
    unread_documents: tuple[UnreadDocument, ...]
    aged_pages: tuple[AgedPage, ...] = ()


def check_health(ws: Workspace, user: User) -> Health:
    require(user, Role.REVIEWER)
    catalogue, catalogue_error = _catalogue(ws)
    now, zone = ws.now(), ZoneInfo(ws.settings.time_zone)
    since = now - timedelta(days=RECENT_DAYS)
    with ws.store.read() as db:
        causes, fetch_states, cut_off = (
            problems.last_causes(db, user),
            sources.fetch_states(db),
            problems.before_outage(db),
        )
        queue, set_aside = problems.queue(db, user), problems.count_set_aside(db, user)
        injected = problems.injected_sources(db, user, since)
        steps, checks = problems.failed_steps(db), problems.failed_checks(db, since)
        unread = problems.unread_documents(db, user)
        drifted = [warning for warning in drift.since(db, since) if warning.source_id in causes]
        aged = aged_pages(db, user, ws.today())
        unsent = deliveries.unsent(db)
        receipts = withdrawals.list_receipts(db, user)
        unvetted, quarantined = problems.count_unvetted(db, user), problems.quarantined(db, user)
        last_ingest_at = problems.last_scheduled_ingest(db)
    steps = [each for each in steps if not (catalogue_error and each.step == "plan")]  # That is told once.
    if not user.local:  # A step that met a wrong catalogue quotes it, and its entries may be restricted.
        steps = [replace(each, error=_WRONG_CATALOGUE) if "sources.yml" in each.error else each for each in steps]

    def state(source: Source) -> SourceState:
        enabled = is_fetchable(source, catalogue.blocked)
        last = _state(source, enabled, fetch_states[source.id], causes[source.id], now, zone)
        return _excused(last, source, cut_off[source.id]) if source.id in cut_off else last

    states = tuple(state(source) for source in catalogue.sources if source.id in causes)
    found = (
        *concerns.of_catalogue(catalogue_error, user),
        *concerns.of_injections(injected),
        *concerns.of_pipeline(steps, set_aside),
        *concerns.of_unfinished(receipts),
        *concerns.of_schedule(last_ingest_at, states, now, ws.today()),
        *concerns.of_deliveries(unsent, channels_of(ws.settings), bool(ws.settings.database_url), now),
        *concerns.of_team_project(_count_broken(ws)),
        *concerns.of_quarantines(quarantined),
        *concerns.of_unvetted(unvetted),
        *concerns.of_answers(standings(ws, user)),
        *concerns.of_drift(drifted),
        *concerns.of_queue(queue),
        *concerns.of_aged_pages(aged),
        *concerns.of_sources(states),
        *concerns.of_uncommitted(is_uncommitted(ws.catalogue_path)),
    )
    return Health(
        checked_at=now,
        concerns=found,
        tiers=tuple(concerns.reach_by_tier(states)),
        sources=states,
        review_pending=sum(group.count for group in queue),
        queue=tuple(queue),
        set_aside=set_aside,
        failed_steps=tuple(steps),
        failed_checks=tuple(checks),
        unread_documents=tuple(unread),
        aged_pages=tuple(aged),
    )


def _catalogue(ws: Workspace) -> tuple[Catalogue, str | None]:
    try:
        return sync(ws), None
    except UsageError as error:
        return sync(ws, strict=False), str(error)


def _count_broken(ws: Workspace) -> int:
    if ws.settings.dbt_project is None:
        return 0
    try:
        contents = builds.read_contents(ws)
    except VouchError:  # Whoever reads the marts reports that, and health must hold without them.
        return 0
    return contents.broken_count if contents else 0


def _state(
    source: Source, enabled: bool, fetch_state: FetchState, cause: str | None, now: datetime, zone: ZoneInfo
) -> SourceState:
    today, period_days = now.astimezone(zone).date(), _PERIOD_DAYS.get(source.frequency)
    unread_days = (
        (today - fetch_state.last_succeeded_at.astimezone(zone).date()).days if fetch_state.last_succeeded_at else 0
    )
    # Asked as of the last fetch, the schedule gives the day on which it fell due, even if that has passed.
    last_day = fetch_state.last_fetched_at.astimezone(zone).date() if fetch_state.last_fetched_at else today
    due_on = next_fetch_day(source.frequency, fetch_state, min(last_day, today), zone)
    if fetch_state.retry_asked:
        due_on = min(due_on or today, today)
    return SourceState(
        id=source.id,
        tier=source.tier,
        enabled=enabled,
        reachable=fetch_state.last_error is None if fetch_state.last_fetched_at else None,
        last_error=fetch_state.last_error,
        cause=cause if fetch_state.last_error else None,
        advice=advise(source.kind, cause) if fetch_state.last_error else None,
        last_fetched_at=fetch_state.last_fetched_at,
        due_on=due_on if enabled else None,
        backlog=fetch_state.backlog,
        in_outage=False,
        stale=enabled and period_days is not None and unread_days > 2 * period_days,
    )


def _excused(state: SourceState, source: Source, before: CountedFetch | None) -> SourceState:
    """As the source stood before our own outage."""
    state = replace(state, in_outage=True, stale=False)
    if before is None or before.outcome != "failed":
        return replace(state, reachable=True if before else None, last_error=None, cause=None, advice=None)
    error = f"It failed before our own outage ({(before.cause or 'unknown').replace('_', ' ')})."
    return replace(state, last_error=error, cause=before.cause, advice=advise(source.kind, before.cause))


def is_uncommitted(catalogue: Path) -> bool:
    """False where there is no git or repository to ask, or the file is ignored. A link is followed to its file."""
    path = catalogue.resolve()
    if not any((folder / ".git").exists() for folder in path.parents):
        return False
    # Looking must neither take the repository's lock nor start the programs that its configuration names.
    git = ["git", "--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false"]
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    try:
        status = subprocess.run(
            [*git, "status", "--porcelain", "--untracked-files=all", "--", path.name],
            cwd=path.parent,
            env=env,
            capture_output=True,
            timeout=_DEADLINE_S,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return False
    return bool(status.stdout)
