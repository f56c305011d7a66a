"""`vouch withdraw`, `reinstate`, `receipts`, and the quarantine of a source."""

from typing import TYPE_CHECKING, Annotated

import typer

from vouch.cli.common import As, Doc, Limit, SourceId, emit, operator, plain, say, workspace

if TYPE_CHECKING:
    from vouch.records import User
    from vouch.withdrawal import Done, Receipt
    from vouch.workspace import Workspace

DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what it would touch, and change nothing.")]
Why = Annotated[str | None, typer.Option(help="Why, for the receipt.")]


def register(app: typer.Typer) -> None:
    app.command()(withdraw)
    app.command()(reinstate)
    app.command()(receipts)


def withdraw(
    doc: Doc,
    reason: Annotated[str, typer.Option(help="Why, for the receipt.")],
    purge: Annotated[bool, typer.Option("--purge", help="Also erase it from every file. This is final.")] = False,
    dry_run: DryRun = False,
    user: As = None,
) -> None:
    """Take a document out of service, and keep it out."""
    from vouch import withdrawal

    ws = workspace()
    who = operator(ws, user)
    if dry_run:
        done = withdrawal.preview(ws, who, doc, purge=purge)
    else:
        done = withdrawal.withdraw(ws, who, doc, reason, purge=purge)
    emit(done, lambda _: _show_done(ws, who, done, None if purge else f"`vouch reinstate {done.id}` undoes it."))


def reinstate(doc: Doc, reason: Why = None, dry_run: DryRun = False, user: As = None) -> None:
    """Put a withdrawn document back where it stood."""
    from vouch import withdrawal

    ws = workspace()
    who = operator(ws, user)
    done = withdrawal.preview_reinstating(ws, who, doc) if dry_run else withdrawal.reinstate(ws, who, doc, reason)
    outcome = (
        f"Version {done.served_version} is served." if done.served_version else f"It is {done.status}, and not served."
    )
    emit(done, lambda _: _show_done(ws, who, done, outcome))


def receipts(
    subject: Annotated[str | None, typer.Argument(metavar="[ID]", help="Only this document's or source's.")] = None,
    limit: Limit = None,
    user: As = None,
) -> None:
    """Show what was withdrawn, purged, reinstated, quarantined and released."""
    from vouch import withdrawal

    ws = workspace()
    who = operator(ws, user)
    found = withdrawal.list_receipts(ws, who, subject, limit)

    def show(_: object) -> None:
        for each in found:
            say(f"{each.id}. {each.action} {each.subject}, by {each.who}, {plain(each.started_at)} UTC", "bold")
            for line in [*withdrawal.describe(ws, who, each), *([f"Reason: {each.reason}"] if each.reason else [])]:
                say(f"   {line}")
        if not found:
            say("There are no receipts.")

    emit(found, show)


def quarantine(
    source_id: SourceId,
    since: Annotated[str, typer.Option(metavar="TIME", help="The ISO date or time from which it is suspect.")],
    reason: Why = None,
    dry_run: DryRun = False,
    user: As = None,
) -> None:
    """Stop fetching a compromised source, and go back to what it said before."""
    from vouch import withdrawal
    from vouch.errors import UsageError
    from vouch.search.query import moment

    ws = workspace()
    if (start := moment("--since", since, ws.settings.time_zone)) is None:
        raise UsageError("`--since` is empty. Give an ISO date or time, such as 2026-01-31.")
    who = operator(ws, user)
    if dry_run:
        receipt = withdrawal.preview_quarantine(ws, who, source_id, start)
    else:
        receipt = withdrawal.quarantine(ws, who, source_id, start, reason)
    next_step = (
        f"Once it is clean, `vouch sources end-quarantine {receipt.subject}` resumes fetching without these versions. "
        f"After a false alarm, `vouch sources release {receipt.subject}` puts them back."
    )
    emit(receipt, lambda _: _show(ws, who, receipt, next_step))


def end_quarantine(source_id: SourceId, reason: Why = None, user: As = None) -> None:
    """End a cleaned source's quarantine. What it withdrew stays out for good."""
    from vouch import withdrawal

    ws = workspace()
    ended = withdrawal.end_quarantine(ws, operator(ws, user), source_id, reason)
    emit({"id": ended.source.id, "status": ended.status}, lambda _: say(f"{ended.source.id} is {ended.status}."))


def release(source_id: SourceId, reason: Why = None, dry_run: DryRun = False, user: As = None) -> None:
    """Undo a quarantine, and put back what it withdrew."""
    from vouch import withdrawal

    ws = workspace()
    who = operator(ws, user)
    if dry_run:
        receipt = withdrawal.preview_release(ws, who, source_id)
    else:
        receipt = withdrawal.release(ws, who, source_id, reason)
    emit(receipt, lambda _: _show(ws, who, receipt, None))


def _show_done(ws: "Workspace", who: "User", done: "Done", next_step: str | None) -> None:
    say(f"{done.id}  {done.title or done.url}", "bold")
    _show(ws, who, done.receipt, next_step)


def _show(ws: "Workspace", who: "User", receipt: "Receipt", next_step: str | None) -> None:
    from vouch.withdrawal import describe

    for line in describe(ws, who, receipt):
        say(line)
    say("Nothing was changed." if receipt.id is None else f"Receipt {receipt.id}. {next_step or ''}".strip(), "dim")
