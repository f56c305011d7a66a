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
    scanned_pages: str | None = None
    error: str | None = None


def register(app: typer.Typer) -> None:
    app.command()(extract)


def extract(files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="The files to read.")]) -> None:
    """Show the title and text that Vouch reads in files, storing nothing."""
    from concurrent.futures import ThreadPoolExecutor

    from vouch.intake.attempts import ExtractError
    from vouch.intake.extraction import WORKERS, extract_parts, joined, problems_of, read_file
    from vouch.records import OCR_PAGES
    from vouch.settings import find_home, load_settings

    settings = load_settings(find_home(invocation.home))

    def read(path: Path) -> Extracted:
        try:
            parts = extract_parts(read_file(path, settings), name=path.name)
        except ExtractError as error:
            return Extracted(path, error=str(error))
        content = joined(parts)
        scanned = content.metadata.get(OCR_PAGES) if content.page_starts else None
        return Extracted(path, content.title, content.text, content.hidden, scanned, problems_of(parts))

    with ThreadPoolExecutor(WORKERS.size) as threads:
        results = list(threads.map(read, files))
    emit(results, _show)
    if any(result.error for result in results):
        raise typer.Exit(1)


def _show(results: list[Extracted]) -> None:
    for result in results:
        if result.text is not None:
            say(f"{result.file}: {result.title}", "bold")
            say(f"{result.text}\n")
        if result.error:
            say(f"{result.file}: {result.error}", "red", stderr=True)
        if result.scanned_pages:
            say(f"{result.file}: pages that were read by OCR: {result.scanned_pages}.", stderr=True)
