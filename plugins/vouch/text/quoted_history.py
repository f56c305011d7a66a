"""Recognise the earlier messages that a mail quotes, by the heading that extraction gives them."""

import re

QUOTED = "Quoted: "
_WORD = re.compile(r"\w+")
_RUN_WORDS, _REPEATED_SHARE = 3, 0.8


def is_quoted(path: str) -> bool:
    """`path` is the headings above a passage."""
    return f" {QUOTED}" in f" {path}"


def own_words(text: str) -> str:
    """A message without what it quotes."""
    return re.sub(rf"(?ms)^## {QUOTED}.*?(?=^## (?!{QUOTED})|\Z)", "", text)


def repeats(quotation: str, text: str) -> bool:
    """Whether a text has nearly all of a quotation's words in their order, and every one of its figures."""
    own, other = (_WORD.findall(re.sub(rf"(?m)^(?:#+ |{QUOTED}).*", "", each).lower()) for each in (quotation, text))
    runs, known = (set(zip(*(words[at:] for at in range(_RUN_WORDS)), strict=False)) for words in (own, other))
    return len(runs & known) >= _REPEATED_SHARE * len(runs) > 0 and set(filter(str.isdigit, own)) <= set(other)
