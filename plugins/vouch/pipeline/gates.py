"""Judge the batch that has been through a stage against that stage's Great Expectations suites."""

import json
import logging
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from vouch.errors import GateError, UsageError
from vouch.records import Stage
from vouch.resources import shipped
from vouch.settings import read_config_text
from vouch.store import gates
from vouch.store.gates import Check
from vouch.workspace import Workspace

_RESULT_FORMAT = {"result_format": "COMPLETE", "unexpected_index_column_names": ["version_id"]}


@dataclass(frozen=True)
class Judged:
    """`broken` is None when the expectation is about the whole batch, or could not be evaluated."""

    check: Check
    broken: frozenset[int] | None

    @property
    def blocks(self) -> bool:
        return not self.check.success and self.check.severity == "critical"


def check_gate(ws: Workspace, stage: Stage, run_id: str) -> dict[str, int]:
    """Let the sound rows through. Rows that break an invariant are set aside, and then GateError is raised."""
    with ws.store.read() as db:
        rows = gates.batch(db, stage)
    if not rows:
        return {"rows": 0, "warnings": 0}
    results = judge(rows, suite_files(ws, stage))
    failures = [result for result in results if result.blocks]
    broken = {version_id for result in failures for version_id in result.broken or ()}
    whole_batch = any(result.broken is None for result in failures)
    with ws.store.write() as db:
        gates.record(db, run_id, stage, ws.now(), [result.check for result in results])
        gates.set_aside(db, stage, sorted(broken))
        if not whole_batch:
            gates.let_through(db, stage, [row["version_id"] for row in rows if row["version_id"] not in broken])
    if failures:
        fate = (
            f"All {len(rows)} versions wait."
            if whole_batch
            else f"{len(broken)} of {len(rows)} versions were set aside."
        )
        causes = " ".join(f"Expected: {result.check.description}" for result in failures)
        raise GateError(f"The {stage} gate failed. {causes} {fate} Fix the cause, then `vouch run --retry`.")
    return {"rows": len(rows), "warnings": sum(not result.check.success for result in results)}


def suite_files(ws: Workspace, stage: Stage) -> list[Path]:
    """`<stage>.json` and any `<stage>.<name>.json`. A team's file replaces the shipped one of the same name."""
    team = ws.settings.expectations_folder
    if team is not None and not (ws.home / team).is_dir():
        raise UsageError(f"`expectations_folder` is {team}, which is not a folder.")
    folders = [shipped("expectations"), *([ws.home / team] if team else [])]
    return list({path.name: path for folder in folders for path in sorted(folder.glob(f"{stage}.*json"))}.values())


def judge(rows: list[dict[str, Any]], suites: list[Path]) -> list[Judged]:
    import pandas as pd

    batch = _batch_definition().get_batch({"dataframe": pd.DataFrame(rows)})
    return [
        _judged(path.stem, result, len(rows))
        for path in suites
        for result in batch.validate(_load_suite(path), result_format=_RESULT_FORMAT).results
    ]


@cache
def _batch_definition() -> Any:
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    import great_expectations as gx
    from great_expectations.data_context.types.base import ProgressBarsConfig

    logging.getLogger("great_expectations").setLevel(logging.ERROR)
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("store").add_dataframe_asset("versions")
    return asset.add_batch_definition_whole_dataframe("batch")


def _load_suite(path: Path) -> Any:
    import great_expectations as gx

    try:
        written = json.loads(read_config_text(path))
        suite = gx.ExpectationSuite(**written)
        # The library only logs an expectation that it cannot build, which would leave a hole in the gate.
        if len(suite.expectations) != len(written["expectations"]):
            raise ValueError("an expectation has an unknown type or wrong arguments")
    except (OSError, ValueError, TypeError, KeyError, gx.exceptions.GreatExpectationsError) as error:
        raise UsageError(f"{path} is not a Great Expectations suite: {error}") from None
    return suite


def _judged(suite: str, result: Any, row_count: int) -> Judged:
    config = result.expectation_config
    listed = result.result.get("unexpected_index_list")
    broken = frozenset(int(row["version_id"]) for row in listed) if listed else None
    column = config.kwargs.get("column")
    check = Check(
        suite=suite,
        expectation=config.type,
        column_name=column,
        description=config.description or f"{config.type}({column or ''}).",
        severity=str(getattr(config.severity, "value", config.severity)),
        success=bool(result.success),
        row_count=row_count,
        broken_count=0 if result.success else len(broken) if broken else row_count,
    )
    return Judged(check, broken)
