"""Titles and headings as they read outside their page."""

import re

from vouch.text.blocks import unwrap

# The title of a generated page about one function or class.
DOTTED_NAME = re.compile(r"\w+(?:(?:\.|::)\w+)+")
_NUMBER = re.compile(
    r"^(?:(?:[A-Z][a-z]+ )?(?:\d{1,3}|[IVX]{1,4}|[A-Z])(?:\.\d{1,3})*[.:)]|\d{1,3}(?:\.\d{1,3})+|0\d) +"
)
_ASIDE = re.compile(r" \([^()]*\)|\(\d\)$|[…!]+$")
_SUBTITLE = re.compile(r": | [—–|] ")


def without_number(label: str) -> str:
    return _NUMBER.sub("", unwrap(label))


def short_label(label: str) -> str:
    """Without its number, its subtitle and whatever is in brackets."""
    return _SUBTITLE.split(_ASIDE.sub("", without_number(label)))[0].strip()


def capitalised(text: str) -> str:
    return text[0].upper() + text[1:] if text.split()[0].isalpha() and text.split()[0].islower() else text
