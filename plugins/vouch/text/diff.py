"""A word diff that stays quick on long texts."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Literal

Change = Literal["same", "removed", "added"]
# A word takes the space before it, so that adding text after it does not mark it as changed.
_TOKEN = re.compile(r"[^\S\n]*\S+|\s+")
# Matching is quadratic, so past this many pairs of words a stretch is shown as replaced whole.
_MOST_PAIRS = 4_000_000


def word_diff(before: str, after: str, context_chars: int = 160) -> list[tuple[Change, str]]:
    """Runs of kept, removed and added text. Long kept runs are cut down to the context around changes."""
    runs: list[tuple[Change, str]] = []
    for change, text in _changes(before, after):
        if runs and runs[-1][0] == change:
            runs[-1] = change, runs[-1][1] + text
        elif text:
            runs.append((change, text))
    return [(change, _shortened(text, context_chars) if change == "same" else text) for change, text in runs]


def _changes(before: str, after: str) -> Iterator[tuple[Change, str]]:
    for equal, old, new in _aligned(before.splitlines(keepends=True), after.splitlines(keepends=True), junk=True):
        old_words, new_words = _TOKEN.findall(old), _TOKEN.findall(new)
        small = not equal and len(old_words) * len(new_words) <= _MOST_PAIRS
        for same, removed, added in _aligned(old_words, new_words) if small else [(equal, old, new)]:
            if same:
                yield "same", added
            else:
                yield "removed", removed
                yield "added", added


def _aligned(old: list[str], new: list[str], junk: bool = False) -> Iterator[tuple[bool, str, str]]:
    for tag, a, b, c, d in SequenceMatcher(None, old, new, autojunk=junk).get_opcodes():
        yield tag == "equal", "".join(old[a:b]), "".join(new[c:d])


def _shortened(text: str, context_chars: int) -> str:
    return text if len(text) <= 3 * context_chars else f"{text[:context_chars]} […] {text[-context_chars:]}"
