"""The result of one attempt to fetch an address, and the causes of failure."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from vouch.errors import VouchError
from vouch.records import Content

if TYPE_CHECKING:  # The processes that parse need no store.
    from vouch.store.intake.fetches import UrlState


class Cause(StrEnum):
    """Why something was not read. The codes are stored and exported, so they stay."""

    OUT_OF_SCOPE = "out_of_scope"
    PRIVATE_ADDRESS = "private_address"
    NOT_HTTPS = "not_https"
    ROBOTS = "robots"
    DNS = "dns"
    CONNECTION = "connection"
    TLS = "tls"
    DEADLINE = "deadline"
    REDIRECTS = "redirects"
    RETRY_AFTER = "retry_after"
    NOT_FOUND = "not_found"
    REMOVED = "removed"
    DENIED = "denied"
    LOGIN = "login"
    SERVER_ERROR = "server_error"
    HTTP_ERROR = "http_error"
    TOO_LARGE = "too_large"
    WALL = "wall"
    SOFT_404 = "soft_404"
    NEEDS_JAVASCRIPT = "needs_javascript"
    EMPTY = "empty"
    UNREADABLE = "unreadable"
    UNSUPPORTED = "unsupported"
    PURGED = "purged"
    EMPTIED = "emptied"


REFUSALS = frozenset({Cause.OUT_OF_SCOPE, Cause.PRIVATE_ADDRESS, Cause.NOT_HTTPS, Cause.ROBOTS})
UNREACHED = frozenset({Cause.DNS, Cause.CONNECTION})


class FetchError(VouchError):
    """One address could not be read. The message never quotes what came back."""

    def __init__(self, cause: Cause, message: str, http_status: int | None = None) -> None:
        super().__init__(message)
        self.cause, self.http_status = cause, http_status


class ExtractError(FetchError):
    """The bytes hold no text that Vouch can read."""


@dataclass(frozen=True)
class Part:
    """One document of a file. Only a file of several, such as a mailbox, gives each a lasting `key`.

    One that could not be read has no text, and says why in `problem`. Such parts come last, and never alone.
    A `tampered` one has the text that was last fetched, and a new instruction to an AI reader beside it.
    A `renamed` one was last fetched under another name.
    """

    content: Content
    key: str = ""
    problem: str = ""
    tampered: bool = False
    renamed: bool = False


class Result(StrEnum):
    READ = "read"
    UNCHANGED = "unchanged"
    FAILED = "failed"
    GONE = "gone"
    LISTED = "listed"  # A feed or other listing was read; it is no document.
    UNLISTED = "unlisted"  # A part of a listing could not be read, so documents may be missing.
    PASSED_OVER = "passed_over"  # An address failed or was refused, and no document is the worse for it.


@dataclass(frozen=True)
class Attempt:
    """`url` is canonical. `redirects` are the addresses that it led to, in order, and `state` replaces the URL's."""

    url: str
    result: Result
    parts: tuple[Part, ...] = ()
    raw: bytes | None = None
    exact_url: str | None = None
    redirects: tuple[str, ...] = ()
    state: "UrlState | None" = None
    error: FetchError | None = None
    http_status: int | None = None
    size_bytes: int = 0
    backlog: int = 0


def too_large(limit_mb: float) -> FetchError:
    return FetchError(Cause.TOO_LARGE, f"It is larger than {limit_mb:g} MiB; `max_document_mb` sets that limit.")


def check_limit(amount: float, limit: int, what: str) -> None:
    if amount > limit:
        raise ExtractError(Cause.TOO_LARGE, f"It has more than {limit:,} {what}. Split it.")
