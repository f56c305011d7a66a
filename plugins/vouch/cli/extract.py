"""`vouch extract`: the text that Vouch would take from files."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from vouch.cli.common import emit, invocation, say


@dataclass(frozen=True)
class Extracted:
    file: Path
    title: str | None = None
    text: str | None = None
    hidden: tuple[str, ...] = ()
    error: str | None = None


def register(app: typer.Typer) -> None:
    app.command()(extract)


def extract(files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="The files to read.")]) -> None:
    """Show the title and text that Vouch reads in files, storing nothing."""
    from vouch.intake.extraction import ExtractError, extract_file
    from vouch.settings import find_home, load_settings

    settings, results = load_settings(find_home(invocation.home)), []
    for path in files:
        try:
            content = extract_file(path, settings)
            results.append(Extracted(path, content.title, content.text, content.hidden))
        except ExtractError as error:
            results.append(Extracted(path, error=str(error)))
    emit(results, _show)
    if any(result.error for result in results):
        raise typer.Exit(1)


def _show(results: list[Extracted]) -> None:
    for result in results:
        if result.error:
            say(f"{result.file}: {result.error}", "red", stderr=True)
        else:
            say(f"{result.file}: {result.title}", "bold")
            say(f"{result.text}\n")
