"""`vouch graph`: entities and their relations."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from vouch.cli.common import As, Doc, Limit, asker, emit, say, table, workspace
from vouch.text.blocks import unwrap
from vouch.text.plurals import counted

if TYPE_CHECKING:
    from vouch.wiki.graph import Entity, Neighbourhood, RelatedDocument

Most = Annotated[int, typer.Option("--limit", min=1, max=100_000, help="How many to show; 8 by default.")]


def register(app: typer.Typer) -> None:
    graph = typer.Typer(help="The people and things that documents name, and how they relate.", no_args_is_help=True)
    graph.command("list")(list_entities)
    graph.command("show")(show_entity)
    graph.command("related")(list_related)
    app.add_typer(graph, name="graph")


def list_entities(
    name: Annotated[str, typer.Argument(metavar="[NAME]", help="Only names that contain this.")] = "",
    limit: Limit = None,
) -> None:
    """List entities, those in most documents first."""
    from vouch.wiki import graph

    emit(graph.list_entities(workspace(), name, limit), _show_entities)


def show_entity(entity_id: Annotated[str, typer.Argument(metavar="ID", help="An id from `graph list`.")]) -> None:
    """Show an entity's relations, each with the sentence that states it."""
    from vouch.wiki import graph

    emit(graph.neighbourhood(workspace(), entity_id), _show_neighbourhood)


def list_related(doc: Doc, limit: Most = 8, as_user: As = None) -> None:
    """List the documents nearest to one, by meaning and by the entities that they share."""
    from vouch.wiki import graph

    ws = workspace()
    emit(graph.related_documents(ws, asker(ws, as_user), doc, limit), _show_related)


def _show_entities(found: Sequence["Entity"]) -> None:
    rows = [(each.id, each.name, each.kind, each.document_count, "yes" if each.has_card else "") for each in found]
    table(
        ["id", "name", "kind", "documents", "card"],
        rows,
        "No entities match. `vouch run` finds them in what is served.",
    )


def _show_neighbourhood(around: "Neighbourhood") -> None:
    entity, names = around.entity, {each.id: each.name for each in around.entities}
    say(entity.name, "bold")
    also = f" Also called {', '.join(around.aliases)}." if around.aliases else ""
    say(f"{entity.kind.capitalize()}, named in {counted(entity.document_count, 'document')}.{also}")
    if entity.has_card:
        say(f"Read its card with `vouch wiki show {entity.id}`.")
    for relation in around.relations:
        say()
        say(f"{names[relation.subject]} {relation.kind} {names[relation.object]}", "bold")
        say(f"  {unwrap(relation.citations[0].quote)}")
        say(f"  {relation.citations[0].url}", "dim")
    say()
    say("Named most in", "bold")
    for mention in around.mentions[:5]:
        say(f"  {mention.title} {mention.url}")


def _show_related(found: Sequence["RelatedDocument"]) -> None:
    rows = [
        (each.document, f"{each.score:.2f}", each.title or each.url, ", ".join(each.shared_entities)) for each in found
    ]
    table(["id", "score", "title", "both name"], rows, "No other document is close to this one.")
