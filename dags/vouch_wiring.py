"""What Vouch's DAGs share."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import Asset, Connection, Context, CronTriggerTimetable, TriggerRule, get_current_context
from airflow.sdk.exceptions import AirflowFailException, AirflowNotFoundException

from vouch.errors import GateError, UsageError
from vouch.settings import find_home, load_settings

if TYPE_CHECKING:
    from vouch.workspace import Workspace

SERVED = Asset(name="vouch_served_documents", uri="vouch://store/served")
WAREHOUSE = Asset(name="vouch_warehouse", uri="vouch://warehouse/marts")
# An empty file, whose date is that of the workspace's first task.
FIRST_TASK = "scheduled-since"


def alert_operators(context: Context) -> None:
    """Airflow calls this once a task has used up its retries."""
    from vouch.health.notifications.outbox import report_failed_task

    task = context["task_instance"]
    report_failed_task(task.dag_id, task.task_id, task.run_id)


# Steps find their work by state, so a retry goes on where the last try stopped.
DEFAULT_ARGS = {
    "owner": "vouch",
    "retries": 2,
    "retry_delay": timedelta(seconds=30),
    "execution_timeout": timedelta(hours=1),
    "on_failure_callback": [alert_operators],
}
LONG_TIMEOUT = timedelta(hours=6)


def periodically(cron: str) -> dict[str, Any]:
    """A DAG's schedule. Nothing is due at the first start; after that, any number of missed times make one run."""
    home = find_home()
    stamp = home / FIRST_TASK
    return {
        # False would still run a start that was missed by a tenth of the period, which for a quarter is nine days.
        "schedule": CronTriggerTimetable(cron, timezone=load_settings(home).time_zone, run_immediately=timedelta(0)),
        # Without it, a machine that is always off at that hour would never have a first run.
        "start_date": datetime.fromtimestamp(int(stamp.stat().st_mtime), UTC) if stamp.exists() else None,
        "catchup": False,
        "max_active_runs": 1,
    }


@contextmanager
def current_run() -> Iterator[tuple["Workspace", str]]:
    """The workspace at `VOUCH_HOME` and the id of this run, for the length of one step."""
    from vouch.workspace import open_workspace

    try:
        ws = open_workspace()
        try:
            if not (ws.home / FIRST_TASK).exists():
                (ws.home / FIRST_TASK).touch()
            yield ws, get_current_context()["run_id"]
        finally:
            ws.store.close()
    # A gate has set its broken rows aside, so a retry would pass and hide them. Wrong configuration stays wrong.
    except (GateError, UsageError) as error:
        raise AirflowFailException(str(error)) from None


def password_of(connection_id: str) -> str | None:
    try:
        return Connection.get(connection_id).password
    except AirflowNotFoundException:
        return None


def nothing_failed() -> EmptyOperator:
    """A last task. Airflow judges a run by its last tasks alone, and ours go on after a failure."""
    return EmptyOperator(
        task_id="nothing_failed",
        trigger_rule=TriggerRule.NONE_FAILED,
        doc_md="Fails the run if any task failed, even though the tasks after that one went on.",
    )
