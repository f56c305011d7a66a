"""`vouch docs`: list, show, label, explain and recommend documents."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vouch.cli.assessments import STYLES, line, show_bias, show_claim, show_findings
from vouch.cli.common import As, Doc, Limit, emit, operator, plain, say, table, workspace
from vouch.records import Document, Status

if TYPE_CHECKING:
    from vouch.documents.dossier import Dossier
    from vouch.documents.operator_edits import Labels
    from vouch.health.why_not_served import Explanation

SourceFilter = Annotated[str | None, typer.Option("--source", metavar="ID", help="Only this source.")]


def register(app: typer.Typer) -> None:
    docs = typer.Typer(help="Look at documents, served or not.", no_args_is_help=True)
    docs.command("list")(list_documents)
    docs.command("show")(show_document)
    docs.command("label")(label_document)
    docs.command("why")(explain_address)
    docs.command("recommend")(recommend_documents)
    app.add_typer(docs, name="docs")


def list_documents(
    source: SourceFilter = None,
    status: Annotated[Status | None, typer.Option(case_sensitive=False, help="Only this status.")] = None,
    limit: Limit = None,
) -> None:
    """List documents with the status of their latest version."""
    from vouch.vetting import inspection

    ws = workspace()
    found = inspection.list_documents(ws, operator(ws), source, status, limit)
    emit(found, lambda _: show_documents(found, "No documents. List sources in sources.yml, then `vouch run`."))


def show_document(doc: Doc, version: Annotated[int | None, typer.Option(help="Else the latest.")] = None) -> None:
    """Show a version's text, findings and provenance."""
    from vouch.documents.dossier import dossier_of

    ws = workspace()
    emit(dossier_of(ws, operator(ws), doc, version), _show)


def label_document(
    doc: Doc,
    title: Annotated[str | None, typer.Option(help="For search and the wiki. An empty one restores its own.")] = None,
    note: Annotated[str | None, typer.Option(help="For operators only. An empty one clears it.")] = None,
    tag: Annotated[list[str] | None, typer.Option(help="Add this tag.")] = None,
    untag: Annotated[list[str] | None, typer.Option(metavar="TAG", help="Remove this tag, for good.")] = None,
) -> None:
    """Change a document's title, note or tags."""
    from vouch.documents.operator_edits import label

    ws = workspace()
    emit(label(ws, operator(ws), doc, title, note, tag or (), untag or ()), _show_labels)


def explain_address(
    url: Annotated[str, typer.Argument(metavar="URL", help="Any address, path or document id.")],
) -> None:
    """Say why an address is not served, and what to do next."""
    from vouch.health.why_not_served import explain

    ws = workspace()
    # Only here does a relative path have a start. Its folder counts too, since the file may have left it.
    is_path = any(map(os.path.lexists, (url, url.rpartition("/")[0])))
    emit(explain(ws, operator(ws), str(Path(url).absolute()) if is_path else url), _show_explanations)


def recommend_documents(
    limit: Annotated[int, typer.Option(min=1, help="How many to show; 10 by default.")] = 10, as_user: As = None
) -> None:
    """Suggest documents from a user's own reading history."""
    from vouch.documents.recommendations import recommend

    ws = workspace()
    found = recommend(ws, operator(ws, as_user), limit)
    rows = [(each.document, each.title or each.url, each.why) for each in found]
    empty = "Nothing to suggest yet. Suggestions follow what a user opens, or is quoted in answers."
    emit(found, lambda _: table(["id", "title", "why"], rows, empty))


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


def _show_labels(labels: "Labels") -> None:
    line("title", labels.title or "its own")
    line("tags", ", ".join(labels.tags) or "none")
    line("note", labels.note or "none")


def _show_explanations(explanations: Sequence["Explanation"]) -> None:
    for each in explanations:
        line(each.cause.replace("_", " "), f"{each.why} (source {each.source})" if each.source else each.why)
        if each.next_step:
            line("next", each.next_step)


def _show(dossier: "Dossier") -> None:
    show_outcome(dossier)
    line("address", dossier.url)
    if dossier.tags:
        line("tags", ", ".join(dossier.tags))
    if dossier.summary:
        line("summary", " ".join(sentence.text for sentence in dossier.summary))
    if dossier.note:
        line("note", dossier.note)
    if dossier.last_error:
        line("last error", dossier.last_error)
    if origin := dossier.provenance:
        edited = f", edited by {origin.edited_by}" if origin.edited_by else ""
        line("version", f"{dossier.version} of {dossier.latest_version}{edited}")
        line("source", f"{origin.source} ({origin.tier}), fetched {plain(origin.fetched_at)} UTC")
        line("last decision", dossier.last_decision or "none yet")
        line("stages", ", ".join(f"{stage.stage} {stage.outcome}" for stage in origin.stages) or "none yet")
        if approval := origin.approval:
            line("approval", f"{approval.who}, {plain(approval.at)} UTC. {approval.reason or ''}")
    if dossier.text is not None:
        show_bias(dossier.bias)
        show_findings(dossier.findings, dossier.text)
        for claim in dossier.claims:
            if claim.evidence:
                show_claim(claim)
        say(f"\n{dossier.text}")
