"""Runs inside Airflow's environment, so that pytest's process never imports Airflow.

Each line of input is a request: [variables, "describe"] or [variables, "run", dag_id, conf]. A line answers it, on the
descriptor that the argument names.
"""

import gc
import json
import os
import sys
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch


def load():
    from airflow import settings
    from airflow.dag_processing.dagbag import BundleDagBag

    folder = Path(settings.DAGS_FOLDER)
    return BundleDagBag(dag_folder=folder, bundle_path=folder, bundle_name="dags-folder")


def describe(bag):
    from airflow import plugins_manager

    modules = sorted(sys.modules)
    plugins, plugin_errors = plugins_manager._get_plugins()
    return {
        "import_errors": bag.import_errors,
        "modules": modules,
        "dags": {dag_id: describe_dag(dag) for dag_id, dag in bag.dags.items()},
        "plugins": [plugin.name for plugin in plugins],
        "plugin_errors": plugin_errors,
        "views": [view for plugin in plugins for view in plugin.external_views],
        "foreign_links": links("someone_elses_dag", "index"),
    }


def describe_dag(dag):
    from airflow.serialization.encoders import coerce_to_core_timetable
    from airflow.timetables.base import TimeRestriction

    restriction = TimeRestriction(dag.start_date, None, dag.catchup)
    first = coerce_to_core_timetable(dag.timetable).next_dagrun_info(
        last_automated_data_interval=None, restriction=restriction
    )
    return {
        "due": bool(first) and first.run_after <= datetime.now(UTC),
        "timetable": coerce_to_core_timetable(dag.timetable).serialize(),
        "tags": sorted(dag.tags),
        "params": dag.params.dump(),
        "leaves": [task.task_id for task in dag.leaves],
        **{name: getattr(dag, name) for name in ("doc_md", "description", "catchup", "max_active_runs")},
        "tasks": {
            task.task_id: {
                "upstream": sorted(task.upstream_task_ids),
                "outlets": [asset.name for asset in task.outlets],
                "inlets": [asset.name for asset in task.inlets],
                "timeout_s": task.execution_timeout and task.execution_timeout.total_seconds(),
                "alerts": [callback.__name__ for callback in task.on_failure_callback],
                "links": links(dag.dag_id, task.task_id),
                **{name: getattr(task, name) for name in ("retries", "doc_md", "owner", "pool", "queue")},
            }
            for task in dag.tasks
        },
    }


def links(dag_id, task_id):
    from airflow import plugins_manager

    key = SimpleNamespace(dag_id=dag_id, task_id=task_id)
    offered = plugins_manager.get_global_operator_extra_links()
    return {link.name: url for link in offered if (url := link.get_link(None, ti_key=key))}


def run(bag, dag_id, conf):
    done = bag.dags[dag_id].test(run_conf=conf)
    tasks = [[task.task_id, task.state, task.try_number] for task in done.get_task_instances()]
    return {"state": done.state, "tasks": tasks, "events": events_of(done)}


def events_of(done):
    from airflow.models.asset import AssetEvent
    from airflow.utils.session import create_session

    with create_session() as session:
        events = session.query(AssetEvent).filter_by(source_dag_id=done.dag_id, source_run_id=done.run_id)
        return {event.asset.name: event.extra for event in events}


if __name__ == "__main__":
    gc.set_threshold(250_000)
    with os.fdopen(int(sys.argv[1]), "w") as answers:
        for line in sys.stdin:
            variables, command, *arguments = json.loads(line)
            with patch.dict(os.environ, variables):
                answer = {"describe": describe, "run": run}[command](load(), *arguments)
            print(json.dumps(answer), file=answers, flush=True)
