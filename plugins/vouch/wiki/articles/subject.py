"""What one article is made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from vouch.records import ServedText, Span
from vouch.wiki.material import Material


@dataclass(frozen=True)
class Subject:
    """`heads` introduce the topic and its parent, and `below` and `glossaries` are pages that may define it.

    A title that `is_vague`, such as "Examples", says what the pages are and not what they are about. `team` is the
    versions that a team wrote beside a manual, `barred` what may not be quoted, and `replaced` the text that an edited
    version took the place of. All three are by version.
    """

    title: str
    materials: Sequence[Material]
    heads: Sequence[Material]
    below: Sequence[Material]
    glossaries: Sequence[Material]
    is_manual: bool
    is_vague: bool
    team: frozenset[int]
    barred: Mapping[int, Sequence[Span]]
    replaced: Mapping[int, ServedText]
