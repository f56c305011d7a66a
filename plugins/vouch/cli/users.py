"""`users add`, `list` and `revoke`."""

from typing import Annotated

import typer

from vouch.cli.common import As, emit, operator, say, table, workspace
from vouch.records import Role


def register(app: typer.Typer) -> None:
    users = typer.Typer(help="Who may sign in to the dashboard and the servers.", no_args_is_help=True)
    users.command()(add)
    users.command("list")(list_users)
    users.command()(revoke)
    app.add_typer(users, name="users")


def add(
    name: str,
    role: Annotated[Role, typer.Option(case_sensitive=False, help="What they may do.")] = Role.READER,
    service: Annotated[bool, typer.Option("--service", help="A program that many people share.")] = False,
    as_user: As = None,
) -> None:
    """Add a user, or let a revoked one back in, and print their token once."""
    from vouch.access.accounts import add_user

    ws = workspace()
    token = add_user(ws, operator(ws, as_user), name, role, service=service)
    words = f"Added {name} as {role}. Pass this token on now; only its hash is kept:\n{token}"
    emit({"name": name, "role": role, "token": token}, lambda _: say(words))


def list_users(as_user: As = None) -> None:
    """List users, revoked ones too."""
    from vouch.access import accounts

    ws = workspace()
    found = accounts.list_users(ws, operator(ws, as_user))
    rows = [(a.name, a.role, "service" if a.service else "person", a.added_at, a.revoked_at) for a in found]
    empty = "No users yet. Add one with `vouch users add NAME`."
    emit(found, lambda _: table(["name", "role", "kind", "added (UTC)", "revoked (UTC)"], rows, empty))


def revoke(name: str, as_user: As = None) -> None:
    """Refuse a user's token from their next request on."""
    from vouch.access.accounts import revoke_user

    ws = workspace()
    revoke_user(ws, operator(ws, as_user), name)
    emit({"name": name, "revoked": True}, lambda _: say(f"Revoked {name}."))
