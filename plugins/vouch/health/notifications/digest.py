"""The text of the digest and of alerts. Titles, addresses and errors stay out, since they are untrusted."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

from vouch.errors import VouchError
from vouch.health.notifications.channels import dashboard_link
from vouch.health.status import check_health
from vouch.health.targets import measures_of
from vouch.records import Role, User
from vouch.settings import Settings
from vouch.store.health.deliveries import Alert
from vouch.text.plurals import counted
from vouch.warehouse.metrics import read_metrics
from vouch.workspace import Workspace

# No source's `readers:` can name this user, and nobody knows who reads a channel.
ANYONE = User("", Role.REVIEWER)
_LINES_AT_MOST = 20
_MARTS_ARE_CURRENT = timedelta(days=1)


def digest(ws: Workspace) -> tuple[str, str]:
    """The subject and the body."""
    health = check_health(ws, ANYONE)
    needs = [each for each in health.concerns if each.code != "review"]
    urgent = sum(each.severity != "info" for each in needs)
    counts = {counted(urgent, "problem"): urgent, f"{health.review_pending:,} to review": health.review_pending}
    subject = ", ".join(words for words, count in counts.items() if count) or "nothing needs you today"
    queue = [
        f"{group.source}, {group.reason.replace('_', ' ')}: {group.count:,}, the oldest from {group.since:%Y-%m-%d}"
        for group in health.queue
    ]
    parts = [
        _listed("Needs attention", [each.summary for each in needs]),
        _listed("To review", queue),
        *_measures(ws),
        f"Restricted sources are left out. Causes and advice: {dashboard_link(ws.settings)}",
    ]
    return f"Vouch digest: {subject}", "\n\n".join(filter(None, parts))


def alerts(settings: Settings, raised: Sequence[Alert]) -> tuple[str, str]:
    """Any number of alerts as one message, so that a defaced site does not flood the channel."""
    pages = Counter(None if each.restricted else each.source_id for each in raised if each.code == "injection")
    lines = [_injection(source_id, count) for source_id, count in pages.items()]
    lines += [each.message for each in raised if each.code != "injection"]
    more = f" (and {len(lines) - 1:,} more)" if len(lines) > 1 else ""
    headline, _, rest = lines[0].partition("\n")
    body = [*(lines[:_LINES_AT_MOST] if more else [rest]), dashboard_link(settings)]
    return f"Vouch: {headline.removesuffix('.')}{more}", "\n\n".join(filter(None, body))


def _injection(source_id: str | None, page_count: int) -> str:
    source = f"The verified source {source_id}" if source_id else "A restricted verified source"
    return (
        f"{source} addresses AI readers in {counted(page_count, 'page')}.\n"
        "The site may be compromised. That text was not admitted; read it in Review."
    )


def _measures(ws: Workspace) -> list[str]:
    """A broken warehouse costs these lines only."""
    with suppress(VouchError):
        if (metrics := read_metrics(ws, ANYONE)) and ws.now() - metrics.as_of < _MARTS_ARE_CURRENT:
            missed = [
                f"{target.label}: {target.worded(target.measured)}, not {target.direction} {target.worded(target.goal)}"
                for target in metrics.targets
                if target.is_met is False
            ]
            steps = measures_of(metrics).funnel
            day = f"Last 24 hours: {steps[0].entered:,} came in, {steps[-1].passed:,} served." if steps else ""
            return [_listed("Targets missed", missed), day]
    return []


def _listed(heading: str, lines: Sequence[str]) -> str:
    more = [f"and {len(lines) - _LINES_AT_MOST:,} more"] if len(lines) > _LINES_AT_MOST else []
    return "\n- ".join([f"{heading}:", *lines[:_LINES_AT_MOST], *more]) if lines else ""
