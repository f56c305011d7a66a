"""What Vouch's DAGs share."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TYPE_CHECKING

from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import Asset, TriggerRule, get_current_context
from airflow.sdk.exceptions import AirflowFailException

from vouch.errors import GateError, UsageError

if TYPE_CHECKING:
    from vouch.workspace import Workspace

SERVED = Asset(name="vouch_served_documents", uri="vouch://store/served")
WAREHOUSE = Asset(name="vouch_warehouse", uri="vouch://warehouse/marts")

# Steps find their work by state, so a retry goes on where the last try stopped.
DEFAULT_ARGS = {
    "owner": "vouch",
    "retries": 2,
    "retry_delay": timedelta(seconds=30),
    "execution_timeout": timedelta(hours=1),
}
LONG_TIMEOUT = timedelta(hours=6)


@contextmanager
def current_run() -> Iterator[tuple["Workspace", str]]:
    """The workspace at `VOUCH_HOME` and the id of this run, for the length of one step."""
    from vouch.workspace import open_workspace

    try:
        ws = open_workspace()
        try:
            yield ws, get_current_context()["run_id"]
        finally:
            ws.store.close()
    # A gate has set its broken rows aside, so a retry would pass and hide them. Wrong configuration stays wrong.
    except (GateError, UsageError) as error:
        raise AirflowFailException(str(error)) from None


def nothing_failed() -> EmptyOperator:
    """A last task. Airflow judges a run by its last tasks alone, and ours go on after a failure."""
    return EmptyOperator(
        task_id="nothing_failed",
        trigger_rule=TriggerRule.NONE_FAILED,
        doc_md="Fails the run if any task failed, even though the tasks after that one went on.",
    )
