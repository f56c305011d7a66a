"""Assemble the `vouch` command, and turn expected failures into a message and an exit status."""

import atexit
import errno
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import typer

from vouch.cli.common import invocation, say
from vouch.errors import VouchError

_NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG
# Each has `register(app)`, and imports anything heavy inside its commands. This is also the order of --help.
MODULES = [
    "setup",
    "run",
    "sources",
    "extract",
    "asking",
    "launch",
    "serving",
    "connect",
    "adding",
    "documents",
    "tags",
    "checking",
    "review",
    "withdrawal",
    "wiki",
    "graph",
    "health",
    "report",
    "dbt",
    "doctor",
    "backup",
    "audit",
    "users",
    "memory",
]
# Building every command takes a tenth of a search, so the ones that people wait for most are built alone.
_MODULE_OF = {"search": "asking", "locate": "asking", "ask": "asking", "run": "run"}


def build(modules: Sequence[str] = MODULES) -> Any:
    app = typer.Typer(
        name="vouch",
        help="Vet what comes in, and show the source of every sentence that goes out.",
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name in modules:
        import_module(f"vouch.cli.{name}").register(app)
    command = typer.main.get_command(app)
    _add_everywhere(command, _shared_options())
    return command


def main(arguments: Sequence[str] | None = None) -> int:
    invocation.home, invocation.as_json = None, False
    if arguments is None:
        _tune_process()
    first = next(iter(sys.argv[1:] if arguments is None else arguments), "")
    try:
        build([_MODULE_OF[first]] if first in _MODULE_OF else MODULES)(arguments, prog_name="vouch")
    except SystemExit as end:
        return int(end.code or 0)
    except VouchError as error:
        say(f"Error: {error}", "red", stderr=True)
        return error.exit_status
    except OSError as error:
        where = f": {os.fsdecode(error.filename)}" if isinstance(error.filename, str | bytes | Path) else ""
        advice = ". Make room on the disk, and repeat the command." if error.errno in _NO_ROOM else ""
        say(f"Error: {error.strerror or error}{where}{advice}", "red", stderr=True)
        return 1
    return 0


def _tune_process() -> None:
    """Only for a process that is Vouch's own."""
    # Imports make objects by the hundred thousand and no garbage, and the last collection frees what exit would.
    gc.set_threshold(250_000)
    atexit.register(gc.freeze)
    # Pydantic would read every installed package's metadata, and idle OpenBLAS threads would spin beside the models.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")


def _shared_options() -> list[Any]:
    """Typer makes options only from a signature, so they are lifted off a command that never runs."""

    def remember_home(value: Path | None) -> None:
        invocation.home = value or invocation.home

    def remember_json(value: bool) -> None:
        invocation.as_json |= value

    donor = typer.Typer(add_completion=False)

    @donor.command()
    def options(
        home: Path | None = typer.Option(
            None, metavar="DIR", callback=remember_home, expose_value=False, help="The workspace; else VOUCH_HOME."
        ),
        json: bool = typer.Option(
            False, "--json", callback=remember_json, expose_value=False, help="Print one JSON value; never prompt."
        ),
    ) -> None: ...

    return list(typer.main.get_command(donor).params)


def _add_everywhere(command: Any, options: list[Any]) -> None:
    command.params += options
    for child in getattr(command, "commands", {}).values():
        _add_everywhere(child, options)


if __name__ == "__main__":
    sys.exit(main())
