"""Per-host rate limiting, and Retry-After."""

import math
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import datetime, timedelta

from vouch.catalogue.urls import host_of, origin_of
from vouch.intake.attempts import Cause, FetchError
from vouch.intake.dates import parse_date
from vouch.intake.web.connection import Reply
from vouch.store import marks
from vouch.store.intake import fetches
from vouch.workspace import Workspace

_LONGEST_WAIT = timedelta(days=30)
_WAITS_TRUSTED_S = 1.0  # Another process may have been told to wait meanwhile.
_SHORT_WAIT = timedelta(seconds=30)
_UNSTATED_WAIT = timedelta(minutes=10)


def retry_time(header: str | None, now: datetime) -> datetime | None:
    """Retry-After is a number of seconds or a date."""
    text = (header or "").strip()
    until = now + timedelta(seconds=int(text[:10])) if text.isdecimal() else parse_date(text)
    return until and min(until, now + _LONGEST_WAIT)


class Throttle:
    """Shared by the threads of one run."""

    def __init__(self, ws: Workspace, stopping: threading.Event) -> None:
        self._ws, self._stopping = ws, stopping
        self._turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._free_at_s: dict[str, float] = {}
        self._done_at_s: dict[str, float] = {}
        self._waits: dict[str, datetime] = {}
        self._waits_read_s, self._reading = -math.inf, threading.Lock()

    @contextmanager
    def turn(self, url: str, pause_s: float = 0, crawl_delay_s: float = 0) -> Iterator[None]:
        """Wait for the host's turn. Raises FetchError if its server asked to be left alone.

        `pause_s` comes from an API's terms, and holds across every process that uses the store.
        """
        host, delay_s = host_of(url), max(pause_s, crawl_delay_s, self._ws.settings.host_delay_s)
        self._respect_waits(url)
        with (
            self._turns[host] if delay_s else nullcontext(),
            self._shared_turn(host, pause_s) if pause_s else nullcontext(),
        ):
            free_at_s = max(self._free_at_s.get(host, 0), self._done_at_s.get(host, -math.inf) + crawl_delay_s)
            self._stopping.wait(max(0, free_at_s - time.monotonic()))
            self._respect_waits(url)  # Another thread may have been told to wait meanwhile.
            try:
                yield
            finally:
                self._done_at_s[host] = time.monotonic()
                self._free_at_s[host] = max(self._free_at_s.get(host, 0), time.monotonic() + delay_s)

    def waits_out(self, url: str, reply: Reply) -> bool:
        """Whether the reply asks for a pause so short that the host's next turn comes after it."""
        header = reply.headers.get("retry-after") if reply.status in (429, 503) else None
        if (until := retry_time(header, now := self._ws.now())) is None or until - now > _SHORT_WAIT:
            return False
        self._free_at_s[host_of(url)] = time.monotonic() + (until - now).total_seconds()
        return not self._stopping.is_set()

    def note_retry_after(self, url: str, reply: Reply) -> None:
        """Remember a wait: for the whole origin after a 429, and otherwise for the URL."""
        now = self._ws.now()
        until = retry_time(reply.headers.get("retry-after"), now) if reply.status >= 400 else None
        if reply.status == 429:
            url, until = origin_of(url), until or now + _UNSTATED_WAIT
        if until and until > now:
            with self._ws.store.write() as db:
                fetches.put_wait(db, url, until, now)
            with self._reading:
                self._waits[url] = until

    @contextmanager
    def _shared_turn(self, host: str, pause_s: float) -> Iterator[None]:
        store, mark = self._ws.store, f"asked:{host}"
        with store.lock("api-request"):
            with store.read() as db:
                asked_at_s = float(marks.get(db, mark) or 0)
            # Only the wall clock means the same to two processes. One that runs ahead costs a pause at most.
            self._stopping.wait(min(pause_s, max(0, asked_at_s + pause_s - time.time())))
            try:
                yield
            finally:
                with store.write() as db:
                    marks.put(db, mark, str(time.time()))

    def _respect_waits(self, url: str) -> None:
        with self._reading:
            if time.monotonic() - self._waits_read_s > _WAITS_TRUSTED_S:
                with self._ws.store.read() as db:
                    self._waits, self._waits_read_s = fetches.waits(db), time.monotonic()
        now = self._ws.now()
        until = max(self._waits.get(target, now) for target in (url, origin_of(url)))
        if until > now:
            raise FetchError(Cause.RETRY_AFTER, f"The server asked for a pause until {until:%Y-%m-%d %H:%M} UTC.")
