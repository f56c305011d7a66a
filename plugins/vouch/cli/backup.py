"""`vouch backup`, `restore` and `export`."""

from pathlib import Path
from typing import Annotated

import typer

from vouch.cli.common import asker, emit, invocation, operator, say, workspace
from vouch.text.plurals import counted

File = Annotated[str, typer.Argument(metavar="FILE", help="A path or an fsspec URL.")]


def register(app: typer.Typer) -> None:
    app.command()(backup)
    app.command()(restore)
    app.command()(export)


def backup(file: File) -> None:
    """Write the whole workspace, without its secrets, to one checksummed file. It is safe during a run."""
    from rich.filesize import decimal

    from vouch.backup import back_up

    ws = workspace()
    made = back_up(ws, operator(ws), file)
    lines = [f"Backed up to {made.place} ({decimal(made.size_bytes)}). It holds private memory, so guard it."]
    if made.settings_left_out:
        lines.append(f"Settings left out: {', '.join(made.settings_left_out)}.")
    emit(made, lambda _: say("\n".join(lines)))
    if made.raw_missing:
        lost = counted(made.raw_missing, "raw file")
        say(f"The workspace has lost {lost}, so the backup lacks them too. See `vouch doctor`.", "red", stderr=True)
        raise typer.Exit(1)


def restore(file: File) -> None:
    """Make a working workspace from a backup, in a new or empty home."""
    from vouch import backup

    done = backup.restore(file, invocation.home)
    documents = counted(done.document_count, "document")
    words = f"Restored {documents} to {done.home}, as of {done.made_at:%Y-%m-%d %H:%M} UTC."
    if done.ledgers:
        applied = ", ".join(f"{kind.replace('_', ' ')}: {count:,}" for kind, count in done.applied.items())
        ledgers = " and ".join(f"{each.place} of {each.written_at:%Y-%m-%d %H:%M} UTC" for each in done.ledgers)
        since = f"Applied the ledger {ledgers} ({applied or 'nothing to change'})."
    else:
        since = (
            "No ledger of this backup was found. Put its vouch-ledger-*.json beside it and restore again, or repeat "
            "each withdrawal, purge and revocation made since."
        )
    emit(done, lambda _: say("\n".join([words, since, *done.notes])))


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    as_user: Annotated[
        str | None, typer.Option("--as", metavar="USER", help="Include this user's restricted sources and memory.")
    ] = None,
) -> None:
    """Write everything that is served as Markdown and JSON Lines, with provenance."""
    from vouch.backup import export as markdown_export

    ws = workspace()
    made = markdown_export.export(ws, operator(ws), folder, asker(ws, as_user))
    memories = "1 memory" if made.memory_count == 1 else f"{made.memory_count:,} memories"
    parts = f"{counted(made.document_count, 'document')}, {counted(made.article_count, 'article')} and {memories}"
    emit(made, lambda _: say(f"Exported {parts} to {made.folder}."))
