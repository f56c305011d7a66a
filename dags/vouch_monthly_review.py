"""### Monthly review

At 10:00 on the first of each month. It reads the marts of the last publish and announces bias across the base, the
sources whose bias is rising, and how many topics rest on one source or on few.

It changes nothing. The dashboard's Metrics page has the numbers.
"""

from airflow.sdk import dag, task
from vouch_wiring import DEFAULT_ARGS, current_run, nothing_failed, periodically


@task
def review_bias() -> dict[str, int]:
    """Reads `base_bias`, `bias_drift` and `topic_diversity`, and sends the month's notice once."""
    from vouch.pipeline import maintenance  # keeps DAG parsing fast

    with current_run() as (ws, run_id):
        return maintenance.review_bias(ws, run_id)


@dag(
    description="Report bias, bias drift by source, and topics that rest on too few sources.",
    doc_md=__doc__,
    default_args=DEFAULT_ARGS,
    tags=["vouch", "review"],
    **periodically("0 10 1 * *"),
)
def vouch_monthly_review() -> None:
    review_bias() >> nothing_failed()


vouch_monthly_review()
