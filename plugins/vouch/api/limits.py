"""Rate limits and bounded work queues. Both are used from the event loop alone, so they need no lock."""

import math
import time
from collections.abc import Callable
from typing import TypeVar

import anyio

from vouch.errors import VouchError

T = TypeVar("T")
_RETRY_AFTER_S = 5


class BusyError(VouchError):
    """The same request will succeed later."""

    def __init__(self, cause: str, retry_after_s: int) -> None:
        super().__init__(f"{cause} Try again in {retry_after_s} s.")
        self.retry_after_s = retry_after_s


class RateLimit:
    """A token bucket for each user, which holds one minute's worth."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_minute, self._clock = per_minute, clock
        self._buckets: dict[str, tuple[float, float]] = {}

    def take(self, name: str) -> None:
        now, per_s = self._clock(), self._per_minute / 60
        left, at = self._buckets.get(name, (self._per_minute, now))
        left = min(self._per_minute, left + (now - at) * per_s)
        if left < 1:
            raise BusyError(f"A user may send {self._per_minute:,} requests a minute.", math.ceil((1 - left) / per_s))
        self._buckets[name] = left - 1, now


class Queue:
    """Runs blocking work on a few threads of its own, first come first served."""

    def __init__(self, parallel: int, max_queued: int) -> None:
        self._threads = anyio.CapacityLimiter(parallel)
        self._room = parallel + max_queued
        self.length = 0

    async def run(self, work: Callable[[], T]) -> T:
        if self.length >= self._room:
            raise BusyError("Too many requests are waiting.", _RETRY_AFTER_S)
        self.length += 1
        try:
            return await anyio.to_thread.run_sync(work, limiter=self._threads)
        finally:
            self.length -= 1
