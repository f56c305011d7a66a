"""`health`."""

from typing import TYPE_CHECKING, Annotated

import typer

from vouch.cli.common import As, emit, operator, plain, say, table, workspace
from vouch.errors import DeliveryError, VouchError

if TYPE_CHECKING:
    from vouch.upkeep.health import Health
    from vouch.upkeep.metrics import Metrics

_COLOURS = {"error": "red", "warning": "yellow", "info": "cyan"}


def register(app: typer.Typer) -> None:
    app.command()(health)


def health(
    send: Annotated[bool, typer.Option("--send", help="Send today's digest once, and retry failed messages.")] = False,
    as_user: As = None,
) -> None:
    """Show what needs you today, how each source is doing, and the targets."""
    from vouch.upkeep.health import check_health
    from vouch.upkeep.metrics import read_metrics
    from vouch.upkeep.notifying.sending import request_digest

    ws = workspace()
    user = operator(ws, as_user)
    sent = request_digest(ws, user) if send else None
    report = check_health(ws, user)
    try:
        metrics = read_metrics(ws, user)
    except VouchError as error:
        say(f"Warning: {error}", "yellow", stderr=True)
        metrics = None
    measured = {
        "measured_at": metrics and metrics.as_of,
        "targets": metrics.targets if metrics else [],
        "funnel": metrics.funnels.get(1, []) if metrics else [],
        "flags": metrics.flags.get(1, []) if metrics else [],
        "stage_times": metrics.stage_times.get(1, []) if metrics else [],
    }
    emit(vars(report) | measured, lambda _: _show(report, metrics))
    if sent and sent["failed"]:
        raise DeliveryError("Not every message was delivered. They are kept; the report says why.")
    if sent:
        say(f"Messages sent: {sent['sent']}." if sent["sent"] else "Today's digest had gone already.", stderr=True)


def _show(report: "Health", metrics: "Metrics | None") -> None:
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
        rows_unread = [(document.source, document.url, document.error) for document in report.unread_documents]
        table(["source", "could not be read", "cause"], rows_unread)
    if report.failed_checks:
        checks = [(c.checked_at, c.gate, c.severity, c.description, c.broken_count) for c in report.failed_checks]
        table(["failed (UTC)", "gate", "severity", "expected", "rows"], checks)
    if metrics is None:
        say("Targets appear once `vouch run` has built the marts.", "dim")
    else:
        _show_day(metrics)
        _show_targets(metrics)


def _show_day(metrics: "Metrics") -> None:
    if not (steps := metrics.funnels.get(1)):
        say("Nothing new or changed arrived in the 24 hours before the last publish.", "dim")
        return
    times = {row["stage"]: f"{row['mean_s']:.3f}" for row in metrics.stage_times.get(1, [])}
    rows = [
        (s.step.replace("_", " "), s.entered, s.passed, s.held, s.rejected, s.waiting, times.get(s.step)) for s in steps
    ]
    table(["last 24 hours", "entered", "passed", "held", "rejected", "waiting", "s a document"], rows)
    if flags := metrics.flags.get(1):
        kinds = [(row["code"], row["stage"], row["effect"], row["version_count"]) for row in flags]
        table(["flag", "stage", "effect", "documents"], kinds)


def _show_targets(metrics: "Metrics") -> None:
    verdicts = {True: plain("met", "green"), False: plain("missed", "yellow"), None: plain("no data", "dim")}
    table(
        ["target", f"on {plain(metrics.as_of)} UTC", "goal", "days", "status"],
        [
            (t.label, t.worded(t.measured), f"{t.direction} {t.worded(t.goal)}", t.window_days, verdicts[t.is_met])
            for t in metrics.targets
        ],
    )
    say(". ".join(f"{row['label']}: {row['measured'] or 0:,.0f}" for row in metrics.watched) + ".")
    say("Sources by pillar: " + ", ".join(f"{row['pillar']} {row['source_count']}" for row in metrics.pillars) + ".")
