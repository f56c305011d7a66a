"""Assemble the `vouch` command, and turn expected failures into a message and an exit status."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperOption

from vouch.cli.common import invocation, say
from vouch.errors import VouchError

# Each has `register(app)`, and imports anything heavy inside its commands. This is also the order of --help.
MODULES = [
    "setup",
    "run",
]


def build() -> Any:
    app = typer.Typer(
        name="vouch",
        help="Vet what comes in, and show the source of every sentence that goes out.",
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name in MODULES:
        import_module(f"vouch.cli.{name}").register(app)
    command = typer.main.get_command(app)
    _add_shared_options(command)
    return command


def main(arguments: Sequence[str] | None = None) -> int:
    invocation.home, invocation.as_json = None, False
    try:
        build()(arguments, prog_name="vouch")
    except SystemExit as end:
        return int(end.code or 0)
    except VouchError as error:
        say(f"Error: {error}", "red", stderr=True)
        return error.exit_status
    except OSError as error:
        where = f": {os.fsdecode(error.filename)}" if isinstance(error.filename, str | bytes | Path) else ""
        say(f"Error: {error.strerror or error}{where}", "red", stderr=True)
        return 1
    return 0


def _add_shared_options(command: Any) -> None:
    home = "The workspace; else VOUCH_HOME, else the user's data folder."
    shared: dict[str, Any] = {"expose_value": False, "callback": _remember}
    command.params += [
        TyperOption(param_decls=["--home"], metavar="DIR", help=home, **shared),
        TyperOption(param_decls=["--json"], is_flag=True, help="Print one JSON value, and never prompt.", **shared),
    ]
    for child in getattr(command, "commands", {}).values():
        _add_shared_options(child)


def _remember(_: object, option: Any, value: Any) -> None:
    if value and option.name == "home":
        invocation.home = Path(value)
    elif value:
        invocation.as_json = True


if __name__ == "__main__":
    sys.exit(main())
