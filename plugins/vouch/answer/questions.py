"""What the form of a question says."""

import re

_EXPLANATION = re.compile(
    r"\bwhy\b|\bhow (?:to|do|does|did|can|could|should|would|is|are|was|were)\b|^(?:explain|describe)\b|\bway to\b",
    re.IGNORECASE,
)


def as_question(text: str) -> str:
    """The models were trained on questions with a capital and a question mark."""
    return text[:1].upper() + text[1:].rstrip(" ?.!") + "?"


def wants_explanation(question: str) -> bool:
    """How and why are answered by a few sentences, where when and how many are answered by a phrase."""
    return bool(_EXPLANATION.search(question))
