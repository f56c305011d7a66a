"""The values that callers send, as REST, chat and MCP all read them."""

import re
from datetime import UTC, date, datetime, time
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field

from vouch.errors import UsageError
from vouch.records import NoteKind, Tier
from vouch.search.query import MAX_QUERY_CHARS
from vouch.search.ranking import Filters
from vouch.workspace import Workspace

_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


def _storable(value: Any) -> Any:
    """JSON can spell NUL and half a surrogate pair, which no database takes. A cut emoji is such a half."""
    return _UNSTORABLE.sub(" ", value) if isinstance(value, str) else value


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it is empty")
    return text


def _lower(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


_Storable = BeforeValidator(_storable)
AnyCase = BeforeValidator(_lower)
Text = Annotated[str, _Storable]
Name = Annotated[str, Field(max_length=4_000), _Storable]
Question = Annotated[str, Field(max_length=MAX_QUERY_CHARS), _Storable, AfterValidator(_not_blank)]
Names = Annotated[list[Name], Field(max_length=50)]
Tiers = Annotated[list[Annotated[Tier, AnyCase]], Field(max_length=50)]
Kind = Annotated[NoteKind, AnyCase]


def filters(
    ws: Workspace,
    *,
    source: list[str],
    tier: list[Tier],
    pillar: list[str],
    kind: list[str],
    tag: list[str],
    since: str | None,
    until: str | None,
) -> Filters:
    zone = ZoneInfo(ws.settings.time_zone)
    return Filters(
        sources=tuple(source),
        tiers=tuple(tier),
        pillars=tuple(pillar),
        kinds=tuple(kind),
        tags=tuple(tag),
        since=_moment("since", since, zone, time.min),
        until=_moment("until", until, zone, time.max),
    )


def _moment(name: str, given: str | None, zone: ZoneInfo, time_of_day: time) -> datetime | None:
    if not given:
        return None
    try:
        bare = len(given) <= len("2026-01-31")
        moment = datetime.combine(date.fromisoformat(given), time_of_day) if bare else datetime.fromisoformat(given)
        return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC)
    except (ValueError, OverflowError):
        raise UsageError(f"`{name}` must be an ISO date or time, such as 2026-01-31.") from None
