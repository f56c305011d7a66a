"""`vouch add`: files, pages, papers and notes."""

from typing import Annotated

import typer

from vouch.cli.common import emit, operator, progress, workspace
from vouch.cli.documents import show_documents
from vouch.errors import UsageError
from vouch.records import NoteKind, Tier


def register(app: typer.Typer) -> None:
    app.command()(add)


def add(
    references: Annotated[list[str] | None, typer.Argument(metavar="PATH|URL|ARXIV_ID...")] = None,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="A typed note, in place of files.")] = None,
    kind: Annotated[NoteKind | None, typer.Option(case_sensitive=False, help="The kind of the note.")] = None,
    tag: Annotated[list[str] | None, typer.Option(help="A tag; may be repeated.")] = None,
    tier: Annotated[Tier | None, typer.Option(case_sensitive=False, help="For files and notes; else standard.")] = None,
) -> None:
    """Vet and index files, pages, arXiv papers or a note now. Pages and papers must be in the catalogue's scope."""
    from vouch.pipeline import add as add_steps

    if bool(references) == (note is not None):
        raise UsageError("Give either files, addresses or arXiv ids, or --note TEXT.")
    if kind is not None and note is None:
        raise UsageError("--kind is the kind of a note. Add --note TEXT, or leave --kind out.")
    ws = workspace()
    with progress() as on_progress:
        if note is not None:
            added = [add_steps.add_note(ws, operator(ws), note, kind or NoteKind.NOTE, tier, tag or ())]
        else:
            added = add_steps.add(ws, operator(ws), references or (), tier, tag or (), on_progress)
    emit(added, lambda _: show_documents(added, "There was nothing to add at that address."))
    if not added or any(document.last_error for document in added):
        raise typer.Exit(1)
