"""Candidate keyphrases for tags: noun phrases, names, and the words of the title that recur."""

import re
from collections import Counter
from dataclasses import dataclass

from vouch.store.documents.tags import tidy
from vouch.text.names import name_spans
from vouch.text.words import STOP_WORDS
from vouch.wiki.material import Material
from vouch.wiki.phrases import Key, common_phrases, key_of, sample_text

_SAMPLE_CHARS = 12_000
_PHRASES, _NAMES = 14, 6
_LONGEST_CHARS, _LONGEST_NAME_WORDS = 40, 3
_WORD = re.compile(r"[^\W\d_]{4,24}")
# "PEP 8" and "RFC 2616" name the series that a document is in, not what it is about.
_SERIES = re.compile(r"([A-Z]{2,5}) \d")


@dataclass(frozen=True)
class Candidate:
    key: Key
    text: str
    uses: int
    in_title: bool


def candidates_of(material: Material) -> list[Candidate]:
    """Headlines are terse, so a phrase has to stand in the text too."""
    title = material.served.title
    body = sample_text(material.parsed, _SAMPLE_CHARS)
    phrases, title_key = common_phrases([body], _PHRASES), key_of(title)
    found = {p.key: (p.text, p.uses[0]) for p in phrases}
    found |= {key_of(text): (text, uses) for text, uses in (*_title_nouns(title, body), *_names(body))}
    series = {word.casefold() for word in _SERIES.findall(title)}
    candidates = [
        Candidate(key, tidy(text), uses, _within(key, title_key) or (text.istitle() and key[-1] in title_key))
        for key, (text, uses) in found.items()
        if len(text) <= _LONGEST_CHARS and series.isdisjoint(key)
    ]
    return [each for each in candidates if each.uses > 1 or each.in_title]


def _names(body: str) -> list[tuple[str, int]]:
    """A surname alone counts for the full name that ends in it."""
    found, common = Counter[str](), {word for word in _WORD.findall(body) if word.islower()} | STOP_WORDS
    amid = set()
    for span in name_spans(body):
        words = (name := span.of(body)).lower().split()
        if (
            len(words) <= _LONGEST_NAME_WORDS
            and STOP_WORDS.isdisjoint(words)
            and (len(words) > 1 or words[0] not in common)
        ):
            found[name] += 1
            full_name = len(words) > 1 and not words[0].endswith("ing") and not common.issuperset(words)
            follows_a_word = body[max(span.start - 2, 0) : span.start - 1].isalpha()
            if full_name or (follows_a_word and not _is_adjective(name, body[span.end : span.end + 30])):
                amid.add(name)
    full = {name.split()[-1]: name for name, _ in reversed(found.most_common()) if name.count(" ") == 1}
    merged = Counter[str]()
    for name, uses in found.items():
        merged[full.get(name, name)] += uses
    # One capital that only ever opens a sentence makes no name.
    return [(name, uses) for name, uses in merged.most_common() if name in amid][:_NAMES]


def _is_adjective(name: str, after: str) -> bool:
    """As in "the Brazilian market"."""
    following = after.partition(" ")[2].partition(" ")[0]
    return " " not in name and name.endswith(("an", "sh", "ese", "based")) and following not in STOP_WORDS


def _title_nouns(title: str, body: str) -> list[tuple[str, int]]:
    nouns, lower = [], body.lower()
    for word in dict.fromkeys(_WORD.findall(title[:200].lower())):
        framed = re.search(
            rf"\b(?:the|an?|of|into|about|for|called) {word}\b(?:[.,]| (?:is|in|of|and|for|has)\b)", lower
        )
        if framed and word not in STOP_WORDS:
            nouns.append((word, len(re.findall(rf"\b{word}", lower))))
    return nouns


def _within(key: Key, title: Key) -> bool:
    return any(title[start : start + len(key)] == key for start in range(len(title)))
