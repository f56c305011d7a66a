"""One factory for each of Vouch's DAGs. Each takes a `schedule`, and the keywords of `Options`.

A schedule is a cron expression in the workspace's time zone, None, or anything else that an Airflow DAG takes.
"""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, Unpack

from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG, AssetAlias, CronTriggerTimetable, Param, TriggerRule, chain

from vouch_airflow.deployment import Deployment, Options
from vouch_airflow.operators import VouchOperator, alerting

# Stands for the asset that a DAG usually waits for, whose name depends on the prefix.
ON_CHANGE = "on change"
_STAGES = "allow_list", "sanitise", "bias", "fact_check", "review"
_MODEL_STAGES = "sanitise", "bias", "fact_check"
# Steps find their work by state, so a retry goes on where the last try stopped.
_DEFAULT_ARGS = {
    "owner": "vouch",
    "retries": 2,
    "retry_delay": timedelta(seconds=30),
    "execution_timeout": timedelta(hours=1),
}
_LONG: dict[str, Any] = {"execution_timeout": timedelta(hours=6)}
_ANYWAY: dict[str, Any] = {"trigger_rule": TriggerRule.ALL_DONE}


class _Tasks:
    def __init__(self, dag: DAG, deployment: Deployment) -> None:
        self.dag, self.deployment = dag, deployment

    def options(self, name: str, doc: str, models: bool = False, **options: Any) -> dict[str, Any]:
        usual = {"task_id": name, "step": name, "doc_md": doc, "deployment": self.deployment}
        return usual | self.deployment.placement(models) | (_LONG if models else {}) | options

    def one(self, name: str, doc: str, **options: Any) -> VouchOperator:
        return VouchOperator(**self.options(name, doc, **options))

    def many(self, name: str, doc: str, each: Any, **options: Any) -> Any:
        return VouchOperator.partial(**self.options(name, doc, **options)).expand(arguments=each)

    def assets(self, *names: str) -> list[Any]:
        return list(map(self.deployment.asset, names))

    def changes(self, name: str) -> list[Any]:
        return [AssetAlias(f"{self.deployment.prefix}_{name}_changes")]


@contextmanager
def _dag(
    factory: Callable[..., DAG], schedule: Any, options: Options, after: str | None = None, **more: Any
) -> Iterator[_Tasks]:
    deployment, name, doc = Deployment(**options), factory.__name__.removesuffix("_dag"), inspect.getdoc(factory) or ""
    is_ingest = factory is ingest_dag
    if after and schedule == ON_CHANGE:
        schedule = [deployment.asset(after)]
    elif isinstance(schedule, str):
        # Only ingest is due at the first start. False would still run a start missed by a tenth of the period.
        at_once = True if is_ingest else timedelta(0)
        schedule = CronTriggerTimetable(schedule, timezone=deployment.shape["time_zone"], run_immediately=at_once)
    with DAG(
        f"{deployment.prefix}_{name}",
        description=doc.partition("\n")[0],
        doc_md=doc,
        schedule=schedule,
        start_date=deployment.start_date if is_ingest or after else deployment.first_task_at,
        catchup=False,  # So any number of missed times make one run.
        max_active_runs=1,
        default_args=_DEFAULT_ARGS | {"on_failure_callback": [alerting(deployment)]},
        tags={"vouch", deployment.prefix, name.rpartition("_")[2]},
        **more,
    ) as dag:
        yield _Tasks(dag, deployment)
        # Airflow judges a run by its last tasks alone, and ours go on after a failure.
        list(dag.tasks) >> EmptyOperator(
            task_id="nothing_failed",
            trigger_rule=TriggerRule.NONE_FAILED,
            doc_md="Fails the run if any task failed, even though the tasks after that one went on.",
            **deployment.placement(runs_models=False),  # type: ignore[arg-type]
        )


