"""`audit verify`."""

import typer

from vouch.cli.common import emit, say, workspace


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="The hash-chained audit log.", no_args_is_help=True)
    group.command("verify")(verify)
    app.add_typer(group, name="audit")


def verify() -> None:
    """Check that no entry was changed or removed."""
    from vouch.store import audit

    with workspace().store.read() as db:
        check = audit.verify(db)
    broken = f"The audit log is broken: {check.problem}. Compare it with a backup."
    whole = f"The audit log is whole. Entries: {check.entries:,}. Last hash: {check.head or 'none'}."
    emit(check, lambda _: say(broken if check.problem else whole))
    if check.problem:
        raise typer.Exit(1)
