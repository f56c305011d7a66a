"""### Quality

Runs after each publish. It asks the workspace's question set, checks the results with Great Expectations, closes the
questions that askers sent and that now have an answer, and puts the results in the marts.

A question that is no longer answered fails nothing: Health and the digest name it, with the change that caused it.
"""

from airflow.sdk import TriggerRule, chain, dag, task
from vouch_wiring import DEFAULT_ARGS, LONG_TIMEOUT, WAREHOUSE, current_run, nothing_failed


@task.short_circuit(execution_timeout=LONG_TIMEOUT)
def ask_questions() -> dict[str, int]:
    """Asks each question, and keeps its outcome. With nothing to measure, the other tasks are skipped."""
    from vouch.pipeline import maintenance  # keeps DAG parsing fast

    with current_run() as (ws, run_id):
        return maintenance.measure_answers(ws, run_id)


@task
def gate_answers() -> dict[str, int]:
    """Validates the results against the suite `answers`."""
    from vouch.pipeline import maintenance

    with current_run() as (ws, run_id):
        return maintenance.check_answers(ws, run_id)


@task(trigger_rule=TriggerRule.ALL_DONE)
def refresh_marts() -> None:
    """Builds the marts again, with these results. It emits no asset, which would start this DAG once more."""
    from vouch.pipeline.run import build_warehouse

    with current_run() as (ws, run_id):
        build_warehouse(ws, run_id)


@dag(
    description="Measure the answers to the team's own questions.",
    doc_md=__doc__,
    schedule=[WAREHOUSE],
    catchup=False,
    max_active_runs=1,
    default_args=DEFAULT_ARGS,
    tags=["vouch", "quality"],
)
def vouch_quality() -> None:
    tasks = [ask_questions(), gate_answers(), refresh_marts()]
    chain(*tasks)
    tasks >> nothing_failed()


vouch_quality()
