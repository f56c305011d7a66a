"""`vouch groups add`, `remove` and `list`."""

from typing import Annotated

import typer

from vouch.cli.common import As, emit, operator, table, workspace

Users = Annotated[list[str], typer.Argument(metavar="USER...")]


def register(app: typer.Typer) -> None:
    groups = typer.Typer(help="Groups of users, for a source's `readers:`.", no_args_is_help=True)
    groups.command()(add)
    groups.command()(remove)
    groups.command("list")(list_groups)
    app.add_typer(groups, name="groups")


def add(group: str, names: Users, as_user: As = None) -> None:
    """Put users in a group, which this makes if it is new."""
    _change(group, names, as_user, joining=True)


def remove(group: str, names: Users, as_user: As = None) -> None:
    """Take users out of a group, from their next request on."""
    _change(group, names, as_user, joining=False)


def list_groups(as_user: As = None) -> None:
    """List the groups and their members."""
    from vouch.access import groups

    ws = workspace()
    found = groups.list_groups(ws, operator(ws, as_user))
    rows = [(name, ", ".join(members)) for name, members in found.items()]
    listed = [{"name": name, "members": members} for name, members in found.items()]
    emit(listed, lambda _: table(["group", "members"], rows, "No groups yet. Make one with `vouch groups add`."))


def _change(group: str, names: list[str], as_user: str | None, *, joining: bool) -> None:
    from vouch.access.groups import change_group

    ws = workspace()
    change_group(ws, operator(ws, as_user), group, names, joining=joining)
    list_groups(as_user)
