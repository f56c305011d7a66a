"""Times in the workspace's zone, for people."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

from ui import session


def local(time: datetime) -> datetime:
    return time.astimezone(ZoneInfo(session.workspace().settings.time_zone))


def moment(time: datetime) -> str:
    time = local(time)
    return f"{time.day} {time:%b %Y, %H:%M %Z}"


def day(when: date | None) -> str:
    """Relative to today where that is shorter to read."""
    if when is None:
        return "–"
    today = session.workspace().today()
    near = {-1: "yesterday", 0: "today", 1: "tomorrow"}
    full = f"{when.day} {when:%b}" if when.year == today.year else f"{when.day} {when:%b %Y}"
    return near.get((when - today).days, full)


def brief(time: datetime | None) -> str:
    return "–" if time is None else f"{day(local(time).date())}, {local(time):%H:%M}"
