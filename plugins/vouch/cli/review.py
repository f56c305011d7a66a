"""`vouch review`: list, approve, reject, edit and undo."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vouch.cli.common import As, Doc, Limit, emit, invocation, operator, table, workspace
from vouch.cli.documents import SourceFilter, show_documents, show_outcome
from vouch.errors import ConflictError, UsageError
from vouch.records import Document, Reason, User

if TYPE_CHECKING:
    from vouch.vetting.queue import Waiting
    from vouch.workspace import Workspace

Docs = Annotated[list[str] | None, typer.Argument(metavar="DOC...", help="Ids or URLs.")]
Exact = Annotated[int | None, typer.Option("--version", help="Refuse unless this is still the latest version.")]
Last = Annotated[
    str | None,
    typer.Option(metavar="ID", help="Refuse unless this is still its last decision. Needed to overrule a colleague."),
]
HeldFor = Annotated[Reason | None, typer.Option(case_sensitive=False, help="Only items held for this reason.")]
All = Annotated[bool, typer.Option("--all", help="Every held item, narrowed by --source and --held-for.")]
Remark = Annotated[str | None, typer.Option("--reason", help="Why; kept with the decision.")]
Chosen = tuple[str, int | None, str | None]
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
    last_decision: Last = None,
    evidence_outdated: Annotated[
        bool, typer.Option("--evidence-outdated", help="Also retire every statement of what contradicts it.")
    ] = False,
    every: All = False,
    source: SourceFilter = None,
    held_for: HeldFor = None,
    user: As = None,
) -> None:
    """Admit held or rejected documents. They keep their tier."""
    from vouch.pipeline import review as review_steps

    ws = workspace()
    who = operator(ws, user)
    _decide_each(
        _chosen(ws, who, docs, version, last_decision, every, source, held_for),
        lambda doc, at, last: review_steps.approve(
            ws, who, doc, version=at, last_decision=last, remark=reason, evidence_outdated=evidence_outdated
        ),
        single=len(docs or ()) == 1,
    )


def reject(
    reason: Annotated[str, typer.Option(help="Why; kept with the decision.")],
    docs: Docs = None,
    version: Exact = None,
    last_decision: Last = None,
    every: All = False,
    source: SourceFilter = None,
    held_for: HeldFor = None,
    user: As = None,
) -> None:
    """Keep documents' latest versions out. An earlier admitted version stays in service."""
    from vouch.pipeline import review as review_steps

    ws = workspace()
    who = operator(ws, user)
    _decide_each(
        _chosen(ws, who, docs, version, last_decision, every, source, held_for),
        lambda doc, at, last: review_steps.reject(ws, who, doc, reason, version=at, last_decision=last),
        single=len(docs or ()) == 1,
    )


def edit(
    doc: Doc,
    file: Annotated[Path, typer.Option(help="The corrected text.")],
    reason: Remark = None,
    version: Exact = None,
    last_decision: Last = None,
    user: As = None,
) -> None:
    """Approve your own text as a new version. It is scanned first, and the original is kept."""
    from vouch.cli.review_session import read_edit
    from vouch.pipeline import review as review_steps

    ws = workspace()
    who, text = operator(ws, user), read_edit(ws, file)
    emit(
        review_steps.edit(ws, who, doc, text, version=version, last_decision=last_decision, remark=reason), show_outcome
    )


def undo(doc: Doc, last_decision: Last = None, user: As = None) -> None:
    """Take back an operator's last decision on a document."""
    from vouch.pipeline import review as review_steps

    ws = workspace()
    emit(review_steps.undo(ws, operator(ws, user), doc, last_decision=last_decision), show_outcome)


def _show_waiting(held: "list[Waiting]") -> None:
    rows = [(each.id, each.source, each.reason, each.title or each.url, each.recommendation.advice) for each in held]
    table(["id", "source", "why", "title", "recommendation"], rows, _EMPTY)


def _chosen(
    ws: "Workspace",
    who: User,
    docs: list[str] | None,
    version: int | None,
    last_decision: str | None,
    every: bool,
    source: str | None,
    held_for: Reason | None,
) -> list[Chosen]:
    """Each document with the state meant. All are looked up first, so that a typing slip decides none."""
    from vouch.vetting.inspection import find_document
    from vouch.vetting.queue import queue

    if bool(docs) == every or (docs and (source or held_for)):
        raise UsageError("Name documents, or give --all, narrowed by --source and --held-for if you like.")
    for option, value in (("--version", version), ("--last-decision", last_decision)):
        if value is not None and len(docs or ()) != 1:
            raise UsageError(f"{option} goes with exactly one document. Name one, or leave {option} out.")
    if not docs:
        return [(each.id, each.version, each.last_decision) for each in queue(ws, who, source, held_for)]
    found = [find_document(ws, who, doc) for doc in docs]
    return [(each.id, each.version if version is None else version, last_decision) for each in found]


def _decide_each(chosen: list[Chosen], act: Callable[[str, int | None, str | None], Document], single: bool) -> None:
    """One of several that is refused does not stop the others."""
    from vouch.cli.review_session import show_outdated

    def show(_: object) -> None:
        if single:
            show_outcome(decided[0])
        else:
            show_documents(decided, _EMPTY)
        for document in decided:
            show_outdated(document)

    decided, refusals = list[Document](), []
    for each in chosen:
        try:
            decided.append(act(*each))
        except ConflictError as refusal:
            refusals.append(str(refusal))
    if decided or not refusals:
        emit(decided[0] if single else decided, show)
    if refusals:
        raise ConflictError("\n".join(refusals))
