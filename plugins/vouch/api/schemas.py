"""Validated request fields that REST, chat and MCP share."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from vouch.records import NoteKind, Tier
from vouch.search.query import MAX_QUERY_CHARS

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
