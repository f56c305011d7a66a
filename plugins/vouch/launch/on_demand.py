"""Start a run at an operator's request, under Airflow where it runs and in the background otherwise, and follow it."""

import json
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, replace
from typing import Literal

import httpx

from vouch.access.roles import require
from vouch.errors import ConflictError, VouchError
from vouch.intake.schedule import due_sources
from vouch.launch.airflow_api import AirflowApi
from vouch.launch.programs import child_environment, python_module
from vouch.pipeline.priority import give_way
from vouch.pipeline.run import new_run_id, run
from vouch.records import Role, Stage, User
from vouch.sources.changes import source_history
from vouch.store import audit, marks
from vouch.store.health import problems, runs
from vouch.workspace import Workspace, open_workspace

STEPS = ("plan", "fetch", *Stage, "index")
_MARK = "requested_run"
_ASKING, _RUNNING = "run-request", "requested-run"
# A new process needs a moment to take its lock, and a run that has ended is news for a while.
_STARTING_S, _NEWS_S = 30, 15 * 60


@dataclass(frozen=True)
class _Request:
    """Times are by the machine's clock, since they are about its processes."""

    run_id: str
    source_id: str | None
    by_airflow: bool
    asked_at: float
    ended_at: float | None = None


@dataclass(frozen=True)
class Progress:
    """`step` is the one under way. Once `state` is `served`, the wiki and the marts may still be catching up."""

    run_id: str
    source_id: str | None
    by_airflow: bool
    state: Literal["running", "served", "failed"]
    step: str | None
    share: float
    counts: dict[str, int]
    has_ended: bool


def request_run(ws: Workspace, user: User, source_id: str | None = None) -> Progress:
    """Fetch one source, or every enabled one, whether or not it is due. Asking twice for one thing starts one run."""
    require(user, Role.ADMIN)
    source_id = source_id and source_history(ws, user, source_id, most_fetches=0).listing.source.id
    due_sources(ws, force=True, source_id=source_id)  # A wrong catalogue, or a disabled source, is refused now.
    with ws.store.lock(_ASKING):
        last = _last_request(ws)
        if last and (now := _progress(ws, last)).state == "running":
            if last.source_id not in (None, source_id):
                raise ConflictError("Another run is under way, so this one was not started. Try again when it ends.")
            return now
        request = _Request(new_run_id(), source_id, ws.settings.airflow_url is not None, time.time())
        if request.by_airflow:
            _trigger(ws, request)
        with ws.store.write() as db:
            marks.put(db, _MARK, json.dumps(asdict(request)))
            audit.append(db, ws.now(), user.name, "run.requested", source_id or "workspace", run=request.run_id)
        if not request.by_airflow:
            _start_in_background(ws, request)
    return _progress(ws, request)


def requested_run(ws: Workspace, user: User) -> Progress | None:
    """The last run that anyone asked for, while it is news, unless its source is closed to the user."""
    require(user, Role.REVIEWER)
    request = _last_request(ws)
    if request is None or (request.ended_at and time.time() - request.ended_at > _NEWS_S):
        return None
    with ws.store.read() as db:
        visible = problems.visible_source_ids(db, user)
    return _progress(ws, request) if request.source_id in (None, *visible) else None


def _last_request(ws: Workspace) -> _Request | None:
    with ws.store.read() as db:
        stored = marks.get(db, _MARK)
    return _Request(**json.loads(stored)) if stored else None


def _progress(ws: Workspace, request: _Request) -> Progress:
    # Before the steps are read, so that a run which ends between the two is not taken for one that failed.
    has_ended = request.ended_at is not None or not _is_alive(ws, request)
    if has_ended and request.ended_at is None:
        _note_end(ws, request.run_id)
    with ws.store.read() as db:
        steps = runs.steps_of(db, request.run_id)
    last = {step.name: step for step in steps}
    reached = max((STEPS.index(name) + 1 for name in last if name in STEPS), default=0)
    is_served = "index" in last and not any(step.error for step in last.values())
    counted = "fetch", "first_pages", Stage.REVIEW
    counts = sum((Counter(step.counts) for step in steps if step.name in counted), Counter[str]())
    state: Literal["running", "served", "failed"] = "served" if is_served else "failed" if has_ended else "running"
    step = STEPS[min(reached, len(STEPS) - 1)] if state == "running" else None
    where = request.run_id, request.source_id, request.by_airflow
    return Progress(*where, state, step, reached / len(STEPS), dict(counts), has_ended)


def _is_alive(ws: Workspace, request: _Request) -> bool:
    is_starting = time.time() - request.asked_at < _STARTING_S
    if request.by_airflow:
        try:
            with closing(_airflow(ws)) as api:
                return not api.run(_ingest(ws), request.run_id).ended
        except (httpx.HTTPStatusError, httpx.ConnectError, VouchError):
            return is_starting
        except httpx.HTTPError:  # It is only too busy to answer.
            return True
    return ws.store.is_locked(_RUNNING) or is_starting


def _note_end(ws: Workspace, run_id: str) -> None:
    with ws.store.write() as db:
        request = _Request(**json.loads(marks.get(db, _MARK) or ""))
        if request.run_id == run_id:
            marks.put(db, _MARK, json.dumps(asdict(replace(request, ended_at=time.time()))))


def _ingest(ws: Workspace) -> str:
    return f"{ws.settings.airflow_prefix}_ingest"


def _airflow(ws: Workspace) -> AirflowApi:
    settings = ws.settings
    if settings.airflow_url is None or settings.airflow_password is None:
        raise VouchError("Airflow cannot be asked for a run. Set both `airflow_url` and `airflow_password`.")
    return AirflowApi(settings.airflow_url, settings.airflow_user, settings.airflow_password.get_secret_value())


def _trigger(ws: Workspace, request: _Request) -> None:
    try:
        with closing(_airflow(ws)) as api:
            if api.dag(_ingest(ws)).paused:
                raise ConflictError(f"{_ingest(ws)} is paused in Airflow, so no run was started. Unpause it there.")
            api.trigger(_ingest(ws), request.run_id, {"force": True, "source": request.source_id})
    except httpx.HTTPStatusError as error:
        status = error.response.status_code
        raise VouchError(f"Airflow refused the run (HTTP {status}). Check its DAGs, and `airflow_password`.") from None
    except httpx.HTTPError:
        raise VouchError("Airflow did not answer, so no run was started. Check that it is up.") from None


def _start_in_background(ws: Workspace, request: _Request) -> None:
    """In a session of its own, so that it outlasts the page, and the dashboard too."""
    (logs := ws.home / "logs").mkdir(exist_ok=True)
    command = python_module(__name__, request.run_id, *filter(None, [request.source_id]))
    with (logs / "requested-run.log").open("wb") as log:
        env = child_environment(ws.home)
        child = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=env, cwd=ws.home, start_new_session=True
        )
    threading.Thread(target=child.wait, daemon=True).start()


def _run(run_id: str, source_id: str | None = None) -> None:
    give_way()
    ws = open_workspace()
    with closing(ws.store), ws.store.lock(_RUNNING):
        try:
            # Each step records its own failure, which Health then shows.
            with suppress(VouchError):
                run(ws, source_id, force=True, run_id=run_id)
        finally:
            _note_end(ws, run_id)


if __name__ == "__main__":
    _run(*sys.argv[1:])
