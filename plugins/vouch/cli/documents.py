"""`docs list` and `docs show`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from vouch.cli.assessments import STYLES, line, show_bias, show_claim, show_findings
from vouch.cli.common import Doc, Limit, emit, operator, plain, say, table, workspace
from vouch.records import Document, Status

if TYPE_CHECKING:
    from vouch.vetting.inspecting import Detail

SourceFilter = Annotated[str | None, typer.Option("--source", metavar="ID", help="Only this source.")]


def register(app: typer.Typer) -> None:
    docs = typer.Typer(help="Look at documents, served or not.", no_args_is_help=True)
    docs.command("list")(list_documents)
    docs.command("show")(show_document)
    app.add_typer(docs, name="docs")


def list_documents(
    source: SourceFilter = None,
    status: Annotated[Status | None, typer.Option(case_sensitive=False, help="Only this status.")] = None,
    limit: Limit = None,
) -> None:
    """List documents with the status of their latest version."""
    from vouch.vetting import inspecting

    ws = workspace()
    found = inspecting.list_documents(ws, operator(ws), source, status, limit)
    emit(found, lambda _: show_documents(found, "No documents. List sources in sources.yml, then `vouch run`."))


def show_document(doc: Doc, version: Annotated[int | None, typer.Option(help="Else the latest.")] = None) -> None:
    """Show a version's text, findings and provenance."""
    from vouch.vetting.inspecting import flattened, inspect

    ws = workspace()
    detail = inspect(ws, operator(ws), doc, version)
    emit(flattened(detail), lambda _: _show(detail))


def show_documents(documents: Sequence[Document], empty: str) -> None:
    rows = [
        (d.id, d.source, plain(d.status, STYLES.get(d.status, "")), d.reason or d.last_error, d.title or d.url)
        for d in documents
    ]
    table(["id", "source", "status", "why", "title"], rows, empty)


def show_outcome(document: Document) -> None:
    served = f"version {document.served_version} is served" if document.served_version else "nothing is served"
    why = f" ({document.reason})" if document.reason else ""
    line(document.status, f"{document.title or document.url}{why}; {served}.")


def _show(detail: "Detail") -> None:
    show_outcome(detail.document)
    line("address", detail.document.url)
    if detail.tags:
        line("tags", ", ".join(detail.tags))
    if detail.document.last_error:
        line("last error", detail.document.last_error)
    if (origin := detail.provenance) and detail.version:
        edited = f", edited by {origin.edited_by}" if origin.edited_by else ""
        line("version", f"{detail.version.number} of {detail.document.version}, {detail.version.status}{edited}")
        line("source", f"{origin.source} ({origin.tier}), fetched {plain(origin.fetched_at)} UTC")
        line("stages", ", ".join(f"{stage.stage} {stage.outcome}" for stage in origin.stages) or "none yet")
        if approval := origin.approval:
            line("approval", f"{approval.who}, {plain(approval.at)} UTC. {approval.reason or ''}")
    if detail.content:
        show_bias(detail.assessment.bias)
        show_findings(detail.assessment.findings, detail.content.text)
        for claim in detail.assessment.claims:
            if claim.evidence:
                show_claim(claim)
        say(f"\n{detail.content.text}")
