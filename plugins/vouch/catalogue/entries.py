"""Records for a parsed sources.yml."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any

from vouch.records import Tier

# What `readers:` says for an open source, whose `Source.readers` is empty.
EVERYONE = "everyone"
# What an edit may write to a field.
Value = str | int | bool | list[str] | dict[str, str]


class Kind(StrEnum):
    PAGE = "page"
    FEED = "feed"
    SITEMAP = "sitemap"
    SITE = "site"
    ARXIV = "arxiv"
    FOLDER = "folder"
    GIT = "git"
    CONFLUENCE = "confluence"
    ADDED = "added"  # The built-in source of one-off files and notes; no entry of the file has this kind.


LISTED_KINDS = tuple(kind for kind in Kind if kind is not Kind.ADDED)


class Frequency(StrEnum):
    DAILY = "daily"
    WEEKLY = "weekly"
    MONTHLY = "monthly"
    ONCE = "once"


@dataclass(frozen=True)
class Auth:
    """`secret` is only a name. `user` goes with the kind `basic`, and `name` with `header`."""

    kind: str
    secret: str
    user: str | None = None
    name: str | None = None

    @property
    def variable(self) -> str:
        return f"VOUCH_SECRET_{self.secret.upper().replace('-', '_')}"


@dataclass(frozen=True)
class Source:
    """A folder's `url` is always an absolute file: URL, however the file wrote it."""

    id: str
    url: str
    kind: Kind
    tier: Tier
    name: str | None = None
    pillar: str | None = None
    category: str | None = None
    product: str | None = None
    version: str | None = None
    frequency: Frequency = Frequency.DAILY
    enabled: bool = True
    allow: tuple[str, ...] = ()
    authors: tuple[str, ...] = ()
    readers: tuple[str, ...] = ()
    auth: Auth | None = None
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    ref: str | None = None
    render: bool = False
    ignore: tuple[str, ...] = ()
    languages: tuple[str, ...] = ("en",)
    max_documents: int = 200
    probation_until: str | None = None  # An ISO date, so that an entry is JSON-serialisable.

    def as_entry(self) -> dict[str, Any]:
        entry = {name: list(value) if isinstance(value, tuple) else value for name, value in vars(self).items()}
        return entry | {"auth": self.auth and {name: value for name, value in vars(self.auth).items() if value}}

    @property
    def signs_in(self) -> bool:
        """With a secret, or with this machine's SSH key or cloud credentials."""
        return self.auth is not None or not self.url.startswith(("http:", "https:", "file:"))

    @property
    def needs_local_operator(self) -> bool:
        """Whoever chooses its address can read this machine's files, or use its credentials."""
        return self.signs_in or self.url.startswith("file:")

    @classmethod
    def from_entry(cls, entry: Mapping[str, Any]) -> "Source":
        values = {field.name: entry[field.name] for field in fields(cls) if field.name in entry}
        values |= {name: tuple(value) for name, value in values.items() if isinstance(value, list)}
        values["auth"] = Auth(**entry["auth"]) if entry.get("auth") else None
        words = {"kind": Kind, "tier": Tier, "frequency": Frequency}
        return cls(**values | {name: word(values[name]) for name, word in words.items() if name in values})


@dataclass(frozen=True)
class Catalogue:
    """`blocked` holds the hosts under `blocked:`, and the scopes of blocked sources as URL prefixes."""

    sources: tuple[Source, ...] = ()
    blocked: tuple[str, ...] = ()
