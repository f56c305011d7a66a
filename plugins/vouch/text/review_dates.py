"""The date by which a page says that it should be reviewed."""

import re
from contextlib import suppress
from datetime import date, timedelta

from vouch.records import Content

_OPENING_CHARS = 1500
_DATE = r"\W{1,8}(\d{4}-\d\d-\d\d)"
_DUE = re.compile(
    rf"(?:review[ _-](?:by|due|date)|next[ _-]review(?:[ _-]date)?|expires(?:[ _-]on)?|valid[ _-]until){_DATE}", re.I
)
_LAST = re.compile(rf"last[ _-]reviewed(?:[ _-]on)?{_DATE}", re.I)
_INTERVAL = re.compile(r"review[ _-](?:in|every)\W{1,4}(\d{1,3}) (day|week|month|year)", re.I)
_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}


def review_due(content: Content) -> date | None:
    """From front matter, or a line near the top: a date, or the last review and an interval."""
    lines = [
        *(f"{name}: {value}" for name, value in content.metadata.items()),
        *content.text[:_OPENING_CHARS].split("\n"),
    ]
    fields = [line.lstrip("-|* ") for line in lines]
    due, last, interval = (next(filter(None, map(each.match, fields)), None) for each in (_DUE, _LAST, _INTERVAL))
    with suppress(ValueError, OverflowError):  # There is no such day.
        if due:
            return date.fromisoformat(due[1])
        if last and interval:
            return date.fromisoformat(last[1]) + timedelta(int(interval[1]) * _DAYS[interval[2].lower()])
    return None
