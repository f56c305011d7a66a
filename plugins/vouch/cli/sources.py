"""`vouch sources`: the catalogue, and how each source's fetches have gone."""

from typing import Any

import typer

from vouch.cli.common import Limit, emit, table, workspace


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="The sources in sources.yml.", no_args_is_help=True)
    group.command("list")(list_sources)
    app.add_typer(group, name="sources")


def list_sources(limit: Limit = None) -> None:
    """List the sources, with their last fetch and its error."""
    from vouch.intake.schedule import overview

    ws = workspace()
    rows = [
        source.as_entry() | vars(standing) | {"next_fetch_on": day and day.isoformat()}
        for source, standing, day in overview(ws)[:limit]
    ]

    def show(rows: list[dict[str, Any]]) -> None:
        names = ("id", "kind", "tier", "enabled", "last_fetched_at", "next_fetch_on", "last_error")
        cells = ([(row | {"enabled": "yes" if row["enabled"] else "no"})[name] for name in names] for row in rows)
        columns = ("Source", "Kind", "Tier", "Enabled", "Last fetch", "Next fetch", "Last error")
        table(columns, cells, empty=f"There are no sources yet. Add one to {ws.catalogue_path}.")

    emit(rows, show)
