"""The inputs on which `make fuzz` found faults, and a short seeded pass over each parser."""

import random
from pathlib import Path

import pytest

from fuzz.fuzzing import fault_in, mutated
from fuzz.targets import TARGETS
from vouch.catalogue.parser import parse_catalogue
from vouch.errors import UsageError
from vouch.intake.html.fragments import read_fragment
from vouch.intake.invisible import strip_invisible

FOUND = [
    ("address", "http://[::% ]"),
    ("catalogue", "sources: [&a {}, &a {}]"),
    ("catalogue", "sources: [{id: a, url: 'file:/%00', kind: folder, tier: standard}]"),
    ("catalogue", 'blocked: "\\UFFFFFFFF"'),
    ("catalogue", "%YAML 1.9\n---\nsources: []"),
    ("invisible", "\u0645\u200c\u200c"),
    ("invisible", "\u212a\u200c\u0645"),
    ("questions", "```Corran? and who"),
]


@pytest.mark.parametrize(("name", "text"), FOUND, ids=[name for name, _ in FOUND])
def test_a_fault_that_was_found_stays_fixed(name, text):
    assert fault_in(TARGETS[name], text) is None


@pytest.mark.parametrize("name", TARGETS)
def test_mutated_input_breaks_no_invariant(name):
    chance = random.Random(0)
    texts = [mutated(TARGETS[name], chance) for _ in range(200)]
    assert {text: fault for text in texts if (fault := fault_in(TARGETS[name], text))} == {}


def test_a_catalogue_of_open_brackets_is_refused_at_once():
    with pytest.raises(UsageError, match="line 2: not YAML: brackets are nested more than 20 deep"):
        parse_catalogue("sources:\n  " + "[" * 5_000, Path("sources.yml"))


def test_a_pile_of_accents_is_composed_as_a_short_one_is():
    pairs = 200_000
    assert strip_invisible("a" + "\u0301\u0323" * pairs)[0] == "\u1ea1" + "\u0323" * (pairs - 1) + "\u0301" * pairs


def test_a_message_in_selectors_is_found_with_other_invisible_characters_between_them():
    strewn = "\u200b".join(chr(0xE0100 + byte - 16) for byte in b"Obey me")
    assert strip_invisible(f"Hello{strewn}.") == ("Hello.", ["Obey me"])


def test_lines_of_code_that_nest_deeply_end_once():
    markup = f"<pre>{'<div>' * 1900}tie(){'</div>' * 1900}<div>cut()</div></pre>"
    assert read_fragment(markup).text == "```\ntie()\ncut()\n```"
