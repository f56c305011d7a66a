"""Parse the dates in documents and headers."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime


def parse_date(text: str | None) -> datetime | None:
    """In UTC, from ISO 8601, mail's form or one that names its month. None rather than a guess."""
    text = (text or "").strip()[:80]
    readers = (datetime.fromisoformat, parsedate_to_datetime, lambda day: parsedate_to_datetime(f"{day} 00:00"))
    for read in readers:
        try:
            time = read(text.replace("/", "-") if text[:4].isdigit() else text)
            return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
        except (ValueError, OverflowError):
            continue
    return None
