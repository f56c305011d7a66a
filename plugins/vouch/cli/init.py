"""`vouch init` and `settings`."""

from typing import Annotated

import typer

from vouch.cli.common import emit, invocation, say, table, workspace


def register(app: typer.Typer) -> None:
    app.command()(init)
    app.command()(settings)


def init(
    starter: Annotated[
        bool, typer.Option("--starter", help="Fill an empty catalogue with the starter sources.")
    ] = False,
) -> None:
    """Create a workspace. Existing sources, settings and data are never overwritten."""
    from vouch.catalogue.starter import install_starter
    from vouch.workspace import create_workspace

    ws = create_workspace(invocation.home)
    steps = f"List sources in {ws.catalogue_path}, then `vouch run` once or `vouch up` on a schedule."
    if starter:
        sources = install_starter(ws).sources
        steps = (
            f"{ws.catalogue_path} lists {len(sources)} sources, {sum(each.enabled for each in sources)} enabled.\n"
            "Prune it to what you need, check the addresses with `vouch doctor`, then `vouch run` or `vouch up`."
        )
    emit({"home": ws.home}, lambda _: say(f"The workspace is at {ws.home}.\n{steps}"))


def settings() -> None:
    """List every setting with its value. Secrets are hidden."""
    values = workspace().settings.shown()
    emit(values, lambda _: table(["setting", "value"], values.items()))
