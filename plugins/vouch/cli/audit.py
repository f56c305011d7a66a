"""`vouch audit verify`: check the audit log's hash chain."""

import typer

from vouch.cli.common import emit, operator, say, workspace


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="The hash-chained audit log.", no_args_is_help=True)
    group.command("verify")(verify)
    app.add_typer(group, name="audit")


def verify() -> None:
    """Check that no entry was changed, removed or moved."""
    from vouch.access.admin import verify_audit

    ws = workspace()
    check = verify_audit(ws, operator(ws))
    broken = f"The audit log is broken: {check.problem}. Compare it with a backup."
    whole = f"The audit log is whole. Entries: {check.entries:,}. Last hash: {check.head or 'none'}."
    emit(check, lambda _: say(broken if check.problem else whole))
    if check.problem:
        raise typer.Exit(1)
