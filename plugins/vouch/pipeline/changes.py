"""Which of the store's assets have changed since Airflow was last told, by a run or by an operator."""

import json

from vouch.pipeline.steps import Counts
from vouch.store import marks
from vouch.store.health import totals
from vouch.workspace import Workspace

_TOLD = "assets_told"


def since_last_run(ws: Workspace, run_id: str) -> dict[str, Counts]:
    """The counts of each asset that changed. A retry of the run gets them again, since its first try told nobody."""
    with ws.store.write() as db:
        counts = {"served_documents": totals.of_service(db), "records": totals.of_records(db)}
        # Freshness is measured in days, so a new day changes what the records say.
        now = {"served_documents": [marks.generation(db)]}
        now["records"] = [*now["served_documents"], *counts["records"].values(), ws.today().toordinal()]
        told = json.loads(marks.get(db, _TOLD) or "{}")
        before = told["before"] if told.get("run_id") == run_id else told.get("now", {})
        marks.put(db, _TOLD, json.dumps({"run_id": run_id, "before": before, "now": now}))
    return {name: counts[name] for name in now if now[name] != before.get(name)}
