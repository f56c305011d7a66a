"""The steps of the health, quality, review and upkeep DAGs. Like ingest's, they can be repeated, and return counts."""

from dataclasses import asdict
from datetime import timedelta

from vouch.errors import DeliveryError
from vouch.pipeline.steps import Counts, recorded
from vouch.store.health import runs
from vouch.workspace import Workspace

# Under a week, so that a run which starts a minute early does not slip a day.
_TOPICS_LAST = timedelta(days=6.5)


def send_digest(ws: Workspace) -> Counts:
    """Not recorded as a step, since health shows a failed delivery by itself."""
    from vouch.health.notifications import outbox

    counts = outbox.send_digest(ws)
    if counts["failed"]:
        raise DeliveryError(f"{counts['failed']} of {sum(counts.values())} messages failed. `vouch health` says why.")
    return counts


def build_data_docs(ws: Workspace, run_id: str) -> Counts:
    from vouch.gates import data_docs

    return recorded(ws, run_id, "data_docs", lambda: data_docs.build_data_docs(ws))


def review_bias(ws: Workspace, run_id: str) -> Counts:
    from vouch.health.notifications import reviews

    return recorded(ws, run_id, "bias_review", lambda: reviews.review_bias(ws))


def review_quarter(ws: Workspace, run_id: str) -> Counts:
    from vouch.health.notifications import reviews

    return recorded(ws, run_id, "quarterly_review", lambda: reviews.review_quarter(ws))


def archive(ws: Workspace, run_id: str) -> Counts:
    from vouch.backup.archive import archive_old_versions

    return recorded(ws, run_id, "archive", lambda: archive_old_versions(ws))


def back_up(ws: Workspace, run_id: str) -> Counts:
    from vouch.backup import scheduled_backup

    return recorded(ws, run_id, "backup", lambda: scheduled_backup(ws))


def rebuild_topics(ws: Workspace, run_id: str) -> Counts:
    """Unless that was done in the last week, since each rebuild has articles compiled anew."""
    from vouch.wiki import publishing

    with ws.store.read() as db:
        last = runs.last_success(db, "topic_rebuild")
    if last and abs(ws.now() - last) < _TOPICS_LAST:
        return {}
    return recorded(ws, run_id, "topic_rebuild", lambda: asdict(publishing.rebuild_topics(ws)))


def trim_history(ws: Workspace, run_id: str) -> Counts:
    from vouch.health.retention import trim

    return recorded(ws, run_id, "retention", lambda: trim(ws))


def measure_answers(ws: Workspace, run_id: str) -> Counts:
    from vouch.quality import measuring

    return recorded(ws, run_id, "answers", lambda: measuring.measure(ws, run_id))


def check_answers(ws: Workspace, run_id: str) -> Counts:
    from vouch.quality import measuring

    return recorded(ws, run_id, "answers_gate", lambda: measuring.check_answers(ws, run_id))
