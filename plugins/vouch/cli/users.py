"""`vouch users add`, `list` and `revoke`."""

from typing import Annotated

import typer

from vouch.cli.common import As, emit, operator, say, table, workspace
from vouch.errors import UsageError
from vouch.records import Role


def register(app: typer.Typer) -> None:
    users = typer.Typer(help="Who may sign in to the dashboard and the servers.", no_args_is_help=True)
    users.command()(add)
    users.command("list")(list_users)
    users.command()(revoke)
    app.add_typer(users, name="users")


def add(
    name: str,
    role: Annotated[Role | None, typer.Option(case_sensitive=False, help="What they may do; else reader.")] = None,
    service: Annotated[bool, typer.Option("--service", help="A program that many people share.")] = False,
    same_person: Annotated[
        bool, typer.Option("--same-person", help="Give a user, revoked or not, a new token. They keep role and memory.")
    ] = False,
    new_person: Annotated[
        bool, typer.Option("--new-person", help="Give a revoked user's name to someone else, erasing its memory.")
    ] = False,
    as_user: As = None,
) -> None:
    """Add a user, and print their token once."""
    from vouch.access.accounts import add_user
    from vouch.access.users import find_user

    if same_person and new_person:
        raise UsageError("Give either --same-person or --new-person.")
    ws = workspace()
    by = operator(ws, as_user)
    token = add_user(
        ws,
        by,
        name,
        role,
        service=service,
        reuse="same person" if same_person else "new person" if new_person else None,
    )
    role = find_user(ws, name).role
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
