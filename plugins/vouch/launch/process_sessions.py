"""Kill POSIX sessions. Airflow gives each task a process group of its own, so only the session holds them all.

Run as a program, this is the sweeper. It reads lines of session ids, and when its input closes, as it does however the
supervisor dies, it ends the sessions on the last line.
"""

import os
import signal
import sys
import time
from collections.abc import Callable, Collection
from contextlib import suppress

import psutil

_GRACE_S = 4


def end_sessions(leaders: Collection[int]) -> None:
    """Ask each leader to stop, then kill what is left. Steps resume by state, so no task is waited for."""
    _send(signal.SIGTERM, _members(leaders) & set(leaders))
    _wait_until(lambda: not _members(leaders))
    # The scheduler waits for its tasks; with those gone, it can record that it stopped.
    _send(signal.SIGKILL, _members(leaders) - set(leaders))
    _wait_until(lambda: not _members(leaders))
    _wait_until(lambda: not _send(signal.SIGKILL, _members(leaders)))


def _members(leaders: Collection[int]) -> set[int]:
    found = set()
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if os.getsid(pid) in leaders and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                found.add(pid)
    return found


def _send(number: signal.Signals, pids: set[int]) -> set[int]:
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)
    return pids


def _wait_until(done: Callable[[], bool]) -> None:
    deadline = time.monotonic() + _GRACE_S
    while not done() and time.monotonic() < deadline:
        time.sleep(0.05)


if __name__ == "__main__":
    last_line = ["", *sys.stdin][-1]
    end_sessions([int(leader) for leader in last_line.split()])
