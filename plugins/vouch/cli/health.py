"""`health`."""

from typing import TYPE_CHECKING

import typer

from vouch.cli.common import As, emit, operator, plain, say, table, workspace
from vouch.errors import VouchError

if TYPE_CHECKING:
    from vouch.upkeep.health import Health
    from vouch.upkeep.metrics import Metrics

_COLOURS = {"error": "red", "warning": "yellow", "info": "cyan"}


def register(app: typer.Typer) -> None:
    app.command()(health)


def health(as_user: As = None) -> None:
    """Show what needs you today, how each source is doing, and the targets."""
    from vouch.upkeep.health import check_health
    from vouch.upkeep.metrics import read_metrics

    ws = workspace()
    user = operator(ws, as_user)
    report = check_health(ws, user)
    try:
        metrics = read_metrics(ws, user)
    except VouchError as error:
        say(f"Warning: {error}", "yellow", stderr=True)
        metrics = None
    measured = {"measured_at": metrics and metrics.as_of, "targets": metrics.targets if metrics else []}
    sources = [vars(each) | {"due_on": each.due_on and each.due_on.isoformat()} for each in report.sources]
    emit(vars(report) | {"sources": sources} | measured, lambda _: _show(report, metrics))


def _show(report: "Health", metrics: "Metrics | None") -> None:
    for concern in report.concerns:
        say(concern.summary, f"bold {_COLOURS[concern.severity]}")
        say(f"  {concern.advice}")
    if not report.concerns:
        say("Nothing needs you today.", "bold green")
    if report.sources:
        rows = [(s.id, s.tier, s.status, s.last_fetched_at, s.due_on, s.last_error) for s in report.sources]
        table(["source", "tier", "status", "last fetch (UTC)", "due", "last error"], rows)
    if report.unread_documents:
        rows_unread = [(document.source, document.url, document.error) for document in report.unread_documents]
        table(["source", "could not be read", "cause"], rows_unread)
    if metrics is None:
        say("Targets appear once `vouch run` has built the marts.", "dim")
        return
    verdicts = {True: plain("met", "green"), False: plain("missed", "yellow"), None: plain("no data", "dim")}
    table(
        ["target", f"on {plain(metrics.as_of)} UTC", "goal", "days", "status"],
        [
            (t.label, t.worded(t.measured), f"{t.direction} {t.worded(t.goal)}", t.window_days, verdicts[t.is_met])
            for t in metrics.targets
        ],
    )
