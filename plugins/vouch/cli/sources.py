"""`vouch sources`: look at the catalogue and change it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

import typer

from vouch.cli import sources_add, withdrawal
from vouch.cli.common import As, Limit, SourceId, emit, operator, say, table, workspace
from vouch.cli.sources_add import (
    Allow,
    AuthHeader,
    AuthKind,
    AuthUser,
    Category,
    Edition,
    Exclude,
    Frequency,
    Include,
    Name,
    Pillar,
    Product,
    Readers,
    Ref,
    Render,
    Secret,
    Why,
    listed,
    login,
)
from vouch.errors import UsageError

if TYPE_CHECKING:
    from vouch.sources.changes import History, Listing


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="The sources in sources.yml.", no_args_is_help=True)
    group.command("list")(list_sources)
    group.command("show")(show_source)
    group.command("add")(sources_add.add)
    group.command("import")(sources_add.import_file)
    group.command("enable")(enable)
    group.command("disable")(disable)
    group.command("set")(set_fields)
    group.command("remove")(remove)
    group.command("confirm-loss")(confirm_loss)
    group.command("quarantine")(withdrawal.quarantine)
    group.command("end-quarantine")(withdrawal.end_quarantine)
    group.command("release")(withdrawal.release)
    app.add_typer(group, name="sources")


def list_sources(limit: Limit = None, user: As = None) -> None:
    """List the sources, with their probation, backlog and last error."""
    from vouch.sources import changes as source_changes

    ws = workspace()
    listings = source_changes.list_sources(ws, operator(ws, user))[:limit]

    def show(_: object) -> None:
        rows = [_cells(listing) for listing in listings]
        columns = [name for name in (rows[0] if rows else ()) if any(row[name] for row in rows)]
        cells = ([row[name] for name in columns] for row in rows)
        table(columns, cells, empty="There are no sources yet. Add one with `vouch sources add URL`.")

    emit([_as_json(listing) for listing in listings], show)


def show_source(
    source_id: SourceId,
    limit: Annotated[int | None, typer.Option(min=1, help="Show only this many of the latest fetches.")] = None,
    user: As = None,
) -> None:
    """Show a source with its checklist, its changes and its fetches."""
    from vouch.sources import changes as source_changes

    ws = workspace()
    history = source_changes.source_history(ws, operator(ws, user), source_id, limit)
    events = [
        {
            "at": each.at,
            "who": each.who,
            "action": each.action,
            "summary": source_changes.describe(each),
            "reason": each.reason,
        }
        for each in history.events
    ]
    past = {"checklist": history.checklist, "history": events, "fetches": history.fetches}
    emit(_as_json(history.listing) | past, lambda _: _show_history(history))


def enable(source_id: SourceId, reason: Why = None, user: As = None) -> None:
    """Start fetching a source."""
    _change(source_id, {"enabled": True}, reason, user)


def disable(source_id: SourceId, reason: Why = None, user: As = None) -> None:
    """Stop fetching a source. What was admitted stays in service."""
    _change(source_id, {"enabled": False}, reason, user)


def set_fields(
    source_id: SourceId,
    tier: Annotated[str | None, typer.Option(help="verified, standard, untrusted or blocked.")] = None,
    frequency: Frequency = None,
    name: Name = None,
    pillar: Pillar = None,
    category: Category = None,
    product: Product = None,
    version: Edition = None,
    url: Annotated[str | None, typer.Option(help="Its new address, as sources.yml would hold it.")] = None,
    kind: Annotated[str | None, typer.Option(help="As in sources.yml.")] = None,
    max_documents: Annotated[int | None, typer.Option(min=1, help="New documents a run.")] = None,
    allow: Allow = None,
    readers: Readers = None,
    include: Include = None,
    exclude: Exclude = None,
    ref: Ref = None,
    render: Render = None,
    auth: AuthKind = None,
    secret: Secret = None,
    auth_user: AuthUser = None,
    auth_header: AuthHeader = None,
    authors: Annotated[list[str] | None, typer.Option("--author", help="Who gets the tier; repeatable.")] = None,
    ignore: Annotated[list[str] | None, typer.Option(help="A CSS selector to drop; repeatable.")] = None,
    languages: Annotated[list[str] | None, typer.Option("--language", help="An expected language; repeatable.")] = None,
    end_probation: Annotated[bool, typer.Option("--end-probation", help="End its probation.")] = False,
    reason: Why = None,
    user: As = None,
) -> None:
    """Change a source's fields. An empty value puts one back to its default; `--reader everyone` opens a source."""
    given = {"tier": tier, "frequency": frequency, "name": name, "pillar": pillar, "category": category}
    given |= {"product": product, "version": version}
    given |= {"url": url, "kind": kind, "probation_until": "" if end_probation else None}
    lists = listed(allow=allow, readers=readers, authors=authors, ignore=ignore, languages=languages)
    lists |= listed(include=include, exclude=exclude)
    fields: dict[str, Any] = {**given, **lists, "max_documents": max_documents}
    fields |= {"ref": ref, "render": render, "auth": login(auth, secret, auth_user, auth_header)}
    changes = {name: value or None for name, value in fields.items() if value is not None}
    if not changes:
        raise UsageError("Say what to change, such as `--tier standard` or `--frequency weekly`.")
    _change(source_id, changes, reason, user)


