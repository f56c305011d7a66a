"""`review` and its commands."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vouch.cli.common import As, Doc, Limit, emit, invocation, operator, table, workspace
from vouch.cli.documents import SourceFilter, show_documents, show_outcome
from vouch.errors import UsageError
from vouch.records import Document, Reason, User

if TYPE_CHECKING:
    from vouch.vetting.queue import Waiting
    from vouch.workspace import Workspace

Docs = Annotated[list[str] | None, typer.Argument(metavar="DOC...", help="Ids or URLs.")]
Exact = Annotated[int | None, typer.Option("--version", help="Refuse unless this is still the latest version.")]
HeldFor = Annotated[Reason | None, typer.Option(case_sensitive=False, help="Only items held for this reason.")]
All = Annotated[bool, typer.Option("--all", help="Every held item, narrowed by --source and --held-for.")]
Remark = Annotated[str | None, typer.Option("--reason", help="Why; kept with the decision.")]
_EMPTY = "Nothing waits for review."


def register(app: typer.Typer) -> None:
    review = typer.Typer()
    review.callback(invoke_without_command=True)(interactive)
    review.command("list")(list_held)
    for command in (approve, reject, edit, undo):
        review.command()(command)
    app.add_typer(review, name="review")


def interactive(context: typer.Context, source: SourceFilter = None, held_for: HeldFor = None, user: As = None) -> None:
    """Go through the held documents one by one, or decide them with a command."""
    if context.invoked_subcommand:
        if source or held_for or user:
            raise UsageError(f"Put --source, --held-for and --as after `{context.invoked_subcommand}`.")
        return
    if invocation.as_json or not sys.stdin.isatty():
        list_held(source, held_for, None, user)
        return
    from vouch.cli.review_session import go_through

    ws = workspace()
    go_through(ws, operator(ws, user), source, held_for)


def list_held(source: SourceFilter = None, held_for: HeldFor = None, limit: Limit = None, user: As = None) -> None:
    """List the held documents by source and reason, each with a recommendation."""
    from vouch.vetting.queue import queue, with_recommendations

    ws = workspace()
    emit(with_recommendations(ws, queue(ws, operator(ws, user), source, held_for)[:limit]), _show_waiting)


def approve(
    docs: Docs = None,
    reason: Remark = None,
    version: Exact = None,
    evidence_outdated: Annotated[
        bool, typer.Option("--evidence-outdated", help="Also take the contradicting passages out of use.")
    ] = False,
    every: All = False,
    source: SourceFilter = None,
    held_for: HeldFor = None,
    user: As = None,
) -> None:
    """Admit held or rejected documents. They keep their tier."""
    from vouch.pipeline import reviewing

    ws = workspace()
    who = operator(ws, user)
    _decide_each(
        _chosen(ws, who, docs, version, every, source, held_for),
        lambda doc, at: reviewing.approve(ws, who, doc, version=at, remark=reason, evidence_outdated=evidence_outdated),
        single=len(docs or ()) == 1,
    )


def reject(
    reason: Annotated[str, typer.Option(help="Why; kept with the decision.")],
    docs: Docs = None,
    version: Exact = None,
    every: All = False,
    source: SourceFilter = None,
    held_for: HeldFor = None,
    user: As = None,
) -> None:
    """Keep documents' latest versions out. An earlier admitted version stays in service."""
    from vouch.vetting import review

    ws = workspace()
    who = operator(ws, user)
    _decide_each(
        _chosen(ws, who, docs, version, every, source, held_for),
        lambda doc, at: review.reject(ws, who, doc, reason, version=at),
        single=len(docs or ()) == 1,
    )


def edit(
    doc: Doc,
    file: Annotated[Path, typer.Option(help="The corrected text.")],
    reason: Remark = None,
    version: Exact = None,
    user: As = None,
) -> None:
    """Approve your own text as a new version. It is scanned first, and the original is kept."""
    from vouch.cli.review_session import read_edit
    from vouch.pipeline import reviewing

    ws = workspace()
    emit(reviewing.edit(ws, operator(ws, user), doc, read_edit(ws, file), version=version, remark=reason), show_outcome)


def undo(doc: Doc, user: As = None) -> None:
    """Take back an operator's last decision on a document."""
    from vouch.vetting import review

    ws = workspace()
    emit(review.undo(ws, operator(ws, user), doc), show_outcome)


def _show_waiting(held: "list[Waiting]") -> None:
    rows = [(each.id, each.source, each.reason, each.title or each.url, each.recommendation.advice) for each in held]
    table(["id", "source", "why", "title", "recommendation"], rows, _EMPTY)


def _chosen(
    ws: "Workspace",
    who: User,
    docs: list[str] | None,
    version: int | None,
    every: bool,
    source: str | None,
    held_for: Reason | None,
) -> list[tuple[str, int | None]]:
    """Each document with the version meant. All are looked up first, so that a typing slip decides none."""
    from vouch.vetting.inspecting import find_document
    from vouch.vetting.queue import queue

    if bool(docs) == every or (docs and (source or held_for)):
        raise UsageError("Name documents, or give --all, narrowed by --source and --held-for if you like.")
    if version is not None and len(docs or ()) != 1:
        raise UsageError("--version goes with exactly one document. Name one, or leave --version out.")
    found = [find_document(ws, who, doc) for doc in docs] if docs else queue(ws, who, source, held_for)
    return [(document.id, document.version if version is None else version) for document in found]


def _decide_each(
    chosen: list[tuple[str, int | None]], act: Callable[[str, int | None], Document], single: bool
) -> None:
    decided = [act(document_id, version) for document_id, version in chosen]
    if single:
        emit(decided[0], show_outcome)
    else:
        emit(decided, lambda _: show_documents(decided, _EMPTY))
