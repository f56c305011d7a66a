"""Find names by their spelling alone."""

import re
from collections.abc import Iterator

from vouch.records import Span
from vouch.text.lexicon import HONORIFICS
from vouch.text.words import STOP_WORDS, words

# A pattern for a name in a question, with its article.
NAME = r"(?:the )?[A-Z][\w-]*(?: [A-Z][\w-]*)*"
_WORD = r"(?:[A-ZÀ-ÖØ-Þ]\.|[A-ZÀ-ÖØ-Þ](?:['’](?=[A-Z]))?\w*(?:-\w+)*)"
_RUN = re.compile(rf"(?<![\w.'’-]){_WORD}(?: (?:(?:van|von|de|der|da|di|del|al|bin) )?{_WORD})*")
_IDENTIFIER = re.compile(r"\b[^\W\d]\w+(?:[._]\w+)+|\b[a-z]+[A-Z\d]\w*")
_COMMON_OPENERS = """although since though today tomorrow yesterday later once please tell name list give show explain
describe define ask call meet hi hello thanks"""
_OPENERS = STOP_WORDS.union(_COMMON_OPENERS.split(), HONORIFICS)


def name_spans(text: str) -> Iterator[Span]:
    """Runs of capitalised words, in order. A sentence's first word counts unless it is a small or common one."""
    for run in _RUN.finditer(text):
        tokens = run[0].split()
        while tokens and tokens[0].lower() in _OPENERS and (len(tokens[0]) == 1 or not tokens[0].isupper()):
            tokens.pop(0)
        if tokens:
            yield Span(run.end() - len(" ".join(tokens)), run.end())


def names_in(text: str) -> list[str]:
    return list(dict.fromkeys(span.of(text) for span in name_spans(text)))


def identifier_spans(text: str) -> Iterator[Span]:
    return (Span(*each.span()) for each in _IDENTIFIER.finditer(text))


def subjects_in(text: str) -> list[str]:
    """Names, and identifiers such as os.path."""
    return [*names_in(text), *_IDENTIFIER.findall(text)]


def mentions(text: str, name: str) -> bool:
    return f" {' '.join(words(name))} " in f" {' '.join(words(text))} "


def with_article(name: str, text: str) -> str:
    return f"the {name}" if re.search(rf"\b[Tt]he {re.escape(name)}", text) else name
