"""### Quarterly review

At 06:00 on the first of January, April, July and October. It rebuilds the marts, proposes which sources to prune,
promote or demote, and announces that the proposals are ready.

It changes no source: an operator applies or dismisses each proposal on the dashboard's Quarterly page.
"""

from airflow.sdk import dag, task
from vouch_wiring import DEFAULT_ARGS, current_run, nothing_failed, periodically


@task
def propose() -> dict[str, int]:
    """Replaces the open proposals with those that the last 90 days support."""
    from vouch.pipeline import maintenance  # keeps DAG parsing fast

    with current_run() as (ws, run_id):
        return maintenance.review_quarter(ws, run_id)


@dag(
    description="Propose changes to the catalogue, with evidence, for an operator to apply.",
    doc_md=__doc__,
    default_args=DEFAULT_ARGS,
    tags=["vouch", "review"],
    **periodically("0 6 1 1,4,7,10 *"),
)
def vouch_quarterly_review() -> None:
    propose() >> nothing_failed()


vouch_quarterly_review()