def remove(source_id: SourceId, reason: Why = None, user: As = None) -> None:
    """Take a source out of sources.yml. What was admitted stays in service."""
    from vouch.sources import changes as source_changes

    ws = workspace()
    source = source_changes.remove_source(ws, operator(ws, user), source_id, reason)
    note = f"Removed {source.id}. Its documents stay; `vouch docs list --source {source.id}` lists them."
    emit(source.as_entry() | {"enabled": False}, lambda _: say(note))


def confirm_loss(source_id: SourceId, user: As = None) -> None:
    """Confirm that a folder has really lost all its files, so that its documents leave service."""
    from vouch.pipeline.retry import retry_source

    ws = workspace()
    fetch_state = retry_source(ws, operator(ws, user), source_id, confirm_loss=True)
    when = "leave service in the next run" if fetch_state.retry_asked else "have left service"
    result = {"id": source_id, "last_error": fetch_state.last_error}
    emit(result, lambda _: say(f"The lost documents of {source_id} {when}. They return if their files do."))


def _change(source_id: str, changes: Mapping[str, Any], reason: str | None, user: str | None) -> None:
    from vouch.sources import changes as source_changes

    ws = workspace()
    before, after = source_changes.change_source(ws, operator(ws, user), source_id, changes, reason)
    old, new = before.as_entry(), after.as_entry()
    told = "; ".join(
        source_changes.describe_change(name, old[name], new[name]) for name in new if old[name] != new[name]
    )
    next_step = f" `vouch run --source {after.id}` fetches it now." if after.enabled and not before.enabled else ""
    emit(new, lambda _: say(f"{after.id}: {told or 'it is so already'}.{next_step}"))


def _as_json(listing: "Listing") -> dict[str, Any]:
    fetch_state = listing.fetch_state
    return listing.source.as_entry() | {
        "status": listing.status,
        "probation_days_left": listing.probation_days_left,
        "last_fetched_at": fetch_state.last_fetched_at,
        "last_succeeded_at": fetch_state.last_succeeded_at,
        "last_error": fetch_state.last_error,
        "next_fetch_on": listing.next_fetch_on,
        "backlog": fetch_state.backlog,
    }


def _show_history(history: "History") -> None:
    from vouch.sources.changes import describe

    source, facts = history.listing.source, _cells(history.listing)
    facts |= {name.replace("_", " ").capitalize(): value for name, value in source.as_entry().items()}
    facts["Meets"] = [name for name, is_met in history.checklist.items() if is_met]
    facts["Lacks"] = [name for name, is_met in history.checklist.items() if not is_met]
    rows = [
        (name, ", ".join(value) if isinstance(value, list) else value)
        for name, value in facts.items()
        if value and name not in ("Source", "Id", "Enabled")
    ]
    table(("Source", source.id), rows)
    table(("When", "Who", "Change", "Why"), ((e.at, e.who, describe(e), e.reason) for e in history.events))
    fetches = (
        (each.fetched_at, each.outcome, each.new, each.changed, each.unchanged, each.failed, each.gone, each.cause)
        for each in history.fetches
    )
    columns = ("Fetched", "Outcome", "New", "Changed", "Unchanged", "Failed", "Gone", "Cause")
    table(columns, fetches, empty="It has not been fetched yet.")


def _cells(listing: "Listing") -> dict[str, object]:
    source, fetch_state = listing.source, listing.fetch_state
    return {
        "Source": source.id,
        "Kind": source.kind,
        "Tier": source.tier,
        "Status": listing.status,
        "Probation": listing.probation,
        "Last fetch": fetch_state.last_fetched_at,
        "Next fetch": listing.next_fetch_on,
        "Backlog": fetch_state.backlog or None,
        "Last error": fetch_state.last_error,
    }
