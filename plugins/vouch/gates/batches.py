"""Run a gate: validate the batch that has been through a stage against that stage's Great Expectations suites."""

from vouch.errors import GateError
from vouch.gates.checkpoints import judge
from vouch.gates.suites import suite_files
from vouch.records import Stage
from vouch.store.gates import batches
from vouch.workspace import Workspace


def check_gate(ws: Workspace, stage: Stage, run_id: str) -> dict[str, int]:
    """Let the sound rows through. Rows that break an invariant are set aside, and then GateError is raised."""
    with ws.store.read() as db:
        rows = batches.batch(db, stage)
    if not rows:
        return {"rows": 0, "warnings": 0}
    results = judge(rows, suite_files(ws.home, ws.settings, stage))
    failures = [result for result in results if result.blocks]
    broken = {int(version_id) for result in failures for version_id in result.broken or ()}
    whole_batch = any(result.broken is None for result in failures)
    with ws.store.write() as db:
        batches.record(db, run_id, stage, ws.now(), [result.check for result in results])
        batches.set_aside(db, stage, sorted(broken))
        if not whole_batch:
            batches.let_through(db, stage, [row["version_id"] for row in rows if row["version_id"] not in broken])
    if failures:
        fate = (
            f"All {len(rows)} versions wait."
            if whole_batch
            else f"{len(broken)} of {len(rows)} versions were set aside."
        )
        causes = " ".join(f"Expected: {result.check.description}" for result in failures)
        raise GateError(f"The {stage} gate failed. {causes} {fate} Fix the cause, then `vouch run --retry`.")
    return {"rows": len(rows), "warnings": sum(not result.check.success for result in results)}
