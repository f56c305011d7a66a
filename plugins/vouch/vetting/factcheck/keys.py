"""The words by which sentences are matched."""

from vouch.text.words import terms


def keys_of(text: str) -> frozenset[str]:
    return frozenset(term for term in terms(text) if not term.isdigit())
