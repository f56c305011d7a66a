"""Find the names in a text's sentences: runs of capitalised words, names of software, and defined terms."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from vouch.records import Span
from vouch.wiki.graph import lexicon
from vouch.wiki.graph.lexicon import FUNCTION_WORDS, HEADS, LEGAL_FORMS, NOUNS, PARTICLES, ROLES, TITLES

_TOKEN = re.compile(
    r"`{1,2}[^`]{1,200}`{1,2}|<[^<>]{1,100}>|\S{1,64}(?:@|://)\S+|(?:[A-Z]\.)+(?= [A-Z])|&"
    r"|\w+(?:(?:[-&./]|['’](?=[A-Z]))\w+)*(?:\+\+|#)?"
)
NUMBERED = re.compile(r"\b(?:PEP|RFC|ISO|IEEE|ECMA|JSR|CVE)[ -]\d{1,5}(?:-\d{1,7})?\b")
_SOFTWARE = re.compile(
    r"`{1,2}([A-Za-z][\w.-]{1,30})`{1,2}(?= (?:module|package|library|tool|framework|utility|project)\b)"
)
_SPELLED_OUT = re.compile(r" \([\"“]?([A-Z][A-Za-z]{1,7}?)s?[\"”]?\)")
_PLURAL_ACRONYM = re.compile(r"(?<=[A-Z]{2})s$")
_DEMONYM = re.compile(r"(\w{4,}?)(?:ian|an|ish|ese)s?")
_INNER_CAPITAL = re.compile(r"[a-z]{1,2}[A-Z][a-z]+")
_LOWER_WORD = re.compile(r"(?<![\w`./<@-])[a-z]{2,}\b(?!@|\.\w)")
_TERM = re.compile(r"\b(?:[Tt]he|[Aa]n?|[Tt]hy|[Ii]ts) ([a-z]{4,20} [a-z]{4,20})(?=[,.;]| (?:is|of|and|in|which)\b)")
_VAGUE = re.compile(
    r"\b(?:same|last|next|first|second|third|other|following|previous|current|latest|past|whole|main|only|long|good"
    r"|best|little|great|\w+est|\w+ed|\w+ly|year|month|week|time|half|thing|case|part|example|number)s?\b"
)
_NAMES_ITS_SUBJECT = re.compile(
    r"['’]s | (?:said |says |has (?:said|announced) |is an? |uses "
    r"|depends on |relies on |was (?:created|founded|written) )"
)
_INFLECTED = re.compile(r"\w{4,}(?:ing|ly|ed)")
_ONE_WORD_SUBJECT = re.compile(r"([A-Z][a-z]+) (?:is|[a-z]{2,}s) ")
_ALL_HEADS = frozenset().union(*HEADS.values())
_OF_HEADS = HEADS["organisation"] - {"capital", "research", "team"}
_LONGEST_NAME_WORDS, _LONGEST_NAME_CHARS = 7, 80
_FEWEST_USES_OF_A_TERM, _MOST_TERMS = 3, 20


@dataclass(frozen=True)
class Occurrence:
    """`span` is within sentence number `sentence`. `titled` says that "Dr" or the like stood before it."""

    sentence: int
    span: Span
    text: str
    titled: bool = False
    acronym: str | None = None


def key_of(name: str) -> str:
    words = re.findall(r"[\w+#&]+", _PLURAL_ACRONYM.sub("", name).casefold())
    if len(words) > 1 and words[-1] in LEGAL_FORMS:
        words.pop()
    return " ".join(words)


def find_names(sentences: Sequence[str]) -> list[Occurrence]:
    """In reading order, none overlapping another."""
    ordinary = Counter(word for sentence in sentences for word in _LOWER_WORD.findall(sentence))
    runs = [list(_runs(sentence)) for sentence in sentences]
    # A capital at the start of a sentence shows nothing, so such words are judged by their use elsewhere.
    tokens = ((text, token) for text, found in zip(sentences, runs, strict=True) for run in found for token in run)
    inside = Counter(token[0] for text, token in tokens if not _opens(text, token))
    subjects = Counter(found[1] for found in map(_ONE_WORD_SUBJECT.match, sentences) if found)
    inside.update(word for word, times in subjects.items() if times > 1 and word.lower() not in ordinary)
    software = {found[1] for sentence in sentences for found in _SOFTWARE.finditer(sentence)}
    terms = _terms(sentences)
    recurring = re.compile("|".join([r"`{1,2}[^`]{1,200}`{1,2}", *(rf"\b{term}\b" for term in sorted(terms))]))
    names = []
    for number, sentence in enumerate(sentences):
        found = [Occurrence(number, Span(*each.span()), each[0]) for each in NUMBERED.finditer(sentence)]
        found += _spelled_out(number, sentence)
        found += filter(None, (_name(number, sentence, run, ordinary, inside) for run in runs[number]))
        for match in recurring.finditer(sentence):
            if (name := match[0].strip("`")) in (software if match[0] != name else terms):
                found.append(Occurrence(number, Span(*match.span()), name))
        kept: list[Occurrence] = []
        for each in found:
            if not any(each.span.overlaps(other.span) for other in kept):
                kept.append(each)
        names += sorted(kept, key=lambda each: each.span)
    return names


def _terms(sentences: Sequence[str]) -> set[str]:
    """Two-word noun phrases that the text keeps coming back to."""
    text = " ".join(sentences)
    seen = Counter(_TERM.findall(text))
    return {
        term
        for term, times in seen.most_common(_MOST_TERMS)
        if times > 1 and text.count(term) >= _FEWEST_USES_OF_A_TERM and not _VAGUE.search(term)
        if FUNCTION_WORDS.isdisjoint(term.split()) and term.split()[1] not in ROLES | NOUNS["organisation"]
    }


def _spelled_out(number: int, sentence: str) -> Iterator[Occurrence]:
    """The words before a bracketed acronym whose initials make it."""
    for found in _SPELLED_OUT.finditer(sentence):
        words = list(re.finditer(r"[\w'’]+", sentence[: found.start()]))[-_LONGEST_NAME_WORDS:]
        for first in reversed(words[:-1]):
            name = re.sub("['’]s$", "", sentence[first.start() : found.start()])
            if first[0].lower() not in FUNCTION_WORDS and re.sub("[a-z]", "", found[1]) in initials(name):
                if len(name) <= _LONGEST_NAME_CHARS:
                    yield Occurrence(number, Span(first.start(), first.start() + len(name)), name, acronym=found[1])
                break


def initials(name: str) -> set[str]:
    words = re.findall(r"[\w'’]+", name)
    long = [word for word in words if word not in ("of", "for", "and", "the", "on", "in")]
    return {"".join(word[0] for word in each).upper() for each in (words, long)}


def _capitalised(word: str) -> bool:
    return (word[0].isupper() and not re.search(r"[_/@]|-[a-z]{3}", word)) or bool(_INNER_CAPITAL.fullmatch(word))


def _runs(sentence: str) -> Iterator[list[re.Match[str]]]:
    run: list[re.Match[str]] = []
    tokens = list(_TOKEN.finditer(sentence))
    for token, following in zip_longest(tokens, tokens[1:]):
        gaps = (" ", ". ") if run and run[-1][0].lower() in TITLES else (" ",)
        if run and sentence[run[-1].end() : token.start()] not in gaps:
            yield run
            run = []
        leads_on = following and _capitalised(following[0]) and following.start() == token.end() + 1
        joins = run and (
            (token[0] in PARTICLES and (leads_on or (following and following[0] in PARTICLES)))
            or (leads_on and (token[0] == "&" or (token[0] in ("of", "for") and run[-1][0].lower() in _OF_HEADS)))
            or (leads_on and token[0] == "and" and any(each[0] in ("of", "for") for each in run))
        )
        if _capitalised(token[0]) or joins:
            run.append(token)
        elif run:
            yield run
            run = []
    if run:
        yield run


def _opens(sentence: str, token: re.Match[str]) -> bool:
    return sentence[: token.start()].rstrip()[-1:] in ("", '"', "“", "‘", ":", "(", "*", "—", ".", "?", "!")


def _name(
    number: int, sentence: str, run: list[re.Match[str]], ordinary: Counter[str], inside: Counter[str]
) -> Occurrence | None:
    words = [token[0].lower() for token in run]
    doubtful = _opens(sentence, run[0]) and run[0][0].istitle() and run[0][0] not in inside
    titled, skip = False, 0
    if words[0] in FUNCTION_WORDS - {"new"} and not (len(words[0]) > 1 and run[0][0].isupper()):
        skip = 1
    elif doubtful and words[0] not in TITLES | ROLES:
        new = words[0] == "new" and " ".join(words[:2]) not in lexicon.not_names()
        skip = new or words[0] in ordinary or bool(_INFLECTED.fullmatch(words[0]))
        skip = skip or (len(run) == 1 and not _NAMES_ITS_SUBJECT.match(sentence, run[0].end()))
    if _head(words) not in _ALL_HEADS:
        for at, word in enumerate(words[:-1]):
            if word in TITLES or word in ROLES:
                titled, skip = True, at + 1
        if len(words) - skip > 2 and words[skip] in lexicon.not_names():
            skip += 1
    if not 0 < len(run) - skip <= _LONGEST_NAME_WORDS:
        return None
    span = Span(run[skip].start(), run[-1].end())
    text, words = span.of(sentence), words[skip:]
    if not 1 < len(text) <= _LONGEST_NAME_CHARS or not (_capitalised(text) and _capitalised(run[-1][0])):
        return None
    if not titled and (_is_something_else(text, words) or sentence[span.end : span.end + 1] in ("(", "[", "=")):
        return None
    # An everyday word in capitals is a keyword or a shout, and one that is mostly in lower case is no name.
    if text.isupper() and all(len(word) > 3 and ordinary[word] > 1 for word in words):
        return None
    if len(words) == 1 and not titled and text.istitle() and ordinary[words[0]] > inside[text]:
        return None
    return Occurrence(number, span, text, titled)


def _head(words: Sequence[str]) -> str:
    return next((word for word, after in pairwise(words) if after in ("of", "for")), words[-1])


def head_of(name: str) -> str:
    return _head(name.lower().split())


def _is_something_else(text: str, words: Sequence[str]) -> bool:
    key, known = key_of(text), lexicon.not_names()
    if key in known or key.removesuffix("s") in known or words[-1] in ROLES or words[-1] in FUNCTION_WORDS:
        return True
    if len(words) == 1:
        if (people := _DEMONYM.fullmatch(key)) and any(people[1] + end in known for end in ("", "a", "e", "ia", "y")):
            return True
        return key in _ALL_HEADS or key in TITLES or key in lexicon.OTHER_ENDS or text.endswith(("Error", "Warning"))
    elsewhere = words[-1] in lexicon.OTHER_ENDS or words[0] in lexicon.OTHER_STARTS
    return elsewhere and _head(words) not in _ALL_HEADS
