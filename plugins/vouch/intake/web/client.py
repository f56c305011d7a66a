"""Fetch a URL and follow its redirects. Scope and robots.txt are checked before every hop."""

import re
import shlex
import threading
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from urllib.parse import quote, urljoin, urlsplit

import httpx
from cachetools import LRUCache
from protego import Protego

from vouch.catalogue.entries import Kind, Source
from vouch.catalogue.scope import is_blocked, refusal
from vouch.catalogue.urls import normal, origin_of
from vouch.intake.attempts import Cause, FetchError
from vouch.intake.credentials import Credential, credential_for, refused
from vouch.intake.web.connection import Connections, Reply, user_agent
from vouch.intake.web.throttle import Throttle
from vouch.records import Tier
from vouch.workspace import Workspace

_AGENT = "Vouch"
_MOST_REDIRECTS, _MOST_ROBOTS_REDIRECTS, _ROBOTS_BYTES = 10, 5, 512 * 1024
_MOST_TRIES, _LONGEST_CRAWL_DELAY_S, _SHARED_FILES = 3, 300, 50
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
        self._blocked = blocked
        self._connections = Connections(ws.settings)
        self._shared: LRUCache[tuple[str, str], Page] = LRUCache(_SHARED_FILES)
        self._shared_lock = threading.Lock()
        self._throttle = Throttle(ws, stopping)
        self._slots = threading.BoundedSemaphore(ws.settings.parallel_fetches)
        self._robots: dict[str, Protego | FetchError] = {}
        self._robots_locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._headers = {
            "User-Agent": user_agent(ws.settings),
            "Accept": "*/*",
            "Accept-Encoding": "gzip, deflate",
        }

    def get(
        self, source: Source, url: str, conditions: Mapping[str, str] | None = None, *, api_pause_s: float | None = None
    ) -> Page:
        """Raises FetchError for a refusal, a failure or an error status.

        An API has terms of its own: with `api_pause_s`, that pause applies to it in place of robots.txt.
        """
        hops, jar = list[str](), httpx.Cookies()
        while len(hops) <= _MOST_REDIRECTS:
            if why := refusal(source, url, self._blocked):
                raise _refused(source, url, hops, why)
            url = normal(url) or url
            hops.append(url)
            verified, credential, crawl_delay_s = source.tier == Tier.VERIFIED, credential_for(source, url), 0.0
            to_api = api_pause_s is not None and urlsplit(url).path == urlsplit(hops[0]).path
            if not to_api and source.kind is not Kind.CONFLUENCE:
                if not (rules := self._rules_of(origin_of(url), verified)).can_fetch(url, _AGENT):
                    raise FetchError(Cause.ROBOTS, "The site's robots.txt forbids it.")
                crawl_delay_s = min(rules.crawl_delay(_AGENT) or 0, _LONGEST_CRAWL_DELAY_S)
            headers = {**(conditions or {}), **_cookies_for(jar, url)}
            reply = self._send(
                url, headers, verified, credential=credential, pauses_s=(api_pause_s or 0, crawl_delay_s)
            )
            if location := _location(url, reply):
                _keep_cookies(jar, url, reply)
                url = location
            elif reply.status in (200, 203, 204) or (reply.status == 304 and conditions):
                return Page(url, tuple(hops[1:]), reply)
            elif reply.status == 401 and (credential or source.kind is Kind.CONFLUENCE):
                raise refused(source, "HTTP 401", reply.status)
            else:
                raise _status_error(reply.status)
        raise FetchError(Cause.REDIRECTS, f"It redirects more than {_MOST_REDIRECTS} times.")

    def get_once(self, source: Source, url: str) -> Page:
        """For the scripts and styles that a site's pages share."""
        with self._shared_lock:
            page = self._shared.get((source.id, url))
        if page is None:
            page = self.get(source, url)
            if re.search("script|css", page.reply.content_type or ""):
                with self._shared_lock:
                    self._shared[source.id, url] = page
        return page

    def _send(
        self,
        url: str,
        headers: Mapping[str, str],
        verified: bool,
        first_bytes: int | None = None,
        *,
        credential: Credential | None = None,
        pauses_s: tuple[float, float] = (0, 0),
    ) -> Reply:
        sent = {**self._headers, **headers} | ({credential.header: credential.value} if credential else {})
        guarded, direct = verified or credential is not None, credential is not None and url.startswith("http:")
        for tries_left in reversed(range(_MOST_TRIES)):
            with self._throttle.turn(url, *pauses_s), self._slots:
                reply = self._connections.request(url, sent, guarded=guarded, direct=direct, first_bytes=first_bytes)
                if not (tries_left and self._throttle.waits_out(url, reply)):
                    self._throttle.note_retry_after(url, reply)
                    break
        if credential is None:
            return reply
        blanked = {
            name: credential.blanked(value.encode("latin-1")).decode("latin-1") for name, value in reply.headers.items()
        }
        return replace(reply, headers=blanked, body=credential.blanked(reply.body))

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


def _refused(source: Source, url: str, hops: list[str], why: str) -> FetchError:
    address = (normal(url) or "an address")[:200]
    message = f"{f'It redirects to {address}, which' if hops else 'It'} was not requested: {why}."
    if hops[:1] == [normal(source.url)] and address.startswith("http") and "scope" in why:
        message += f" If it has moved there: `vouch sources set {shlex.quote(source.id)} --url {shlex.quote(address)}`."
    return FetchError(Cause.OUT_OF_SCOPE, message)


def _keep_cookies(jar: httpx.Cookies, url: str, reply: Reply) -> None:
    """For the rest of one chain of redirects."""
    if cookies := [("set-cookie", each) for each in reply.cookies if each.isascii() and each.isprintable()]:
        jar.extract_cookies(httpx.Response(reply.status, headers=cookies, request=httpx.Request("GET", url)))


def _cookies_for(jar: httpx.Cookies, url: str) -> dict[str, str]:
    cookie = httpx.Request("GET", url, cookies=jar).headers.get("cookie") if jar else None
    return {"Cookie": cookie} if cookie else {}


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
