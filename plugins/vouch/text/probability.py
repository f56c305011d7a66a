"""The arithmetic of chances."""

import math

_DIGITS = 3
# Keeps a model's certainty from dividing by zero.
_LEAST_CHANCE = 1e-6


def chance(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


def log_ratio(one: float, other: float) -> float:
    return math.log((one + _LEAST_CHANCE) / (other + _LEAST_CHANCE))


def joint(one: float | None, other: float | None) -> float:
    """The chance that both of two steps are right."""
    return round((one or 0) * (other or 0), _DIGITS)
