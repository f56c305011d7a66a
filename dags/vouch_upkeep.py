"""### Upkeep

Every night at 03:30. It backs the workspace up if `backup_url` is set, archives old versions, trims old logs and
routine records, and once a week groups the topics afresh.

The backup comes first, so it holds what the other tasks change. A task that fails does not stop the next.
"""

from airflow.sdk import TriggerRule, chain, dag, task
from vouch_wiring import DEFAULT_ARGS, LONG_TIMEOUT, current_run, nothing_failed, periodically


@task(execution_timeout=LONG_TIMEOUT)
def back_up() -> dict[str, int]:
    """Writes a backup under `backup_url`, and then removes the oldest scheduled ones."""
    from vouch.pipeline import maintenance  # keeps DAG parsing fast

    with current_run() as (ws, run_id):
        return maintenance.back_up(ws, run_id)


@task(trigger_rule=TriggerRule.ALL_DONE)
def archive() -> dict[str, int]:
    """Compresses superseded versions older than `archive_after_days`. They stay readable."""
    from vouch.pipeline import maintenance

    with current_run() as (ws, run_id):
        return maintenance.archive(ws, run_id)


@task(trigger_rule=TriggerRule.ALL_DONE)
def trim_history() -> dict[str, int]:
    """Removes logs and runs older than `keep_logs_days`, and routine records older than `keep_history_days`."""
    from vouch.pipeline import maintenance

    with current_run() as (ws, run_id):
        return maintenance.trim_history(ws, run_id)


@task(trigger_rule=TriggerRule.ALL_DONE, execution_timeout=LONG_TIMEOUT)
def rebuild_topics() -> dict[str, int]:
    """Clusters all documents again, keeping topics' ids where it can, unless that was done in the last week."""
    from vouch.pipeline import maintenance

    with current_run() as (ws, run_id):
        return maintenance.rebuild_topics(ws, run_id)


@dag(
    description="Back up, archive old versions, trim logs and history, and rebuild the topics.",
    doc_md=__doc__,
    default_args=DEFAULT_ARGS,
    tags=["vouch", "upkeep"],
    **periodically("30 3 * * *"),
)
def vouch_upkeep() -> None:
    tasks = [back_up(), archive(), trim_history(), rebuild_topics()]
    chain(*tasks)
    tasks >> nothing_failed()


vouch_upkeep()
