"""`vouch dbt`: start and build a team's own dbt project."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vouch.cli.common import emit, invocation, say, workspace
from vouch.errors import UsageError

if TYPE_CHECKING:
    from vouch.warehouse.dbt_artefacts import Contents
    from vouch.warehouse.team_project import Started

_HELP = "--help", "-h"


def register(app: typer.Typer) -> None:
    app.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)(dbt)


def dbt(context: typer.Context, args: Annotated[list[str] | None, typer.Argument(metavar="ARGS...")] = None) -> None:
    """Run dbt on the last export, without fetching. `dbt init DIR` starts your team's own project.

    `vouch dbt build`, alone or with `--full-refresh`, also puts its marts on the dashboard. Any other command, such as
    `vouch dbt run --select my_mart`, works on a copy of the warehouse. The output and the exit status are dbt's own.
    """
    if not args or args[0] in _HELP or (args[0] == "init" and args[-1] in _HELP):
        print(context.get_help())
    elif args[0] == "init":
        _init(args[1:])
    else:
        status = _run(args)
        emit({"exit_status": status}, lambda _: None)
        raise typer.Exit(status)


def _init(args: list[str]) -> None:
    from vouch.warehouse import team_project

    if len(args) != 1 or not args[0] or args[0].startswith("-"):
        raise UsageError("Name one folder for the project: `vouch dbt init DIR`.")
    emit(team_project.start(workspace(), Path(args[0])), _show_started)


def _run(args: list[str]) -> int:
    from vouch.warehouse import builds, team_project
    from vouch.warehouse.parquet import export_tables

    ws = workspace()
    team_project.prepared(ws)
    if not builds.export(ws).fetch():
        export_tables(ws)
    if args[:2] == ["docs", "serve"]:
        builds.generate_docs(ws)
    if args not in (["build"], ["build", "--full-refresh"]):
        return builds.try_out(ws, args, _forward)
    built = builds.build_aloud(ws, _forward, full_refresh="--full-refresh" in args)
    builds.swap(ws)
    warn_of_broken(built.contents)
    if not built.contents.broken_count:
        say(f"{len(built.contents.marts)} marts are in service, on the dashboard's Metrics page.", stderr=True)
    return built.status


def _forward(line: str) -> None:
    print(line, end="", file=sys.stderr if invocation.as_json else sys.stdout, flush=True)


def _show_started(started: "Started") -> None:
    say(f"{'Created a' if started.created else 'Using the'} dbt project in {started.project}. Every run now builds it.")
    say("Next: add a model to its models/marts/, and `vouch dbt build` puts it on the dashboard's Metrics page.", "dim")


def warn_of_broken(contents: "Contents | None") -> None:
    if contents is None or not contents.broken_count:
        return
    for problem in contents.problems:
        say(problem.partition("\n")[0], "yellow", stderr=True)
    if broken := sorted(mart.name for mart in contents.marts if mart.is_broken):
        say(f"Broken marts: {', '.join(broken)}.", "yellow", stderr=True)
    say("The other marts are in service. The dashboard's Metrics page gives each cause.", "yellow", stderr=True)
