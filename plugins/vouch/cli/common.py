"""What every command shares: the workspace, `--json`, `--batch`, and printing that keeps fetched text as text."""

import dataclasses
import io
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from vouch.errors import UsageError
from vouch.json_form import to_json

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

    from vouch.records import User
    from vouch.workspace import Workspace

T = TypeVar("T")
Batch = Annotated[Path | None, typer.Option(metavar="FILE", help='JSON Lines of {"text": ...}, answered in order.')]
As = Annotated[str | None, typer.Option("--as", metavar="USER", help="Act as this user.")]
Doc = Annotated[str, typer.Argument(metavar="DOC", help="A document's id or URL.")]
SourceId = Annotated[str, typer.Argument(metavar="ID", help="The source's id.")]
Limit = Annotated[int | None, typer.Option(min=1, help="Show at most this many.")]

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclasses.dataclass
class Invocation:
    """The options that every command takes, which `main` fills in, and whether the JSON value has been printed."""

    home: Path | None = None
    as_json: bool = False
    has_printed: bool = False


invocation = Invocation()


def workspace() -> "Workspace":
    from vouch.workspace import open_workspace

    return open_workspace(invocation.home)


def asker(ws: "Workspace", name: str | None) -> "User | None":
    """Who reads, given `--as`. No identity means no private data."""
    from vouch.access.users import find_user

    return None if name is None else find_user(ws, name)


def operator(ws: "Workspace", name: str | None = None) -> "User":
    """Who operates: the user named by `--as`, else whoever is at the terminal."""
    from vouch.access.users import local_operator

    return asker(ws, name) or local_operator()


def emit(value: T, show: Callable[[T], object]) -> None:
    """Print `value` as JSON if that was asked for, and otherwise through `show`."""
    if invocation.as_json:
        invocation.has_printed = True
        print(to_json(value, indent=2 if sys.stdout.isatty() else None))
    else:
        show(value)


def emit_failure(message: str, words: Sequence[str]) -> None:
    """Standard output holds one JSON value even when the command had no result to print."""
    # From the words, since the failure may have come before the option was read.
    if "--json" in words and not invocation.has_printed:
        print(to_json({"error": message}))


def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    stream = sys.stderr if stderr else sys.stdout
    if isinstance(stream, io.TextIOWrapper) and stream.errors != "backslashreplace":
        # A locale that lacks a character must not cost the whole output.
        stream.reconfigure(errors="backslashreplace")
    wide = None if stream.isatty() else 200
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=wide)


def plain(value: object, style: str = "") -> "Text":
    """Text that cannot drive the terminal, whoever wrote it."""
    from rich.text import Text

    if isinstance(value, datetime):
        value = f"{value.astimezone(UTC):%Y-%m-%d %H:%M}"
    return Text(_CONTROLS.sub("\ufffd", "" if value is None else str(value)), style=style)


def say(value: object = "", style: str = "", stderr: bool = False) -> None:
    console(stderr).print(plain(value, style), soft_wrap=True)


def table(columns: Sequence[str], rows: Iterable[Sequence[object]], empty: str = "Nothing to show.") -> None:
    from rich import box
    from rich.table import Column, Table
    from rich.text import Text

    drawn = Table(*(Column(name, overflow="fold") for name in columns), box=box.SIMPLE_HEAD, pad_edge=False)
    for row in rows:
        drawn.add_row(*(cell if isinstance(cell, Text) else plain(cell) for cell in row))
    console().print(drawn if drawn.row_count else empty)


@contextmanager
def progress() -> Iterator[Callable[[str, int, int | None], None]]:
    """Yields `report(step, done, total)`, which draws a bar for each step when standard error is a terminal."""
    if not sys.stderr.isatty():
        yield lambda step, done, total: None
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TimeElapsedColumn

    columns = "{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console(stderr=True), transient=True) as bars:
        tasks: dict[str, TaskID] = {}

        def report(step: str, done: int, total: int | None) -> None:
            if step not in tasks:
                tasks[step] = bars.add_task(step, total=total)
            bars.update(tasks[step], completed=done, total=total)

        yield report


def texts_given(single: str | None, batch: Path | None, noun: str) -> list[str]:
    """The one text on the command line, or all those of a `--batch` file."""
    if batch is not None and single is None:
        return read_batch(batch)
    if batch is None and single is not None:
        return [single.encode(errors="replace").decode()]
    raise UsageError(f"Give either {noun} or --batch FILE.")


def read_batch(path: Path) -> list[str]:
    from vouch.settings import read_config_text

    try:
        lines = read_config_text(path).split("\n")
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}. Check the path given to --batch.") from None
    return [_batch_text(line, f"{path}, line {number}") for number, line in enumerate(lines, 1) if line.strip()]


def _batch_text(line: str, where: str) -> str:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise UsageError(f'{where} is not JSON ({error}). Each line is one {{"text": ...}}.') from None
    if not isinstance(row, dict) or not isinstance(row.get("text"), str):
        raise UsageError(f'{where} has no "text" string. Each line is one {{"text": ...}}.')
    return str(row["text"].encode(errors="replace").decode())
