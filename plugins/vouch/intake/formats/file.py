"""The input of every format: bytes, a name and a media type."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from vouch.intake.decoding import decode

_FENCED = re.compile(r"\s*```\w*\n(.*\n)```\s*", re.DOTALL)


@dataclass(frozen=True)
class File:
    """The bytes decide the format. The name and type only settle what the bytes leave open."""

    data: bytes
    name: str = ""
    url: str | None = None
    content_type: str | None = None
    ignore: tuple[str, ...] = ()

    @cached_property
    def text(self) -> str:
        """Empty if the bytes are not text."""
        return decode(self.data, self.content_type) or ""

    @cached_property
    def data_text(self) -> str:
        """Without the code fence that data has round it when it is copied from a chat."""
        fenced = _FENCED.fullmatch(self.text)
        return fenced[1] if fenced else self.text

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name or unquote(urlsplit(self.url or "").path))

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def is_labelled(self, suffixes: tuple[str, ...], media_types: tuple[str, ...]) -> bool:
        """Whether its name ends in one of the suffixes, or its type in one of the types."""
        return self.suffix in suffixes or (self.content_type or "").partition(";")[0].strip().endswith(media_types)
