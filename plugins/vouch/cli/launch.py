"""`vouch demo`, `up` and `dashboard`, which run until they are stopped, and `dags` for a team's own Airflow."""

import shlex
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vouch.cli.common import emit, invocation, say, workspace
from vouch.launch.addresses import LOOPBACK

if TYPE_CHECKING:
    from vouch.launch.supervisor import Supervisor
    from vouch.launch.up import Entrances

AirflowPort = Annotated[int | None, typer.Option(min=1, max=65535, help="Instead of the setting `airflow_port`.")]
DashboardPort = Annotated[int | None, typer.Option(min=1, max=65535, help="Instead of the setting `dashboard_port`.")]
ApiPort = Annotated[int | None, typer.Option(min=1, max=65535, help="Instead of the setting `api_port`.")]
Host = Annotated[str, typer.Option(help="The address to listen on. Traffic is plain HTTP.")]


def register(app: typer.Typer) -> None:
    for command in (demo, up, dashboard, dags):
        app.command()(command)


def dags(folder: Annotated[Path, typer.Argument(metavar="DIR", help="Airflow's DAG folder.")]) -> None:
    """Add this workspace's DAGs to your own Airflow, which needs nothing installed. Repeat it after an upgrade."""
    from vouch.launch.dag_files import write_dag_files

    written = write_dag_files(workspace(), folder.expanduser())
    words = "Wrote {}. Its tasks run in this environment." if written.created else "Kept {}, and renewed its factories."
    emit(written, lambda _: say(words.format(written.file)))


def demo(
    airflow_port: AirflowPort = None,
    dashboard_port: DashboardPort = None,
    api_port: ApiPort = None,
    host: Host = LOOPBACK,
    fresh: Annotated[bool, typer.Option("--fresh", help="Erase the demo's workspace and start over.")] = False,
) -> None:
    """Run everything over a small fictional site, in a workspace of the demo's own."""
    from vouch.launch.demo import home as demo_home
    from vouch.launch.demo.history import days_left
    from vouch.launch.demo.site import serving
    from vouch.launch.programs import demo_history
    from vouch.launch.up import run_everything, sole_launcher
    from vouch.settings import load_settings
    from vouch.workspace import open_workspace

    def on_ready(entrances: "Entrances") -> None:
        *answerable, unanswerable = questions = demo_home.questions()
        _tell(demo_home.tour())
        _tell("Try these on the Ask page:")
        _tell("\n".join([*(f"  {question}" for question in answerable), f"  {unanswerable}  (no source says)"]))
        _tell(f"Or in another terminal:\n  {_command(home, 'ask', questions[0])}")
        _announce(entrances)

    def open_site(supervisor: "Supervisor") -> None:
        if days_left(ws):
            _tell("Running the pipeline over a fictional past quarter. This happens once.")
            supervisor.run(demo_history(home, site))
        servers.enter_context(serving(site, ws.now()))
        _tell(f"The demo reads a fictional site, served at {site.url}")

    home = demo_home.claim_demo_home(invocation.home)
    demo_home.ignore_outside_settings()
    ports = _given(airflow_port=airflow_port, dashboard_port=dashboard_port, api_port=api_port)
    with sole_launcher(home), ExitStack() as servers:
        if fresh:
            demo_home.empty_demo(home)
        settings = load_settings(home, **ports)
        site = demo_home.furnish_demo(
            home, reserved_ports={settings.airflow_port, settings.dashboard_port, settings.api_port}
        )
        ws = open_workspace(home, **ports)
        run_everything(ws, host, _tell, on_ready, open_site, is_terminal=_is_terminal())


def up(
    airflow_port: AirflowPort = None,
    dashboard_port: DashboardPort = None,
    api_port: ApiPort = None,
    host: Host = LOOPBACK,
) -> None:
    """Run Airflow, the dashboard and the HTTP API for your workspace."""
    from vouch.catalogue.sync import sync
    from vouch.launch.up import run_everything, sole_launcher
    from vouch.workspace import open_workspace

    ports = _given(airflow_port=airflow_port, dashboard_port=dashboard_port, api_port=api_port)
    ws = open_workspace(invocation.home, **ports)
    with sole_launcher(ws.home):
        sync(ws)  # A wrong catalogue is refused before the long wait for the models.
        run_everything(ws, host, _tell, _announce, is_terminal=_is_terminal())


def dashboard(port: DashboardPort = None, host: Host = LOOPBACK) -> None:
    """Run the dashboard alone, with no schedule."""
    from vouch.launch.up import run_dashboard
    from vouch.workspace import open_workspace

    run_dashboard(open_workspace(invocation.home, **_given(dashboard_port=port)), host, _tell, _announce)


def _given(**ports: int | None) -> dict[str, int]:
    return {name: port for name, port in ports.items() if port is not None}


def _is_terminal() -> bool:
    return (sys.stderr if invocation.as_json else sys.stdout).isatty()


def _tell(text: str) -> None:
    # After a hang-up there is no terminal to tell.
    with suppress(OSError):
        say(text, stderr=invocation.as_json)


def _command(home: Path, *words: str) -> str:
    """One that works as it is pasted, though `vouch` may not be on PATH, nor this the usual workspace."""
    script = Path(sys.argv[0]).absolute()
    vouch = [str(script)] if script.name == "vouch" else [sys.executable, "-m", "vouch"]
    return shlex.join([*vouch, *words, "--home", str(home)])


def _announce(entrances: "Entrances") -> None:
    if entrances.api:
        _tell(f"To connect an assistant:\n  {_command(entrances.home, 'connect', 'claude-desktop')}\n")
    emit(
        entrances, lambda _: say("\n".join(["Vouch is running. Ctrl-C stops it.", *entrances.describe(_is_terminal())]))
    )
    sys.stdout.flush()
