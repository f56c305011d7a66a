"""`init` and `settings`."""

import typer

from vouch.cli.common import emit, invocation, say, table, workspace


def register(app: typer.Typer) -> None:
    app.command()(init)
    app.command()(settings)


def init() -> None:
    """Create a workspace. Nothing that exists is overwritten."""
    from vouch.workspace import create_workspace

    ws = create_workspace(invocation.home)
    steps = f"List sources in {ws.catalogue_path}, then `vouch run` once or `vouch up` on a schedule."
    emit({"home": ws.home}, lambda _: say(f"The workspace is at {ws.home}.\n{steps}"))


def settings() -> None:
    """List every setting with its value. Secrets are hidden."""
    values = workspace().settings.shown()
    emit(values, lambda _: table(["setting", "value"], values.items()))
