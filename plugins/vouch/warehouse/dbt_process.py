"""dbt in a process of its own, since it keeps global state and prints as it goes. This module is also that process."""

import gc
import os
import re
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from vouch.resources import shipped

OnLine = Callable[[str], object]
_DECORATION = re.compile(r"\x1b\[[\d;]*m")
_TIME = re.compile(r"^\d\d:\d\d:\d\d {1,2}", re.MULTILINE)
_LINES_KEPT, _CHARS_KEPT = 60, 1500


@dataclass(frozen=True)
class Job:
    """`folder` holds parquet/. dbt holds `lock` while it works, since it outlives a publish that is killed."""

    project: Path
    folder: Path
    database: Path
    target: Path
    lock: Path | None = None
    deadline_s: float | None = None
    checks_freshness: bool = False


@dataclass(frozen=True)
class Ended:
    status: int
    last_words: str
    timed_out: bool


def run(job: Job, arguments: Sequence[str], on_line: OnLine | None = None) -> Ended:
    """Without `on_line`, dbt prints only its errors, for `last_words`."""
    lines, timed_out = deque[str](maxlen=_LINES_KEPT), threading.Event()
    with subprocess.Popen(
        [sys.executable, "-P", "-u", "-m", __name__, *arguments],
        env=_environment(job, shown=on_line is not None),
        cwd=job.folder,  # Sources are read by relative path, so no character in the workspace's own can matter.
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as child:

        def stop() -> None:
            timed_out.set()
            child.kill()

        timer = threading.Timer(min(job.deadline_s or threading.TIMEOUT_MAX, threading.TIMEOUT_MAX), stop)
        timer.daemon = True
        timer.start()
        try:
            for line in child.stdout or ():
                lines.append(line)
                if on_line:
                    on_line(line)
            child.wait()
        finally:
            timer.cancel()
            child.kill()
    said = _TIME.sub("", _DECORATION.sub("", "".join(lines))).rpartition("Encountered an error:")[2]
    status = child.returncode if child.returncode >= 0 else 128 - child.returncode
    return Ended(status, said.strip()[-_CHARS_KEPT:], timed_out.is_set())


def _environment(job: Job, shown: bool) -> dict[str, str]:
    variables = {
        "DBT_PROJECT_DIR": job.project,
        "DBT_PROFILES_DIR": shipped("dbt"),
        "DBT_PROFILE": "vouch",
        "DBT_TARGET": "workspace",
        "DBT_TARGET_PATH": job.target,
        "DBT_LOG_PATH": job.folder / "logs",
        "DBT_LOG_LEVEL": "info" if shown else "error",
        "DBT_LOG_LEVEL_FILE": "info",
        "DBT_USE_COLORS": shown and sys.stdout.isatty(),
        "DBT_USE_COLORS_FILE": False,
        "DBT_SEND_ANONYMOUS_USAGE_STATS": False,
        "DO_NOT_TRACK": 1,
        "PYTHONIOENCODING": "utf-8",
        "VOUCH_WAREHOUSE": job.database.relative_to(job.folder),  # dbt parses everything again if this changes.
        "VOUCH_WAREHOUSE_LOCK": job.lock or "",
        "VOUCH_SOURCE_FRESHNESS": job.checks_freshness or "",
    }
    return os.environ | {name: str(value) for name, value in variables.items()}


def main() -> None:
    with FileLock(lock) if (lock := os.environ["VOUCH_WAREHOUSE_LOCK"]) else nullcontext():
        # Importing dbt makes many objects that live to the end, so collecting among them is wasted time.
        gc.disable()
        from dbt.cli.main import cli, dbtRunner

        gc.freeze()
        gc.set_threshold(100_000)
        gc.enable()
        if os.environ["VOUCH_SOURCE_FRESHNESS"]:  # In this process, since starting dbt takes longer than the check.
            dbtRunner().invoke(["source", "freshness", "--log-level", "none"])
        cli(prog_name="dbt")


if __name__ == "__main__":
    main()
