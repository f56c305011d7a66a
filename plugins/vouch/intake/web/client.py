"""Fetch a URL and follow its redirects. Scope and robots.txt are checked before every hop."""

import threading
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version
from urllib.parse import quote, urljoin, urlsplit

from protego import Protego

from vouch.catalogue.entries import Source
from vouch.catalogue.scope import is_blocked, refusal
from vouch.catalogue.urls import normal, origin_of
from vouch.intake.attempts import Cause, FetchError
from vouch.intake.web.connection import Reply, request
from vouch.intake.web.throttle import Throttle
from vouch.records import Tier
from vouch.workspace import Workspace

_AGENT = "Vouch"
_MOST_REDIRECTS, _MOST_ROBOTS_REDIRECTS, _ROBOTS_BYTES = 10, 5, 512 * 1024
_REDIRECTS = (301, 302, 303, 307, 308)


@dataclass(frozen=True)
class Page:
    """A success or a 304. `url` answered, after `redirects`, of which it is the last."""

    url: str
    redirects: tuple[str, ...]
    reply: Reply


class Web:
    """Shared by the threads of one run, which is also how long a robots.txt is trusted."""

    def __init__(self, ws: Workspace, blocked: tuple[str, ...], stopping: threading.Event) -> None:
        self._settings, self._blocked = ws.settings, blocked
        self._throttle = Throttle(ws, stopping)
        self._slots = threading.BoundedSemaphore(ws.settings.parallel_fetches)
        self._robots: dict[str, Protego | FetchError] = {}
        self._robots_locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._headers = {
            "User-Agent": f"{_AGENT}/{version('vouch-kb')} (knowledge base fetcher)",
            "Accept": "*/*",
            "Accept-Encoding": "gzip, deflate",
        }

    def get(
        self, source: Source, url: str, conditions: Mapping[str, str] | None = None, *, api_pause_s: float | None = None
    ) -> Page:
        """Raises FetchError for a refusal, a failure or an error status.

        An API has terms of its own: with `api_pause_s`, that pause applies to it in place of robots.txt.
        """
        hops: list[str] = []
        while len(hops) <= _MOST_REDIRECTS:
            if why := refusal(source, url, self._blocked):
                what = f"It redirects to {(normal(url) or 'an address')[:200]}, which" if hops else "It"
                raise FetchError(Cause.OUT_OF_SCOPE, f"{what} was not requested: {why}.")
            url = normal(url) or url
            hops.append(url)
            verified = source.tier == Tier.VERIFIED
            to_api = api_pause_s is not None and urlsplit(url).path == urlsplit(hops[0]).path
            if not to_api and not self._rules_of(origin_of(url), verified).can_fetch(url, _AGENT):
                raise FetchError(Cause.ROBOTS, "The site's robots.txt forbids it.")
            reply = self._send(url, conditions or {}, verified, pause_s=api_pause_s or 0)
            if location := _location(url, reply):
                url = location
            elif reply.status in (200, 203, 204) or (reply.status == 304 and conditions):
                return Page(url, tuple(hops[1:]), reply)
            else:
                raise _status_error(reply.status)
        raise FetchError(Cause.REDIRECTS, f"It redirects more than {_MOST_REDIRECTS} times.")

    def _send(
        self, url: str, headers: Mapping[str, str], verified: bool, first_bytes: int | None = None, pause_s: float = 0
    ) -> Reply:
        with self._throttle.turn(url, pause_s), self._slots:
            reply = request(
                url, {**self._headers, **headers}, self._settings, verified=verified, first_bytes=first_bytes
            )
            self._throttle.note_retry_after(url, reply)
        return reply

    def _rules_of(self, origin: str, verified: bool) -> Protego:
        with self._robots_locks[origin]:
            if origin not in self._robots:
                try:
                    self._robots[origin] = Protego.parse(self._robots_text(origin, verified))
                except FetchError as error:
                    if error.cause is Cause.NOT_HTTPS:  # That is about this source, not about the site.
                        raise
                    self._robots[origin] = error
        rules = self._robots[origin]
        if isinstance(rules, FetchError):
            raise FetchError(rules.cause, str(rules), rules.http_status)
        return rules

    def _robots_text(self, origin: str, verified: bool) -> str:
        """By RFC 9309: a missing file allows everything, and an unreachable one forbids everything."""
        url = f"{origin}/robots.txt"
        for hop in range(_MOST_ROBOTS_REDIRECTS + 1):
            reply = self._send(url, {}, verified and not hop, _ROBOTS_BYTES)
            if reply.status >= 500 or reply.status in (407, 429):
                message = f"Its robots.txt answered HTTP {reply.status}, so nothing may be fetched until that recovers."
                raise FetchError(_status_error(reply.status).cause, message, reply.status)
            location = _location(url, reply)
            if location is None:
                return reply.body.decode("utf-8-sig", "replace")
            url = normal(location) or ""
            if not url.startswith("http") or is_blocked(url, self._blocked):
                raise FetchError(Cause.ROBOTS, "Its robots.txt redirects to an address that may not be requested.")
        return ""


def _location(url: str, reply: Reply) -> str | None:
    if reply.status not in _REDIRECTS or not reply.headers.get("location"):
        return None
    try:
        # Servers send unescaped bytes here, and expect the same bytes back.
        return urljoin(url, quote(reply.headers["location"], safe="%/:?#@!$&'()*+,;=[]\\", encoding="latin-1"))
    except ValueError:
        raise FetchError(Cause.REDIRECTS, "It redirects to something that is not an address.") from None


def _status_error(status: int) -> FetchError:
    if status == 404:
        cause, advice = Cause.NOT_FOUND, "not found"
    elif status == 410:
        cause, advice = Cause.REMOVED, "the site has removed it"
    elif status == 429:
        cause, advice = Cause.RETRY_AFTER, "too many requests. Raise `host_delay_s` if it goes on"
    elif status in (401, 402, 403, 451):
        cause, advice = Cause.DENIED, "the site refuses Vouch, or wants a sign-in"
    elif status == 407:
        cause, advice = Cause.CONNECTION, "the proxy wants a name and password in its address"
    elif status >= 500:
        cause, advice = Cause.SERVER_ERROR, "the server failed. It will be tried again"
    else:
        cause, advice = Cause.HTTP_ERROR, "the server did not send the document"
    return FetchError(cause, f"HTTP {status}: {advice}.", status)
