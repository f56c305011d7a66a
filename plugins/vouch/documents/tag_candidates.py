"""Candidate keyphrases for tags: noun phrases, names, and the words of the title that recur."""

import re
from collections import Counter
from dataclasses import dataclass

from vouch.store.documents.tags import tidy
from vouch.text.lexicon import HONORIFIC
from vouch.text.words import STOP_WORDS
from vouch.wiki.material import Material
from vouch.wiki.naming import sample_of
from vouch.wiki.phrases import Key, common_phrases, key_of

_SAMPLE_CHARS = 12_000
_PHRASES, _NAMES = 14, 6
_LONGEST_CHARS, _LONGEST_NAME_WORDS = 40, 3
_CAPITALISED = rf"(?!(?:{HONORIFIC}|Lord|The|An?|But|And|In|On|If)\b)[A-Z][^\W\d_]{{1,24}}(?:-[^\W\d_]{{1,24}})?"
_NAME = re.compile(rf"(?<![\w`.-]){_CAPITALISED}(?: {_CAPITALISED}){{0,4}}(?![\w`-]|'t| \d)")
_WORD = re.compile(r"[^\W\d_]{4,24}")
# "PEP 8" and "RFC 2616" name the series that a document is in, not what it is about.
_SERIES = re.compile(r"([A-Z]{2,5}) \d")


@dataclass(frozen=True)
class Candidate:
    key: Key
    text: str
    uses: int
    in_title: bool


def candidates_of(material: Material) -> tuple[list[Candidate], dict[str, int]]:
    """With its mentions of broad subjects. Headlines are terse, so a phrase has to stand in the text too."""
    title = material.served.title
    body = sample_of(material, _SAMPLE_CHARS).text.partition("\n")[2]
    phrases, title_key = common_phrases([body], _PHRASES), key_of(title)
    found = {p.key: (p.text, p.uses[0]) for p in phrases if not p.is_subject}
    found |= {key_of(text): (text, uses) for text, uses in (*_title_nouns(title, body), *_names(body))}
    series = {word.casefold() for word in _SERIES.findall(title)}
    candidates = [
        Candidate(key, tidy(text), uses, _within(key, title_key) or (text.istitle() and key[-1] in title_key))
        for key, (text, uses) in found.items()
        if len(text) <= _LONGEST_CHARS and series.isdisjoint(key)
    ]
    subjects = {p.text: p.uses[0] + _within(p.key, title_key) for p in phrases if p.is_subject}
    return [each for each in candidates if each.uses > 1 or each.in_title], subjects


def _names(body: str) -> list[tuple[str, int]]:
    """A surname alone counts for the full name that ends in it."""
    found, common = Counter[str](), {word for word in _WORD.findall(body) if word.islower()} | STOP_WORDS
    amid = set()
    for match in _NAME.finditer(body):
        name, words = match[0], match[0].lower().split()
        if (
            len(words) <= _LONGEST_NAME_WORDS
            and STOP_WORDS.isdisjoint(words)
            and (len(words) > 1 or words[0] not in common)
        ):
            found[name] += 1
            full_name = len(words) > 1 and not words[0].endswith("ing") and not common.issuperset(words)
            follows_a_word = body[max(match.start() - 2, 0) : match.start() - 1].isalpha()
            if full_name or (follows_a_word and not _is_adjective(match)):
                amid.add(name)
    full = {name.split()[-1]: name for name, _ in reversed(found.most_common()) if name.count(" ") == 1}
    merged = Counter[str]()
    for name, uses in found.items():
        merged[full.get(name, name)] += uses
    # One capital that only ever opens a sentence makes no name.
    return [(name, uses) for name, uses in merged.most_common() if name in amid][:_NAMES]


def _is_adjective(name: re.Match[str]) -> bool:
    """As in "the Brazilian market"."""
    following = name.string[name.end() : name.end() + 30].partition(" ")[2].partition(" ")[0]
    return " " not in name[0] and name[0].endswith(("an", "sh", "ese", "based")) and following not in STOP_WORDS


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
