"""`vouch health`: what needs an operator, and the targets."""

from typing import TYPE_CHECKING, Annotated

import typer

from vouch.cli.common import As, emit, operator, plain, say, table, workspace
from vouch.errors import DeliveryError, VouchError

if TYPE_CHECKING:
    from vouch.health.status import Health
    from vouch.health.targets import Measures

_COLOURS = {"error": "red", "warning": "yellow", "info": "cyan"}
_UNREAD_SHOWN = 20


def register(app: typer.Typer) -> None:
    app.command()(health)


def health(
    send: Annotated[bool, typer.Option("--send", help="Send today's digest once, and retry failed messages.")] = False,
    as_user: As = None,
) -> None:
    """Show what needs you today, how each source is doing, and the targets."""
    from vouch.health.notifications.outbox import request_digest
    from vouch.health.status import check_health
    from vouch.health.targets import Measures, measures_of
    from vouch.warehouse.metrics import read_metrics

    ws = workspace()
    user = operator(ws, as_user)
    sent = request_digest(ws, user) if send else None
    report = check_health(ws, user)
    try:
        measures = measures_of(read_metrics(ws, user))
    except VouchError as error:
        say(f"Warning: {error}", "yellow", stderr=True)
        measures = Measures()
    emit(vars(report) | vars(measures), lambda _: _show(report, measures))
    if sent and sent["failed"]:
        raise DeliveryError("Not every message was delivered. They are kept; the report says why.")
    if sent:
        say(f"Messages sent: {sent['sent']}." if sent["sent"] else "Today's digest had gone already.", stderr=True)


def _show(report: "Health", measures: "Measures") -> None:
    for concern in report.concerns:
        say(concern.summary, f"bold {_COLOURS[concern.severity]}")
        say(f"  {concern.advice}")
    if not report.concerns:
        say("Nothing needs you today.", "bold green")
    if report.queue:
        groups = [(group.source, group.reason.replace("_", " "), group.count, group.since) for group in report.queue]
        table(["to review, from", "reason", "documents", "oldest (UTC)"], groups)
    if report.sources:
        rows = [(s.id, s.tier, s.status, s.last_fetched_at, s.due_on, s.last_error) for s in report.sources]
        table(["source", "tier", "status", "last fetch (UTC)", "due", "last error"], rows)
    if report.tiers:
        say("Reachable: " + ", ".join(f"{each.reachable} of {each.enabled} {each.tier}" for each in report.tiers) + ".")
    if report.unread_documents:
        unread = [(document.source, document.url, document.error) for document in report.unread_documents]
        table(["source", "could not be read", "cause"], unread[:_UNREAD_SHOWN])
        if len(unread) > _UNREAD_SHOWN:
            say(f"And {len(unread) - _UNREAD_SHOWN:,} more, which --json lists.", "dim")
    if report.failed_checks:
        checks = [(c.checked_at, c.gate, c.severity, c.description, c.broken_count) for c in report.failed_checks]
        table(["failed (UTC)", "gate", "severity", "expected", "rows"], checks)
    if measures.measured_at is None:
        say("Targets appear once `vouch run` has built the marts.", "dim")
    else:
        _show_day(measures)
        _show_targets(measures)


def _show_day(measures: "Measures") -> None:
    if not measures.funnel:
        say("Nothing new or changed arrived in the 24 hours before the last publish.", "dim")
        return
    times = {str(each.stage): f"{each.mean_s:.3f}" for each in measures.stage_times}
    rows = [
        (s.step.replace("_", " "), s.entered, s.passed, s.held, s.rejected, s.waiting, times.get(s.step))
        for s in measures.funnel
    ]
    table(["last 24 hours", "entered", "passed", "held", "rejected", "waiting", "s a document"], rows)
    if measures.flags:
        kinds = [(each.code, each.stage, each.effect, each.version_count) for each in measures.flags]
        table(["flag", "stage", "effect", "documents"], kinds)


def _show_targets(measures: "Measures") -> None:
    verdicts = {True: plain("met", "green"), False: plain("missed", "yellow"), None: plain("no data", "dim")}
    rows = [
        (t.label, t.worded(t.measured), f"{t.direction} {t.worded(t.goal)}", t.window_days, verdicts[t.is_met])
        for t in measures.targets
    ]
    table(["target", f"on {plain(measures.measured_at)} UTC", "goal", "days", "status"], rows)
    say(". ".join(f"{each.label}: {each.measured:,.0f}" for each in measures.watched) + ".")
    say("Sources by pillar: " + ", ".join(f"{each.pillar} {each.source_count}" for each in measures.pillars) + ".")
