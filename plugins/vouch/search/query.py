"""What a user typed, as plain text: no character or word in it is an operator."""

import re
import unicodedata
from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

from vouch.errors import UsageError
from vouch.text.words import STOP_WORDS

MAX_QUERY_CHARS = 4_000
_MAX_PHRASES = 64
_WORD = re.compile(r"[^\W_]+")
# Names such as os.path.join, max_wal_size and 3.11, which the index holds as runs of words.
_COMPOUND = re.compile(r"[^\W_]+(?:[._/:-]+[^\W_]+)*")
# Capitals mark a small word as meant: NOT NULL, WITH, the WHO.
_KEYWORD = re.compile(r"\b[A-Z]{2,}\b")


def clean_query(query: str) -> str:
    """The query on one line, without control characters. It is empty if it holds no word."""
    if len(query) > MAX_QUERY_CHARS:
        raise UsageError(f"The query has {len(query):,} characters. Shorten it to at most {MAX_QUERY_CHARS:,}.")
    printable = "".join(" " if unicodedata.category(char) in ("Cc", "Cs") else char for char in query)
    return " ".join(unicodedata.normalize("NFC", printable).split()) if _WORD.search(printable) else ""


def keyword_phrases(query: str) -> list[str]:
    """The words that carry meaning, and each compound name as a phrase besides."""
    words = _WORD.findall(query.lower())
    meant = set() if query.isupper() else {word.lower() for word in _KEYWORD.findall(query)}
    phrases = [word for word in words if word not in STOP_WORDS or word in meant] or words
    phrases += [" ".join(_WORD.findall(name)) for name in _COMPOUND.findall(query.lower()) if not name.isalnum()]
    return list(dict.fromkeys(phrases))[:_MAX_PHRASES]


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
