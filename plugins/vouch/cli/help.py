"""The list of commands in `vouch --help`: under headings, and with no summary cut short."""

import sys
from itertools import groupby
from typing import Any

import typer
from typer.core import TyperGroup


class GroupedHelp(TyperGroup):
    """Typer draws its panels only with Rich's markup on, which would read the brackets in help as styles."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        listed: list[Any] = list(self.commands.values())
        headings = list(dict.fromkeys(command.rich_help_panel for command in listed))
        listed.sort(key=lambda command: headings.index(command.rich_help_panel))
        width = max(len(command.name) for command in listed)
        for heading, commands in groupby(listed, lambda command: command.rich_help_panel):
            with formatter.section(heading):
                formatter.write_dl(
                    [(each.name.ljust(width), each.get_short_help_str(sys.maxsize)) for each in commands]
                )


def file_under(heading: str, app: typer.Typer) -> None:
    """Put the commands that have no heading yet under this one."""
    registered: list[Any] = [*app.registered_commands, *app.registered_groups]
    for each in registered:
        if not isinstance(each.rich_help_panel, str):
            each.rich_help_panel = heading
