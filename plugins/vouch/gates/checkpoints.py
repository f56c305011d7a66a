"""Judge rows with a Great Expectations Checkpoint: a ValidationDefinition for each suite, and the team's Actions."""

from dataclasses import dataclass
from functools import cache
from math import isfinite
from numbers import Real
from pathlib import Path
from typing import Any, Literal

from vouch.gates.suites import library, load_actions, load_suite
from vouch.store.gates.batches import Check

# The rest of a result lists rows, and so sources and documents that its reader may not be allowed to see.
_FIGURES = (
    "element_count",
    "unexpected_count",
    "unexpected_percent",
    "missing_count",
    "missing_percent",
    "observed_value",
)


@dataclass(frozen=True)
class Judged:
    """`broken` holds the keys of rows. It is None when the expectation is about the batch, or cannot be evaluated."""

    check: Check
    broken: frozenset[Any] | None

    @property
    def blocks(self) -> bool:
        return not self.check.success and self.check.severity == "critical"


def judge(rows: list[dict[str, Any]], suites: list[Path], key: str = "version_id") -> list[Judged]:
    """An Action that fails is a warning, since the batch has been judged by then."""
    import pandas as pd

    keeper = _keeper()()
    checkpoint, trouble = _checkpoint(suites, key, keeper), []
    try:
        checkpoint.run(batch_parameters={"dataframe": pd.DataFrame(rows)})
    except Exception as error:
        if keeper.result is None:
            raise
        # Its message may hold a webhook's address.
        words = f"Every Action runs. One raised {type(error).__name__}."
        trouble = [Judged(Check("actions", "run_actions", None, words, "warning", False, len(rows), 0), None)]
    validations = keeper.result.run_results.values()
    return [_judged(each.suite_name, result, rows, key) for each in validations for result in each.results] + trouble


def _checkpoint(suites: list[Path], key: str, keeper: Any) -> Any:
    """In a context of its own, which would otherwise keep every result for as long as a server runs."""
    gx = library()
    from great_expectations.data_context.types.base import ProgressBarsConfig

    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    batch = (
        context.data_sources.add_pandas("store")
        .add_dataframe_asset("rows")
        .add_batch_definition_whole_dataframe("batch")
    )
    definitions = [
        context.validation_definitions.add(gx.ValidationDefinition(name=suite.name, data=batch, suite=suite))
        for suite in map(context.suites.add, map(load_suite, suites))
    ]
    return gx.Checkpoint(
        name=f"vouch_{suites[0].stem}",
        validation_definitions=definitions,
        actions=[keeper, *(action for path in suites for action in load_actions(path))],
        result_format={"result_format": "COMPLETE", "unexpected_index_column_names": [key]},
    )


@cache
def _keeper() -> Any:
    """The first Action. It keeps the result, which `Checkpoint.run` loses when a later one raises."""
    library()
    from great_expectations.checkpoint import ValidationAction
    from great_expectations.compatibility.pydantic import PrivateAttr

    class Keeper(ValidationAction):
        type: Literal["vouch_keep_result"] = "vouch_keep_result"
        name: str = "Keep the result"
        _kept: list[Any] = PrivateAttr(default_factory=list)

        @property
        def result(self) -> Any:
            return self._kept[0] if self._kept else None

        def run(self, checkpoint_result: Any, action_context: Any = None) -> dict[str, Any]:
            self._kept.append(checkpoint_result)
            return {}

    return Keeper


def _judged(suite: str, result: Any, rows: list[dict[str, Any]], key: str) -> Judged:
    config = result.expectation_config
    listed = result.result.get("unexpected_index_list")
    broken = frozenset(row[key] for row in listed) if listed else None
    column = config.kwargs.get("column")
    description = config.description or f"{config.type}({column or ''})."
    if column and not any(column in row for row in rows):
        description += f" There is no column `{column}`; the batch has {', '.join(sorted(rows[0]))}."
    figures = {
        name: value for name in _FIGURES if isinstance(value := result.result.get(name), Real) and isfinite(value)
    }
    check = Check(
        suite=suite,
        expectation=config.type,
        column_name=column,
        description=description,
        severity=str(getattr(config.severity, "value", config.severity)),
        success=bool(result.success),
        row_count=len(rows),
        broken_count=0 if result.success else len(broken or rows),
        result={
            "kwargs": config.to_json_dict()["kwargs"],
            "result": {name: int(float(value)) if value % 1 == 0 else float(value) for name, value in figures.items()},
        },
    )
    return Judged(check, broken)
