"""What a user typed, as plain text: no character or word in it is an operator."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

from vouch.errors import UsageError
from vouch.records import Tier
from vouch.store.search.searchable import Filters
from vouch.workspace import Workspace

MAX_QUERY_CHARS = 4_000
_WORD = re.compile(r"[^\W_]+")
_TASK = re.compile(r"\bhow (?:to|(?:do|does|can|could|should|would) (?:we|you))\b|\bway to\b", re.IGNORECASE)
# Not the numeral of a king or a war.
_FIRST_PERSON = re.compile(r"(?:^(?:\w+ )?|(?<![\w'’])[a-z]+,? )[Ii]\b|^My | my ")


def is_task(question: str) -> bool:
    """The asker wants to do something, or has a problem of their own."""
    return bool(_TASK.search(question) or _FIRST_PERSON.search(question))


def clean_query(query: str) -> str:
    """The query on one line, without control characters. It is empty if it holds no word."""
    if len(query) > MAX_QUERY_CHARS:
        raise UsageError(f"The query has {len(query):,} characters. Shorten it to at most {MAX_QUERY_CHARS:,}.")
    printable = "".join(" " if unicodedata.category(char) in ("Cc", "Cs") else char for char in query)
    return " ".join(unicodedata.normalize("NFC", printable).split()) if _WORD.search(printable) else ""


def filters_of(
    ws: Workspace,
    source: Sequence[str] | None = None,
    tier: Sequence[Tier] | None = None,
    pillar: Sequence[str] | None = None,
    kind: Sequence[str] | None = None,
    tag: Sequence[str] | None = None,
    since: str | None = None,
    until: str | None = None,
    document: Sequence[str] | None = None,
    *,
    prefix: str = "",
) -> Filters:
    """From the options as a caller typed them. `prefix` goes before an option's name in an error."""
    return Filters(
        sources=tuple(source or ()),
        tiers=tuple(tier or ()),
        pillars=tuple(pillar or ()),
        kinds=tuple(kind or ()),
        tags=tuple(tag or ()),
        since=moment(f"{prefix}since", since, ws.settings.time_zone),
        until=moment(f"{prefix}until", until, ws.settings.time_zone, end_of_day=True),
        documents=tuple(document or ()),
    )


def moment(name: str, given: str | None, time_zone: str, *, end_of_day: bool = False) -> datetime | None:
    """A bare date stands for the start of that day, or its end. Without an offset, the zone is `time_zone`."""
    if not given:
        return None
    try:
        if len(given) <= len("2026-01-31"):
            read = datetime.combine(date.fromisoformat(given), time.max if end_of_day else time.min)
        else:
            read = datetime.fromisoformat(given)
        return read.replace(tzinfo=read.tzinfo or ZoneInfo(time_zone)).astimezone(UTC)
    except (ValueError, OverflowError):
        raise UsageError(f"`{name}` must be an ISO date or time, such as 2026-01-31.") from None
