"""### Publish

Runs whenever ingest has indexed. It compiles the articles whose inputs changed, exports Parquet, builds the dbt marts
into a new DuckDB file and puts that file in service.

The marts do not depend on the wiki's success. If the export or the build fails, the last good warehouse stays.
"""

from airflow.sdk import TriggerRule, chain, dag, task
from vouch_wiring import DEFAULT_ARGS, LONG_TIMEOUT, SERVED, WAREHOUSE, current_run, nothing_failed


@task(execution_timeout=LONG_TIMEOUT)
def compile_wiki() -> dict[str, int]:
    """Updates the topics, and compiles each article whose input hash changed."""
    from vouch.pipeline import steps  # keeps DAG parsing fast

    with current_run() as (ws, run_id):
        return steps.compile_wiki(ws, run_id)


@task(trigger_rule=TriggerRule.ALL_DONE)
def export_tables() -> dict[str, int]:
    """Writes the store's ids, counts, scores and times as Parquet."""
    from vouch.pipeline import steps

    with current_run() as (ws, run_id):
        return steps.export_tables(ws, run_id)


@task
def build_marts() -> dict[str, int]:
    """Runs `dbt build` into a new DuckDB file."""
    from vouch.pipeline import steps

    with current_run() as (ws, run_id):
        return steps.build_marts(ws, run_id)


@task(outlets=[WAREHOUSE])
def swap_warehouse() -> dict[str, int]:
    """Puts the new file in service with one rename."""
    from vouch.pipeline import steps

    with current_run() as (ws, run_id):
        return steps.swap_warehouse(ws, run_id)


@dag(
    description="Compile the wiki and rebuild the marts from what is served.",
    doc_md=__doc__,
    schedule=[SERVED],
    catchup=False,
    max_active_runs=1,
    default_args=DEFAULT_ARGS,
    tags=["vouch", "publish"],
)
def vouch_publish() -> None:
    tasks = [compile_wiki(), export_tables(), build_marts(), swap_warehouse()]
    chain(*tasks)
    tasks >> nothing_failed()


vouch_publish()
