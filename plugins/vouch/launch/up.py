"""Brings a workspace's servers up in order, and keeps them until a stop signal."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import httpx
from filelock import FileLock, Timeout

from vouch.access.tokens import issue_local_token
from vouch.access.users import local_operator
from vouch.errors import UsageError
from vouch.launch import airflow_home, programs
from vouch.launch.addresses import Address, require_free
from vouch.launch.airflow_api import AirflowApi
from vouch.launch.airflow_home import AirflowHome
from vouch.launch.progress import FirstRuns, Say, answered, dags_parsed, describe_outcomes
from vouch.launch.supervisor import Program, Supervisor
from vouch.pipeline.steps import plan_fetch
from vouch.store.documents import documents
from vouch.workspace import Workspace

LOCK = "up.lock"
SIGN_IN_NOTE = "sign-in.txt"


@dataclass(frozen=True)
class Entrances:
    """Where to go. `dashboard` signs the local operator in."""

    home: Path
    dashboard: str
    airflow: str | None = None
    airflow_user: str | None = None
    airflow_password: str | None = None
    api: str | None = None

    def describe(self, is_terminal: bool) -> list[str]:
        """Output that is not a terminal is kept in a log, which others read, so the secrets go to a private file."""
        if is_terminal:
            return self._lines(self.dashboard, self.airflow_password)
        path = self.home / SIGN_IN_NOTE
        path.unlink(missing_ok=True)
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in self.describe(is_terminal=True))
        secrets = "The sign-in link and Airflow's password are" if self.airflow else "The sign-in link is"
        return [*self._lines(self.dashboard.partition("/?")[0], None), f"  {secrets} in {path}"]

    def _lines(self, dashboard: str, password: str | None) -> list[str]:
        login = f"{self.airflow}  (user {self.airflow_user}{f', password {password}' if password else ''})"
        api = self.api and f"{self.api}/docs"
        rows = {"Dashboard": dashboard, "Airflow": self.airflow and login, "API": api, "Workspace": self.home}
        return [f"  {name:<10} {value}" for name, value in rows.items() if value]


@contextmanager
def sole_launcher(home: Path) -> Iterator[None]:
    """Two schedulers cannot share Airflow's SQLite database."""
    try:
        held = FileLock(home / LOCK).acquire(timeout=0)
    except Timeout:
        raise UsageError(f"Vouch is already running for {home}. Use that one, or stop it first.") from None
    with held:
        yield


def run_dashboard(ws: Workspace, host: str, say: Say, on_ready: Callable[[Entrances], None]) -> None:
    address = Address(host, ws.settings.dashboard_port)
    require_free({"--port": address})
    with Supervisor(ws.home / "logs") as supervisor:
        _start_server(supervisor, programs.dashboard(ws.home, address), f"{address.url}/_stcore/health")
        on_ready(Entrances(ws.home, _sign_in_link(ws, address)))
        supervisor.wait_for_stop()
    say("Stopped.")


def run_everything(
    ws: Workspace,
    host: str,
    say: Say,
    on_ready: Callable[[Entrances], None],
    on_models_ready: Callable[[Supervisor], None] | None = None,
    *,
    is_terminal: bool = False,
) -> None:
    """`on_ready` is called once the runs that were due have ended. The caller holds `sole_launcher`.

    `is_terminal` tells whether `say` writes to one.
    """
    airflow_address, dashboard = Address(host, ws.settings.airflow_port), Address(host, ws.settings.dashboard_port)
    server = Address(host, ws.settings.api_port)
    require_free({"--airflow-port": airflow_address, "--dashboard-port": dashboard, "--api-port": server})
    airflow = AirflowHome(ws.home, ws.settings, airflow_address, ws.settings.dashboard_url or dashboard.url)
    api = AirflowApi(airflow_address.url, airflow_home.USER, airflow.password)
    with closing(api), Supervisor(ws.home / "logs") as supervisor:
        _prepare_models(ws, supervisor, say)
        if on_models_ready:
            on_models_ready(supervisor)
        sources_due = bool(plan_fetch(ws))
        say("Starting Airflow, the dashboard and the API.")
        airflow.migrate(supervisor)
        since = datetime.now(UTC)
        supervisor.start(airflow.program("api-server"))
        supervisor.start(airflow.program("dag-processor"))
        login = {
            "airflow_url": airflow_address.url,
            "airflow_prefix": "vouch",
            "airflow_user": airflow_home.USER,
            "airflow_password": airflow.password,
        }
        _start_server(supervisor, programs.dashboard(ws.home, dashboard, login), f"{dashboard.url}/_stcore/health")
        _start_server(supervisor, programs.api(ws.home, server), f"{server.url}/healthz")
        supervisor.wait_ready("airflow-api-server", _answers(f"{airflow_address.url}/api/v2/version"))
        # Parsing moves a missed start up to the latest 08:00. A scheduler that started first would run both.
        supervisor.wait_ready("airflow-dag-processor", answered(lambda: dags_parsed(api, since)))
        supervisor.start(airflow.program("scheduler", "--skip-serve-logs"))
        # The API that tasks report to is built at its first request, which would otherwise hold up the first task.
        supervisor.wait_ready("airflow-api-server", _answers(f"{airflow_address.url}/execution/health"))

        link = _sign_in_link(ws, dashboard)
        entrances = Entrances(ws.home, link, airflow_address.url, airflow_home.USER, airflow.password, server.url)
        say("\n".join(["", *entrances.describe(is_terminal), ""]))
        first_runs = FirstRuns(api, supervisor, since, say)
        first_runs.follow(sources_due)
        say("\n".join(_summary(ws, first_runs, airflow_address)))
        on_ready(entrances)
        supervisor.wait_for_stop()
    say("Stopped.")


def _prepare_models(ws: Workspace, supervisor: Supervisor, say: Say) -> None:
    say("Getting the models ready. The first time, each is downloaded and tuned, which takes a few minutes.")
    for engine in ws.models.engines:
        say(f"  {engine.task:<10} {engine.name}")
        supervisor.run(programs.warmup(ws.home, engine.task, engine.name))


def _start_server(supervisor: Supervisor, program: Program, health_url: str) -> None:
    supervisor.start(program)
    supervisor.wait_ready(program.name, _answers(health_url))


def _answers(url: str) -> Callable[[], bool]:
    return answered(lambda: httpx.get(url, trust_env=False, timeout=2).is_success)


def _sign_in_link(ws: Workspace, dashboard: Address) -> str:
    (ws.home / SIGN_IN_NOTE).unlink(missing_ok=True)  # Its link ends here.
    return f"{dashboard.url}/?token={issue_local_token(ws)}"


def _summary(ws: Workspace, first_runs: FirstRuns, airflow: Address) -> list[str]:
    with ws.store.read() as db:
        outcomes = describe_outcomes(documents.list_documents(db, local_operator()))
    lines = [
        f"{run.dag_id} FAILED. The tasks' logs say why: {airflow.url}{run.path}"
        for run in first_runs.runs
        if run.state == "failed"
    ]
    lines += ["", "Documents:", *outcomes] if outcomes else ["", f"No documents yet. Sources go in {ws.catalogue_path}"]
    if first_runs.next_ingest_at:
        zone = ws.settings.time_zone
        at = f"{first_runs.next_ingest_at.astimezone(ZoneInfo(zone)):%Y-%m-%d %H:%M} {zone}"
        lines.append(f"The next ingest is at {at}. To fetch sooner, trigger vouch_ingest in Airflow.")
    return [*lines, ""]
