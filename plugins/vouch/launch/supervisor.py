"""Starts child processes, notices when one dies, and leaves none behind."""

import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn, Self

from vouch.errors import VouchError
from vouch.launch.process_sessions import end_sessions

_TAIL_BYTES, _TAIL_LINES = 4000, 8
_ESCAPES = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@dataclass(frozen=True)
class Program:
    """`name` is used in messages and names the log."""

    name: str
    command: Sequence[str]
    env: Mapping[str, str]
    cwd: Path


class ChildError(VouchError):
    """A child process failed, or did not become ready."""


class _StopRequested(BaseException):
    """Unwinds to the supervisor's `with` block, which ends normally."""


class Supervisor:
    """A context manager for the main thread. A stop signal leaves its block at the next wait."""

    def __init__(self, log_folder: Path) -> None:
        self.log_folder = log_folder
        self._children: dict[str, subprocess.Popen[bytes]] = {}
        self._services: set[str] = set()
        self._stopping = False

    def __enter__(self) -> Self:
        self.log_folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        under_nohup = signal.getsignal(signal.SIGHUP) is signal.SIG_IGN
        heeded = [signal.SIGINT, signal.SIGTERM, *([] if under_nohup else [signal.SIGHUP])]
        self._handlers = {number: signal.signal(number, self._request_stop) for number in heeded}
        sweeper = [sys.executable, "-P", "-m", "vouch.launch.process_sessions"]
        self._sweeper = subprocess.Popen(
            sweeper, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, bufsize=0, start_new_session=True
        )
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        self._forget(*self._children)
        self._sweeper.communicate()
        for number, handler in self._handlers.items():
            signal.signal(number, handler)
        return kind is _StopRequested

    def start(self, program: Program) -> None:
        """Start a service, which must run until the supervisor stops."""
        self._spawn(program)
        self._services.add(program.name)

    def run(self, program: Program) -> None:
        """Run a program to its end, which must be a success."""
        child = self._spawn(program)
        self.wait_until(lambda: child.poll() is not None, every_s=0.1)
        if child.returncode:
            self._fail(program.name, _ending(child.returncode))
        self._forget(program.name)

    def wait_ready(self, name: str, ready: Callable[[], bool], limit_s: float = 600) -> None:
        deadline = time.monotonic() + limit_s
        self.wait_until(lambda: ready() or time.monotonic() > deadline)
        if time.monotonic() > deadline:
            self._fail(name, f"was not ready after {limit_s:g} s")

    def wait_until(self, done: Callable[[], bool], every_s: float = 0.5) -> None:
        while True:
            if self._stopping:
                raise _StopRequested
            for name in self._services:
                if (status := self._children[name].poll()) is not None:
                    self._fail(name, _ending(status))
            if done():
                return
            time.sleep(every_s)

    def wait_for_stop(self) -> None:
        self.wait_until(lambda: False)

    def _request_stop(self, *_: object) -> None:
        self._stopping = True

    def _spawn(self, program: Program) -> subprocess.Popen[bytes]:
        log = self._log_of(program.name)
        if log.exists():
            log.replace(log.with_suffix(".previous.log"))
        with log.open("ab") as output:
            # In a session of its own a child gets no Ctrl-C from the terminal, and its descendants can be found.
            child = subprocess.Popen(
                program.command,
                env=program.env,
                cwd=program.cwd,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        self._children[program.name] = child
        self._tell_sweeper()
        return child

    def _forget(self, *names: str) -> None:
        children = [self._children.pop(name) for name in names]
        end_sessions([child.pid for child in children])
        for child in children:
            child.wait()
        self._tell_sweeper()

    def _tell_sweeper(self) -> None:
        assert self._sweeper.stdin
        with suppress(BrokenPipeError):
            self._sweeper.stdin.write(" ".join(str(child.pid) for child in self._children.values()).encode() + b"\n")

    def _log_of(self, name: str) -> Path:
        return self.log_folder / f"{name}.log"

    def _fail(self, name: str, how: str) -> NoReturn:
        log = self._log_of(name)
        with log.open("rb") as file:
            file.seek(max(0, log.stat().st_size - _TAIL_BYTES))
            lines = _ESCAPES.sub("", file.read().decode(errors="replace")).splitlines()[-_TAIL_LINES:]
        tail = "".join(f"\n  {line}" for line in lines)
        raise ChildError(f"The process `{name}` {how}, so Vouch has stopped. Its log is {log}{tail}")


def _ending(status: int) -> str:
    if status == -signal.SIGKILL:
        return "was killed, perhaps for lack of memory"
    return f"ended with status {status}" if status >= 0 else f"ended on signal {-status}"
