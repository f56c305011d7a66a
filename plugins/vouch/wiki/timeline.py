"""When a topic's documents appeared, and which topics are growing."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from math import sqrt
from typing import Literal
from zoneinfo import ZoneInfo

from vouch.catalogue.sync import sync
from vouch.records import ServedText
from vouch.store.access import serving
from vouch.store.wiki.timeline import Appearance, appearances
from vouch.wiki.reading import list_topics
from vouch.workspace import Workspace

Unit = Literal["day", "week", "month", "year"]
Direction = Literal["rising", "falling", "steady"]

WINDOW_DAYS = 30
_WINDOW = timedelta(WINDOW_DAYS)
_LATEST = 10
_MOST_YEARS = 80
_LONGEST_SPAN_DAYS: dict[Unit, int] = {"day": 31, "week": 182, "month": 1461}
# In standard deviations of a fair coin, so that two documents against none is no trend.
_CLEAR_CHANGE = 2.0


@dataclass(frozen=True)
class Period:
    start: date
    documents: int


@dataclass(frozen=True)
class Event:
    """`at` is the day of publication or, without `published`, when Vouch first saw it."""

    document: str
    title: str
    url: str
    source: str
    at: datetime
    published: bool


@dataclass(frozen=True)
class Timeline:
    """`periods` run without a gap. `undated` documents stand at the time when they were first seen."""

    unit: Unit
    periods: tuple[Period, ...]
    latest: tuple[Event, ...]
    undated: int


@dataclass(frozen=True)
class Trend:
    """The documents of the last `WINDOW_DAYS`, and of as many days before those."""

    topic: str
    label: str
    recent: int
    earlier: int
    direction: Direction


def timeline(ws: Workspace, topic_id: str | None = None) -> Timeline:
    """Of one topic with its sub-topics, or of all. An unknown topic has no periods."""
    sync(ws, strict=False)
    with ws.store.read() as db:
        found = appearances(db, topic_id)
        texts = serving.served_texts(db, [each.version_id for each in found[:_LATEST]], None)
    latest = tuple(_event(each, texts[each.version_id]) for each in found[:_LATEST])
    zone, now = ZoneInfo(ws.settings.time_zone), ws.now()
    # Pages carry wrong dates, and one such date must not stretch the axis over centuries.
    earliest = datetime(now.year - _MOST_YEARS, 1, 2, tzinfo=UTC)
    unit, periods = _periods([min(max(each.at, earliest), now).astimezone(zone).date() for each in found])
    return Timeline(unit, periods, latest, sum(each.published_at is None for each in found))


def trends(ws: Workspace) -> list[Trend]:
    """The topics that had a document in either window, the fastest growing first."""
    labels, now = {topic.id: topic.label for topic in list_topics(ws)}, ws.now()
    with ws.store.read() as db:
        found = appearances(db)
    first_fetch = min((each.at for each in found if each.published_at is None), default=now)
    windows: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for each in found:
        if (window := (now - each.at) // _WINDOW) in (0, 1) and not _is_backlog(each, first_fetch):
            for topic_id in labels.keys() & {each.topic_id, each.parent_id}:
                windows[str(topic_id)][window] += 1
    # Until the base reaches back into the earlier window, every topic would seem to rise.
    comparable = any(now - each.at >= _WINDOW for each in found)
    made = [
        Trend(key, labels[key], seen[0], seen[1], _direction(seen[0], seen[1]) if comparable else "steady")
        for key, seen in windows.items()
    ]
    return sorted(made, key=lambda trend: (-_change(trend.recent, trend.earlier), trend.label))


def _event(appearance: Appearance, served: ServedText) -> Event:
    is_dated = appearance.published_at is not None
    return Event(served.document_id, served.title, served.url, served.source_id, appearance.at, is_dated)


def _is_backlog(appearance: Appearance, first_fetch: datetime) -> bool:
    """Undated documents of the first day were there all along."""
    return appearance.published_at is None and appearance.at - first_fetch < timedelta(1)


def _change(recent: int, earlier: int) -> float:
    return (recent - earlier) / sqrt(recent + earlier)


def _direction(recent: int, earlier: int) -> Direction:
    if abs(_change(recent, earlier)) < _CLEAR_CHANGE:
        return "steady"
    return "rising" if recent > earlier else "falling"


def _periods(days: Sequence[date]) -> tuple[Unit, tuple[Period, ...]]:
    if not days:
        return "day", ()
    first, length = min(days), (max(days) - min(days)).days
    unit: Unit = next((each for each, most_days in _LONGEST_SPAN_DAYS.items() if length <= most_days), "year")
    counts = Counter(_start(day, unit) for day in days)
    starts = dict.fromkeys(_start(first + timedelta(step), unit) for step in range(length + 1))
    return unit, tuple(Period(start, counts[start]) for start in starts)


def _start(day: date, unit: Unit) -> date:
    if unit == "week":
        return day - timedelta(day.weekday())
    if unit == "day":
        return day
    return day.replace(day=1) if unit == "month" else day.replace(month=1, day=1)
