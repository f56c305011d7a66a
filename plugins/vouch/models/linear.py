"""The small linear models of ranking and confidence. tests/training/answers/fit.py fits their coefficients."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

PATH = Path(__file__).with_name("coefficients.json")
COEFFICIENTS: dict[str, dict[str, float]] = json.loads(PATH.read_text())


def logit(model: str, features: Mapping[str, Any]) -> Any:
    """Each feature is a number, or an array with one for each candidate."""
    return sum(weight * features[name] for name, weight in COEFFICIENTS[model].items())
