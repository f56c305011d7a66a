"""Brings a workspace's servers up in order, and keeps them until a stop signal."""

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
from vouch.models.engine import Task
from vouch.pipeline.steps import plan_fetch
from vouch.store import documents
from vouch.workspace import Workspace

LOCK = "up.lock"


@dataclass(frozen=True)
class Entrances:
    """Where to go. `dashboard` signs the local operator in."""

    home: Path
    dashboard: str
    airflow: str | None = None
    airflow_user: str | None = None
    airflow_password: str | None = None
    api: str | None = None

    def describe(self) -> list[str]:
        login = f"{self.airflow}  (user {self.airflow_user}, password {self.airflow_password})"
        api = self.api and f"{self.api}/docs"
        rows = {"Dashboard": self.dashboard, "Airflow": self.airflow and login, "API": api, "Workspace": self.home}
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
) -> None:
    """`on_ready` is called once the runs that were due have ended. The caller holds `sole_launcher`."""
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
        _start_server(supervisor, programs.dashboard(ws.home, dashboard), f"{dashboard.url}/_stcore/health")
        _start_server(supervisor, programs.api(ws.home, server), f"{server.url}/healthz")
        supervisor.wait_ready("airflow-api-server", _answers(f"{airflow_address.url}/api/v2/version"))
        # Parsing moves a missed start up to the latest 08:00. A scheduler that started first would run both.
        supervisor.wait_ready("airflow-dag-processor", answered(lambda: dags_parsed(api, since)))
        supervisor.start(airflow.program("scheduler", "--skip-serve-logs"))
        # The API that tasks report to is built at its first request, which would otherwise hold up the first task.
        supervisor.wait_ready("airflow-api-server", _answers(f"{airflow_address.url}/execution/health"))

        link = _sign_in_link(ws, dashboard)
        entrances = Entrances(ws.home, link, airflow_address.url, airflow_home.USER, airflow.password, server.url)
        say("\n".join(["", *entrances.describe(), ""]))
        first_runs = FirstRuns(api, supervisor, since, say)
        first_runs.follow(sources_due)
        say("\n".join(_summary(ws, first_runs, airflow_address)))
        on_ready(entrances)
        supervisor.wait_for_stop()
    say("Stopped.")


def _prepare_models(ws: Workspace, supervisor: Supervisor, say: Say) -> None:
    say("Getting the models ready. The first time, each is downloaded and tuned, which takes a few minutes.")
    for task in Task:
        name = getattr(ws.settings, f"{task}_model")
        say(f"  {task:<10} {name}")
        supervisor.run(programs.warmup(ws.home, task, name))


def _start_server(supervisor: Supervisor, program: Program, health_url: str) -> None:
    supervisor.start(program)
    supervisor.wait_ready(program.name, _answers(health_url))


def _answers(url: str) -> Callable[[], bool]:
    return answered(lambda: httpx.get(url, trust_env=False, timeout=2).is_success)


def _sign_in_link(ws: Workspace, dashboard: Address) -> str:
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
