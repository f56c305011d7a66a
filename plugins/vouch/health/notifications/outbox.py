"""The outbox: queue messages for each channel and send them. A failed one stays queued, and health shows it."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from vouch.access.roles import require
from vouch.catalogue.sync import sync
from vouch.errors import DeliveryError, StoreError, UsageError
from vouch.health.notifications import digest
from vouch.health.notifications.channels import Message, channels_of, send
from vouch.records import Role, User, sha256
from vouch.settings import Settings, find_home, load_settings
from vouch.store.health import deliveries, runs
from vouch.store.health.deliveries import ALERT, DIGEST, Alert, Delivery
from vouch.workspace import Workspace

log = logging.getLogger(__name__)
# A channel that is set up today gets no alert from before this.
_NEWS_FOR = timedelta(days=7)
# Otherwise a dead channel would cost every `vouch add` a deadline.
_RETRY_PAUSE = timedelta(minutes=10)


def send_digest(ws: Workspace) -> dict[str, int]:
    """Send today's digest wherever it has not gone yet, with all else that is owed. Counts `sent` and `failed`."""
    with ws.store.write() as db:
        deliveries.drop_unsent_digests(db, but=_today(ws))
        deliveries.queue(db, DIGEST, [_today(ws)], channels_of(ws.settings), ws.now())
    return _send_owed(ws, retry_now=True)


def request_digest(ws: Workspace, user: User) -> dict[str, int]:
    """`send_digest` for someone who asks for it, and so should hear that it can go nowhere."""
    require(user, Role.ADMIN)
    if not channels_of(ws.settings):
        raise UsageError("There is nowhere to send it. Set `webhook_url`, or `smtp_url` and `email_to`.")
    return send_digest(ws)


def send_alerts(ws: Workspace) -> dict[str, int]:
    """Send new alerts, and retry what failed a while ago. A failed delivery is a result, and raises nothing."""
    return _send_owed(ws, retry_now=False)


def announce(ws: Workspace, code: str, subject: str, message: str) -> dict[str, int]:
    """Raise an alert once for its code and subject, and send it. The message's first line is its headline."""
    with ws.store.write() as db:
        if not deliveries.was_raised(db, code, subject):
            runs.raise_alert(db, ws.now(), code, subject, message)
    return send_alerts(ws)


def report_failed_task(dag_id: str, task_id: str, run_id: str, home: Path | None = None, **overrides: Any) -> None:
    """The error is left out, since it may name a restricted source."""
    home, subject = find_home(home), f"{dag_id}/{task_id}/{run_id}"
    settings = load_settings(home, **overrides)
    message = f"The task {task_id} of {dag_id} failed.\nIts log in Airflow, under the run {run_id}, says why."
    try:
        ws = Workspace(home, settings)
        try:
            announce(ws, "task", subject, message)
        finally:
            ws.store.close()
    except StoreError:
        _send_without_store(settings, subject, f"{message} The store cannot be used: run `vouch doctor`.")


def _send_without_store(settings: Settings, subject: str, message: str) -> None:
    words = digest.alerts(settings, [Alert("task", message, None, None)])
    for channel in channels_of(settings):
        _try(settings, channel, Message(sha256(subject + channel)[:32], settings.now or datetime.now(UTC), *words))


def _send_owed(ws: Workspace, retry_now: bool) -> dict[str, int]:
    counts = Counter(sent=0, failed=0)
    if not (channels := channels_of(ws.settings)):
        return dict(counts)
    with ws.store.lock("delivery"):
        with ws.store.write() as db:
            deliveries.queue(db, ALERT, deliveries.alert_keys(db, ws.now() - _NEWS_FOR), channels, ws.now())
            unsent = deliveries.unsent(db, channels)
        owed = defaultdict(list)
        for each in unsent:
            if each.kind == ALERT or each.key == _today(ws):
                owed[each.kind, each.channel].append(each)
        for (kind, channel), together in sorted(owed.items()):
            if retry_now or any(_is_due(each, ws.now()) for each in together):
                keys = [each.key for each in together]
                error = _try(ws.settings, channel, _message(ws, together))
                with ws.store.write() as db:
                    deliveries.note_try(db, kind, keys, channel, ws.now(), error)
                counts["failed" if error else "sent"] += 1
    return dict(counts)


def _is_due(delivery: Delivery, now: datetime) -> bool:
    return delivery.tried_at is None or abs(now - delivery.tried_at) >= _RETRY_PAUSE


def _message(ws: Workspace, together: Sequence[Delivery]) -> Message:
    """One message for deliveries of one kind to one channel."""
    first, keys = together[0], [each.key for each in together]
    if first.kind == DIGEST:
        words = digest.digest(ws)
    else:
        sync(ws, strict=False)  # A source may have been restricted since.
        with ws.store.read() as db:
            words = digest.alerts(ws.settings, deliveries.read_alerts(db, keys))
    # From the store alone, so that any machine's retry has the same id. The time tells two workspaces apart.
    identity = " ".join([first.kind, first.channel, first.queued_at.isoformat(), *keys])
    return Message(sha256(identity)[:32], ws.now(), *words)


def _try(settings: Settings, channel: str, message: Message) -> str | None:
    try:
        send(settings, channel, message)
    except DeliveryError as error:
        log.warning("A message to %s was not delivered. %s", channel, error)
        return str(error)
    return None


def _today(ws: Workspace) -> str:
    return ws.today().isoformat()
