"""Find and load the Great Expectations suites, Vouch's and the team's, and judge rows against them."""

import json
import logging
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from vouch.errors import UsageError
from vouch.records import Stage
from vouch.resources import shipped
from vouch.settings import Settings, read_config_text
from vouch.store.gates.batches import Check

DRIFT = "drift"
GATES = (*Stage, DRIFT)


@dataclass(frozen=True)
class Judged:
    """`broken` holds the keys of rows. It is None when the expectation is about the batch, or cannot be evaluated."""

    check: Check
    broken: frozenset[Any] | None

    @property
    def blocks(self) -> bool:
        return not self.check.success and self.check.severity == "critical"


def suite_files(home: Path, settings: Settings, gate: str) -> list[Path]:
    """`<gate>.json` and any `<gate>.<name>.json`. A team's file replaces the shipped one of the same name."""
    paths = [*sorted(shipped("expectations").glob("*.json")), *_team_files(home, settings)]
    return list({path.name.lower(): path for path in paths if _gate_of(path) == gate}.values())


def judge(rows: list[dict[str, Any]], suites: list[Path], key: str = "version_id") -> list[Judged]:
    import pandas as pd

    batch = _batch_definition().get_batch({"dataframe": pd.DataFrame(rows)})
    result_format = {"result_format": "COMPLETE", "unexpected_index_column_names": [key]}
    return [
        _judged(path.stem, result, rows, key)
        for path in suites
        for result in batch.validate(load_suite(path), result_format=result_format).results
    ]


def load_suite(path: Path) -> Any:
    gx = library()
    try:
        written = json.loads(read_config_text(path))
    except (OSError, ValueError, RecursionError) as error:
        raise UsageError(f"{path} cannot be read as JSON: {error}. Correct or remove it.") from None
    listed = written.get("expectations") if isinstance(written, dict) else None
    if not isinstance(listed, list):
        raise UsageError(f'{path} is not a suite. Write it as {{"expectations": [{{"type": ..., "kwargs": ...}}]}}.')
    # Given a whole suite, the library only logs what it cannot build, which would leave a hole in the gate.
    built = [_expectation(each, f"{path}, expectation {number}") for number, each in enumerate(listed, 1)]
    return gx.ExpectationSuite(path.stem, built)


@cache
def library() -> Any:
    """Great Expectations, which takes seconds to import, with its telemetry and chatter off."""
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    import great_expectations as gx

    logging.getLogger("great_expectations").setLevel(logging.ERROR)
    return gx


def _team_files(home: Path, settings: Settings) -> list[Path]:
    if settings.expectations_folder is None:
        return []
    folder = home / settings.expectations_folder.expanduser()
    if not folder.is_dir():
        raise UsageError(f"`expectations_folder` is {settings.expectations_folder}, which is no folder. Correct it.")
    paths = sorted(path for path in folder.iterdir() if path.suffix.lower() == ".json" and path.name[0] != ".")
    for path in paths:
        if _gate_of(path) not in GATES:
            raise UsageError(f"{path} belongs to no gate. Name it GATE.NAME.json, with one of: {', '.join(GATES)}.")
    return paths


def _gate_of(path: Path) -> str:
    return path.name.partition(".")[0].lower()


def _expectation(written: Any, where: str) -> Any:
    from great_expectations.exceptions import ExpectationNotFoundError, GreatExpectationsError
    from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

    if not (isinstance(written, dict) and isinstance(written.get("type"), str) and "kwargs" in written):
        raise UsageError(f'{where} needs a "type" and "kwargs". Add them.')
    try:
        return ExpectationConfiguration(**written | {"id": None}).to_domain_obj()
    except ExpectationNotFoundError:
        raise UsageError(f"{where}: Great Expectations has no type {written['type']!r}. Check its spelling.") from None
    except (ValueError, TypeError, KeyError, GreatExpectationsError) as error:
        raise UsageError(f"{where} has wrong arguments: {' '.join(str(error).split())}. Correct them.") from None


@cache
def _batch_definition() -> Any:
    context = library().get_context(mode="ephemeral")
    from great_expectations.data_context.types.base import ProgressBarsConfig

    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("store").add_dataframe_asset("versions")
    return asset.add_batch_definition_whole_dataframe("batch")


def _judged(suite: str, result: Any, rows: list[dict[str, Any]], key: str) -> Judged:
    config = result.expectation_config
    listed = result.result.get("unexpected_index_list")
    broken = frozenset(row[key] for row in listed) if listed else None
    column = config.kwargs.get("column")
    description = config.description or f"{config.type}({column or ''})."
    if column and not any(column in row for row in rows):
        description += f" There is no column `{column}`; the batch has {', '.join(sorted(rows[0]))}."
    check = Check(
        suite=suite,
        expectation=config.type,
        column_name=column,
        description=description,
        severity=str(getattr(config.severity, "value", config.severity)),
        success=bool(result.success),
        row_count=len(rows),
        broken_count=0 if result.success else len(broken or rows),
    )
    return Judged(check, broken)
