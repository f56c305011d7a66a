"""### Health

Every day at 09:00, an hour after ingest starts. It sends the digest (what needs attention, and the review queue by
source and reason) to the webhook and the mail recipients, retries whatever they have not taken, and renders the gates'
stored results as Data Docs.

A day's digest goes to each channel once, however often this runs. With no channel set, nothing is sent.
"""

from datetime import timedelta

from airflow.sdk import dag, task
from vouch_wiring import DEFAULT_ARGS, current_run, nothing_failed, periodically


@task(retries=3, retry_delay=timedelta(minutes=5), retry_exponential_backoff=3)
def send_digest() -> dict[str, int]:
    """Sends today's digest and every alert that is still owed. It fails if a channel did not take one."""
    from vouch.pipeline import maintenance  # keeps DAG parsing fast

    with current_run() as (ws, _):
        return maintenance.send_digest(ws)


@task
def build_data_docs() -> dict[str, int]:
    """Writes `data_docs/index.html`, if a gate has run since the last time."""
    from vouch.pipeline import maintenance

    with current_run() as (ws, run_id):
        return maintenance.build_data_docs(ws, run_id)


@dag(
    description="Send the daily digest, retry failed deliveries, and build the gates' Data Docs.",
    doc_md=__doc__,
    default_args=DEFAULT_ARGS,
    tags=["vouch", "upkeep"],
    **periodically("0 9 * * *"),
)
def vouch_health() -> None:
    [send_digest(), build_data_docs()] >> nothing_failed()


vouch_health()
