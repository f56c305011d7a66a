"""What the fact check reads in a sentence before any model runs."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vouch.records import Span, Verdict
from vouch.vetting.factcheck.index import Lookup, Segment, pack
from vouch.vetting.factcheck.keywords import keys_of
from vouch.vetting.factcheck.statements import Statement
from vouch.vetting.factcheck.values import clashes, reworded, values_of
from vouch.vetting.factcheck.verdicts import verdict_of


def statement(text):
    return Statement(text, Span(0, len(text)))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("38 metres", "125 feet"),
        ("about 40 m", "38 metres"),
        ("more than 30 metres", "38 metres"),
        ("100 degrees Celsius", "212 °F"),
        ("twenty-five years", "25 years"),
        ("$2.5 million", "2,500,000 dollars"),
        ("two hours", "120 minutes"),
        ("in 1874", "on 3 June 1874"),
        ("June 3, 1874", "1874-06-03"),
        ("the 1870s", "in 1874"),
        ("between 10 and 20 km", "15 km"),
        ("twice", "two times"),
    ],
)
def test_one_value_written_two_ways_agrees(ours, theirs):
    (a,), (b,) = values_of(ours), values_of(theirs)
    assert a.agrees_with(b)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("38 metres", "38 feet"),
        ("in 1874", "in 1875"),
        ("3 June 1874", "4 June 1874"),
        ("four locks", "nineteen stone locks"),
        ("less than 30 metres", "38 metres"),
        ("rose by 10%", "rose by 50%"),
        ("about 1100 °C", "about 1260 °C"),
        ("-5 °C", "5 °C"),
        ("a limit of 10", "a limit of 100"),
    ],
)
def test_different_values_clash(ours, theirs):
    assert clashes(values_of(ours), values_of(theirs))


@pytest.mark.parametrize(("ours", "theirs"), [("38 metres", "12 kg"), ("2000 people", "in 1874"), ("$5", "£9")])
def test_values_of_different_kinds_are_not_compared(ours, theirs):
    assert values_of(ours) and values_of(theirs) and not clashes(values_of(ours), values_of(theirs))


def test_a_looser_bound_does_not_confirm_a_tighter_one():
    (loose,), (tight,) = values_of("more than 400 metres"), values_of("more than 900 metres")
    assert loose.is_confirmed_by(tight) and not tight.is_confirmed_by(loose)


def test_a_confirmed_value_takes_the_wording_of_its_evidence():
    claim, evidence = "The tower is about 125 feet tall.", "It rises 38 metres."
    assert reworded(claim, values_of(claim), evidence, values_of(evidence)) == "The tower is 38 metres tall."


@pytest.mark.parametrize(
    "text",
    [
        "Never seal the jar tightly during fermentation.",
        "Set the lamp timer to twelve hours.",
        "I think the tower is the finest building on the coast.",
        "The lamp should be replaced every ten years.",
        "If the fog lifts, the beam reaches 22 miles.",
        "Was the Corran Light first lit in 1902?",
        "Some visitors believe that the Corran Light was first lit in 1902.",
        "lamp = Lamp(); lamp.set_range(22); lamp.is_lit == {True}",
    ],
)
def test_opinions_instructions_guesses_and_code_are_not_claims(text):
    assert not statement(text).is_checkable


@pytest.mark.parametrize("text", ["Use of paraffin ended after World War I.", "It was lit in 1874."])
def test_plain_statements_are_claims(text):
    assert statement(text).is_checkable


def test_a_sentence_and_its_contrary_have_the_same_keys():
    assert keys_of("Salt does not increase the yield by 5 kg") == keys_of("Salt reduces the yield")


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"0179.,-–$%° ²٣ſİ", "1874", "May ", "two", " to ", "ſix", "km", "th", "million"])))
def test_any_text_yields_ordered_values_inside_it(parts):
    text = "".join(parts)
    for value in values_of(text):
        assert value.low <= value.high and 0 <= value.span.start < value.span.end <= len(text)


def test_a_search_reads_only_as_many_passages_as_its_effort_allows():
    segment = Segment([(number, pack("", "Granite reefs shelter seals.")) for number in range(500)])
    keys = keys_of("granite reefs")
    assert len(Lookup([segment], keys).search(keys, least=0.5, effort=20, per_source=500)) == 20


def test_a_large_source_s_postings_are_mapped_from_a_nameless_file_and_find_the_same(tmp_path, monkeypatch):
    packed = [(n, pack("", f"Granite reefs shelter {n} seals." if n % 7 else "Kelp feeds urchins.")) for n in range(50)]
    held = Segment(packed)
    monkeypatch.setattr("vouch.vetting.factcheck.index._MOST_HELD_BYTES", 64)
    mapped, keys = Segment(packed, str(tmp_path)), keys_of("kelp urchins")
    assert isinstance(mapped.postings.base, np.memmap) and not isinstance(held.postings.base, np.memmap)
    found, expected = (
        Lookup([each], keys).search(keys, least=0.5, effort=99, per_source=99) for each in (mapped, held)
    )
    assert found == expected and [hit.version_id for hit in found] == list(range(0, 50, 7))
    assert not list(tmp_path.iterdir())


def test_a_tie_between_sources_is_a_dispute():
    verdicts = [verdict_of(*counts) for counts in ((0, 0), (1, 0), (1, 1), (2, 1), (1, 2))]
    assert verdicts == [Verdict.UNVERIFIABLE, Verdict.SUPPORTED, *[Verdict.DISPUTED] * 2, Verdict.CONTRADICTED]