def ingest_dag(schedule: Any = "0 8 * * *", **options: Unpack[Options]) -> DAG:
    """Fetch what is due, vet it in five gated stages, and serve what is admitted.

    A gate follows each stage. It sets rows that break an invariant aside and fails. The tasks after a failure still
    run, so sound documents are served, and the run ends as failed. A dead source is a result, not a failure: see the
    dashboard's Health page.
    """
    params = {
        "force": Param(False, type="boolean", description="Treat every enabled source as due."),
        "source": Param(None, type=["null", "string"], description="Fetch only the source with this id."),
    }
    with _dag(ingest_dag, schedule, options, params=params) as tasks:
        shape, sources = tasks.deployment.shape, tasks.assets("sources")
        plan = tasks.one("plan_fetch", "Validates `sources.yml`, and lists the due sources by host.", step="plan")
        fetch = tasks.many(
            "fetch",
            "Fetches one host's sources, and stores each changed text as a new version.",
            plan.output,
            inlets=sources,
            max_active_tis_per_dag=shape["parallel_fetches"],
            map_index_template="{{ task.arguments['sources'] | join(', ') | truncate(120) }}",
            **_LONG,
        )
        first = tasks.one(
            "serve_first_pages",
            "Takes the first pages of a large new source through every stage and gate, while the rest are fetched.",
            arguments={"hosts": plan.output},
            models=True,
        )
        shares = [{"share": [at, shape["embedding_workers"]]} for at in range(shape["embedding_workers"])]
        # Their trigger rule also keeps a day with nothing due, whose mapping is empty, from skipping what waits.
        rest = [task for stage in _STAGES for task in _stage_and_gate(tasks, stage, shares)]
        if len(shares) > 1:
            rest.append(tasks.many("index_share", "Serves one worker's share.", shares, models=True, **_ANYWAY))
        index = tasks.one(
            "index",
            "Serves the admitted versions that passed every gate, and updates the assets that changed.",
            inlets=sources,
            outlets=tasks.changes("store"),
            models=True,
            **_ANYWAY,
        )
        chain(plan, [fetch, first], *rest, index)
    return tasks.dag


def _stage_and_gate(tasks: _Tasks, stage: str, shares: list[dict[str, Any]]) -> list[Any]:
    doc, named = "Runs one stage on every version that waits for it.", {"stage": stage}
    if stage in _MODEL_STAGES and len(shares) > 1:
        vet = tasks.many(stage, doc, [named | share for share in shares], step="vet", models=True, **_ANYWAY)
    else:
        vet = tasks.one(stage, doc, step="vet", arguments=named, models=stage in _MODEL_STAGES, **_LONG, **_ANYWAY)
    doc = "Checks the batch with Great Expectations. Broken rows are set aside and fail this task, with no retry."
    return [vet, tasks.one(f"gate_{stage}", doc, step="gate", arguments=named, **_ANYWAY)]


def publish_dag(schedule: Any = ON_CHANGE, **options: Unpack[Options]) -> DAG:
    """Compile the wiki and rebuild the marts.

    It runs when an ingest has changed the store's records. The marts do not depend on the wiki's success. If the export
    or the build fails, the last good warehouse stays.
    """
    with _dag(publish_dag, schedule, options, after="records") as tasks:
        chain(
            tasks.one(
                "compile_wiki",
                "Updates the topics, and compiles each article whose input hash changed.",
                inlets=tasks.assets("served_documents"),
                outlets=tasks.changes("wiki"),
                models=True,
            ),
            tasks.one(
                "export_tables",
                "Writes the store's ids, counts, scores and times as Parquet.",
                inlets=tasks.assets("records", "wiki"),
                outlets=tasks.assets("parquet"),
                **_ANYWAY,
            ),
            tasks.one(
                "build_marts",
                "Runs `dbt source freshness`, and `dbt build` into a new DuckDB file.",
                inlets=tasks.assets("parquet"),
            ),
            tasks.one(
                "swap_warehouse",
                "Puts the new file in service with one rename.",
                inlets=tasks.assets("parquet"),
                outlets=tasks.assets("warehouse"),
            ),
        )
    return tasks.dag


