"""`vouch tags list` and `merge`."""

from typing import Annotated

import typer

from vouch.cli.common import As, Limit, emit, operator, say, table, workspace
from vouch.text.plurals import counted


def register(app: typer.Typer) -> None:
    tags = typer.Typer(help="List and merge tags. `vouch docs label` changes one document's.", no_args_is_help=True)
    tags.command("list")(list_tags)
    tags.command("merge")(merge_tags)
    app.add_typer(tags, name="tags")


def list_tags(limit: Limit = None, as_user: As = None) -> None:
    """List tags, the commonest first."""
    from vouch.documents import operator_edits

    ws = workspace()
    found = operator_edits.list_tags(ws, operator(ws, as_user), limit)
    rows = [(each.tag, each.document_count) for each in found]
    emit(found, lambda _: table(["tag", "documents"], rows, "No tags yet. `vouch run` tags what is served."))


def merge_tags(
    tags: Annotated[list[str], typer.Argument(metavar="TAG...", help="The tags that are to go.")],
    into: Annotated[str, typer.Option(metavar="TAG", help="The tag that they become, which may be new.")],
) -> None:
    """Rename tags on every document, now and in future."""
    from vouch.documents import operator_edits

    ws = workspace()
    merged = operator_edits.merge_tags(ws, operator(ws), tags, into)
    emit(merged, lambda _: say(f"Merged. “{merged.tag}” is on {counted(merged.document_count, 'document')}."))
