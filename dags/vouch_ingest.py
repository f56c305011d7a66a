"""### Ingest

Fetches the sources that are due, passes what changed through the five stages, and serves what was admitted.

A gate follows each stage. It sets rows that break an invariant aside and fails. The tasks after a failure still run,
so sound documents are served, and the run ends as failed. A dead source is a result, not a failure: see the
dashboard's Health page.
"""

from airflow.sdk import CronTriggerTimetable, Param, TriggerRule, chain, dag, get_current_context, task
from vouch_wiring import DEFAULT_ARGS, LONG_TIMEOUT, SERVED, current_run, nothing_failed, password_of

from vouch.records import Stage
from vouch.settings import find_home, load_settings

settings = load_settings(find_home())


@task
def plan_fetch() -> list[list[str]]:
    """Validates `sources.yml` and groups the due sources by host."""
    from vouch.pipeline import steps  # keeps DAG parsing fast

    params = get_current_context()["params"]
    with current_run() as (ws, run_id):
        return steps.plan(ws, run_id, force=params["force"], source_id=params["source"] or None)


@task(
    doc_md="Fetches one host's sources, and stores each changed text as a new version.",
    max_active_tis_per_dag=settings.parallel_fetches,
    execution_timeout=LONG_TIMEOUT,
    map_index_template="{{ task.op_kwargs['source_ids'] | join(', ') | truncate(120) }}",
)
def fetch(source_ids: list[str], plan: list[list[str]]) -> dict[str, int]:
    from vouch.pipeline import steps

    with current_run() as (ws, run_id):
        steps.prepare_fetch(ws, source_ids, len(plan), password_of)
        return steps.fetch(ws, run_id, source_ids)


# ALL_DONE also keeps a day with nothing due, whose mapping is empty, from skipping the versions that wait.
@task(trigger_rule=TriggerRule.ALL_DONE, execution_timeout=LONG_TIMEOUT)
def vet(stage: str) -> dict[str, int]:
    """Runs one stage on every version that waits for it."""
    from vouch.pipeline import steps

    with current_run() as (ws, run_id):
        return steps.vet(ws, run_id, Stage(stage))


@task(trigger_rule=TriggerRule.ALL_DONE, execution_timeout=LONG_TIMEOUT)
def embed(share: int, shares: int) -> dict[str, int]:
    """Embeds one worker's share of the new passages, ahead of the bias stage."""
    from vouch.pipeline import steps

    with current_run() as (ws, run_id):
        return steps.embed(ws, run_id, share, shares)


@task(trigger_rule=TriggerRule.ALL_DONE)
def gate(stage: str) -> dict[str, int]:
    """Checks the stage's batch with Great Expectations. Broken rows are set aside and fail this task, with no retry."""
    from vouch.pipeline import steps

    with current_run() as (ws, run_id):
        return steps.gate(ws, run_id, Stage(stage))


@task(trigger_rule=TriggerRule.ALL_DONE, execution_timeout=LONG_TIMEOUT, outlets=[SERVED])
def index() -> dict[str, int]:
    """Serves the admitted versions that passed every gate, and triggers `vouch_publish`."""
    from vouch.pipeline import steps

    with current_run() as (ws, run_id):
        return steps.index(ws, run_id)


@dag(
    description="Fetch what is due, vet it in five gated stages, and serve what is admitted.",
    doc_md=__doc__,
    # With no catch-up, any number of missed mornings make one run.
    schedule=CronTriggerTimetable("0 8 * * *", timezone=settings.time_zone, run_immediately=True),
    catchup=False,
    max_active_runs=1,
    default_args=DEFAULT_ARGS,
    params={
        "force": Param(False, type="boolean", description="Treat every enabled source as due."),
        "source": Param(None, type=["null", "string"], description="Fetch only the source with this id."),
    },
    tags=["vouch", "ingest"],
)
def vouch_ingest() -> None:
    plan = plan_fetch()
    tasks = [plan, fetch.partial(plan=plan).expand(source_ids=plan)]
    for stage in Stage:
        if stage is Stage.BIAS and (shares := settings.embedding_workers) > 1:
            tasks.append(embed.partial(shares=shares).expand(share=list(range(shares))))
        tasks += [vet.override(task_id=stage.value)(stage.value), gate.override(task_id=f"gate_{stage}")(stage.value)]
    tasks.append(index())
    chain(*tasks)
    tasks >> nothing_failed()


vouch_ingest()