def quality_dag(schedule: Any = ON_CHANGE, **options: Unpack[Options]) -> DAG:
    """Measure the answers to the team's own questions.

    It runs after each publish. A question that is no longer answered fails nothing: Health and the digest name it, with
    the change that caused it.
    """
    with _dag(quality_dag, schedule, options, after="warehouse") as tasks:
        chain(
            tasks.one(
                "ask_questions",
                "Asks each question, and keeps its outcome. With nothing to measure, every task is skipped.",
                inlets=tasks.assets("served_documents"),
                models=True,
            ),
            tasks.one("gate_answers", "Validates the results against the suite `answers`."),
            tasks.one(
                "refresh_marts",
                "Builds the marts again, with these results. It emits no asset, which would start this DAG once more.",
                trigger_rule=TriggerRule.NONE_SKIPPED,
            ),
        )
    return tasks.dag


def health_dag(schedule: Any = "0 9 * * *", **options: Unpack[Options]) -> DAG:
    """Send the daily digest, retry failed deliveries, and build the gates' Data Docs.

    A day's digest goes to each channel once, however often this runs. With no channel set, nothing is sent.
    """
    with _dag(health_dag, schedule, options) as tasks:
        tasks.one(
            "send_digest",
            "Sends today's digest and every alert that is still owed. It fails if a channel did not take one.",
            retries=3,
            retry_delay=timedelta(minutes=5),
            retry_exponential_backoff=3,
        )
        tasks.one("build_data_docs", "Writes `data_docs/index.html`, if a gate has run since the last time.")
    return tasks.dag


def upkeep_dag(schedule: Any = "30 3 * * *", **options: Unpack[Options]) -> DAG:
    """Back up, archive old versions, trim logs and history, and rebuild the topics.

    The backup comes first, so it holds what the other tasks change. A task that fails does not stop the next.
    """
    with _dag(upkeep_dag, schedule, options) as tasks:
        chain(
            tasks.one("back_up", "Writes a backup under `backup_url`, and removes the oldest.", **_LONG),
            tasks.one("archive", "Compresses superseded versions older than `archive_after_days`.", **_ANYWAY),
            tasks.one("trim_history", "Applies `keep_logs_days` and `keep_history_days`.", **_ANYWAY),
            tasks.one("rebuild_topics", "Groups all documents afresh, once a week.", models=True, **_ANYWAY),
        )
    return tasks.dag


def monthly_review_dag(schedule: Any = "0 10 1 * *", **options: Unpack[Options]) -> DAG:
    """Report bias, bias drift by source, and topics that rest on too few sources.

    It changes nothing. The dashboard's Metrics page has the numbers.
    """
    with _dag(monthly_review_dag, schedule, options) as tasks:
        tasks.one("review_bias", "Reads the marts, and sends the month's notice.", inlets=tasks.assets("warehouse"))
    return tasks.dag


def quarterly_review_dag(schedule: Any = "0 6 1 1,4,7,10 *", **options: Unpack[Options]) -> DAG:
    """Propose which sources to prune, promote or demote, with evidence.

    It changes no source: an operator applies or dismisses each proposal on the dashboard's Quarterly page.
    """
    with _dag(quarterly_review_dag, schedule, options) as tasks:
        doc = "Replaces the open proposals with those that the last 90 days support."
        tasks.one("propose", doc, inlets=tasks.assets("warehouse"))
    return tasks.dag


def all_dags(schedules: Mapping[str, Any] | None = None, **options: Unpack[Options]) -> list[DAG]:
    """Every DAG of one workspace. `schedules` replaces those that it names, as in `{"ingest": "0 6 * * *"}`."""
    every = ingest_dag, publish_dag, quality_dag, health_dag, upkeep_dag, monthly_review_dag, quarterly_review_dag
    factories, schedules = {each.__name__.removesuffix("_dag"): each for each in every}, schedules or {}
    if unknown := set(schedules) - set(factories):
        raise ValueError(f"There is no DAG {min(unknown)!r} to schedule. They are {', '.join(factories)}.")
    return [
        factory(schedules[name], **options) if name in schedules else factory(**options)
        for name, factory in factories.items()
    ]
