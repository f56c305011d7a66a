"""The entry point: command registration, shared options, shell completion, and errors as exit statuses."""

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
from typer.completion import install_callback, show_callback

from vouch.cli.common import emit, emit_failure, invocation, say
from vouch.cli.help import GroupedHelp, file_under
from vouch.errors import UsageError, VouchError

_SHELLS = "bash", "zsh", "fish"
_FLAGS = {"--show-completion": show_callback, "--install-completion": install_callback}
_NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG
# Each module has `register(app)`, and imports anything heavy inside its commands. This is also the order of --help.
_SECTIONS = {
    "Set up and run": ["init", "launch", "run"],
    "Take in and review": ["sources", "add", "review", "extract", "check"],
    "Ask and read": ["ask", "documents", "wiki", "graph", "tags", "memory"],
    "Connect assistants": ["connect", "serve", "users", "groups"],
    "Look after": ["health", "doctor", "quality", "withdrawal", "report", "dbt", "backup", "audit"],
}
MODULES = [name for names in _SECTIONS.values() for name in names]
# Building every command takes a tenth of a search, so the ones that people wait for most are built alone.
_MODULE_OF = {"search": "ask", "locate": "ask", "ask": "ask", "run": "run"}


def build(modules: Sequence[str] = MODULES) -> Any:
    app = typer.Typer(
        name="vouch",
        cls=GroupedHelp,
        help="Vet what comes in, and show the source of every sentence that goes out.",
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_before_any_command)
    for heading, names in _SECTIONS.items():
        for name in filter(modules.__contains__, names):
            import_module(f"vouch.cli.{name}").register(app)
        file_under(heading, app)
    command = typer.main.get_command(app)
    _add_everywhere(command, _shared_options())
    return command


def main(arguments: Sequence[str] | None = None) -> int:
    invocation.home, invocation.as_json, invocation.has_printed = None, False, False
    if arguments is None:
        _tune_process()
    words = list(sys.argv[1:] if arguments is None else arguments)
    first = words[0] if words else ""
    try:
        command = build([_MODULE_OF[first]] if first in _MODULE_OF else MODULES)
        complete_for_named_shell(command, words)
        command(words, prog_name="vouch")
    except SystemExit as end:
        if end.code:
            emit_failure("The command was refused or stopped. Standard error says why.", words)
        return int(end.code or 0)
    except VouchError as error:
        return _fail(str(error), error.exit_status, words)
    except OSError as error:
        where = f": {os.fsdecode(error.filename)}" if isinstance(error.filename, str | bytes | Path) else ""
        remedy = "Make room on the disk" if error.errno in _NO_ROOM else "Check the path and its permissions"
        advice = f"{remedy}, and repeat the command." if where or error.errno in _NO_ROOM else "Run `vouch doctor`."
        return _fail(f"{error.strerror or error}{where}. {advice}", 1, words)
    return 0


def _fail(message: str, status: int, words: Sequence[str]) -> int:
    say(f"Error: {message}", "red", stderr=True)
    emit_failure(message, words)
    return status


def _tune_process() -> None:
    """Only for a process that is Vouch's own."""
    # Imports make objects by the hundred thousand and no garbage, and the last collection frees what exit would.
    gc.set_threshold(250_000)
    atexit.register(gc.freeze)
    # A model's thread needs the GIL between inputs, and would wait for it about as long as an input takes.
    sys.setswitchinterval(0.0005)
    # Pydantic would read every installed package's metadata, and idle OpenBLAS threads would spin beside the models.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        emit({"version": version("vouch-kb")}, lambda shown: say(f"vouch {shown['version']}"))
        raise typer.Exit


def _before_any_command(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, expose_value=False, help="Show Vouch's version and exit."
    ),
) -> None: ...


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
            False,
            "--json",
            callback=remember_json,
            is_eager=True,
            expose_value=False,
            help="Print one JSON value; never prompt.",
        ),
    ) -> None: ...

    return list(typer.main.get_command(donor).params)


def _add_everywhere(command: Any, options: list[Any]) -> None:
    command.params += options
    for child in getattr(command, "commands", {}).values():
        _add_everywhere(child, options)


def complete_for_named_shell(command: Any, words: Sequence[str]) -> None:
    """Make `vouch --show-completion zsh` answer for zsh, whichever shell it is typed in."""
    if len(words) < 2 or words[0] not in _FLAGS or words[1].startswith("-"):
        return
    flag, shell = words[:2]
    if shell not in _SHELLS:
        raise UsageError(f"There is no completion for {shell!r}. Name one of {', '.join(_SHELLS)}.")
    option = next(param for param in command.params if flag in param.opts)
    option.callback = lambda context, param, _: _FLAGS[flag](context, param, shell)


if __name__ == "__main__":
    sys.exit(main())
