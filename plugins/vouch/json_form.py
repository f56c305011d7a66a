"""Serialise records as JSON, the same through every door."""

import dataclasses
import json
from collections.abc import Mapping
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any


def to_json(value: object, indent: int | None = None, ensure_ascii: bool = True) -> str:
    return json.dumps(value, default=_jsonable, indent=indent, ensure_ascii=ensure_ascii)


def _jsonable(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat()
    if isinstance(value, Path | date):
        return str(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"{type(value).__name__} has no JSON form")
