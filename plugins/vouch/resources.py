"""Locate the DAGs, dbt project, suites and dashboard that ship with the package, in a checkout or a wheel."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parent


def shipped(name: Literal["dags", "dbt", "expectations", "dashboard"]) -> Path:
    """A shipped folder. It may be read-only, so nothing is written there."""
    in_wheel = _PACKAGE / "shipped" / name
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent.parent / name
