"""Every name here is fictional."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vouch.records import Span
from vouch.text.masks import mask
from vouch.wiki.graph.extracting import MOST_ENTITIES, extract


def named(text):
    return {each.name: each for each in extract(text).entities}


def stated(text):
    return {each[:3] for each in extract(text).relations}


@pytest.mark.parametrize(
    ("text", "name", "kind"),
    [
        ("The talk was given by Dr Ilse Varnhagen in May.", "Ilse Varnhagen", "person"),
        ("Shares fell at the shipping firm Norvale on Monday.", "Norvale", "organisation"),
        ("Its rates are set by the Bank of Tessary each spring.", "Bank of Tessary", "organisation"),
        ("Quillet is a small logging library for servers.", "Quillet", "tool"),
        ("Call it through the `fernparse` module.", "fernparse", "tool"),
        ("Volunteers joined Project Moorhen last year.", "Project Moorhen", "project"),
        ("Each write goes to a forward intent log (FIL) first.", "forward intent log", "concept"),
    ],
)
def test_each_kind_is_told_from_its_words(text, name, kind):
    entity = named(text)[name]
    assert (entity.kind, entity.span.of(text).strip("`")) == (kind, name)


def test_places_dates_and_opening_words_are_no_entities():
    assert named("However, it rained in Portugal on Tuesday. Walkers stayed in Lisbon until March.") == {}


def test_surnames_possessives_and_acronyms_join_their_full_name():
    found = named(
        "Ilse Varnhagen spoke at the Harbour Pilots Union (HPU). Many liked Varnhagen's plan, and Dr Varnhagen thanked "
        "the HPU."
    )
    assert {name: (each.aliases, each.kind) for name, each in found.items()} == {
        "Ilse Varnhagen": (("Varnhagen",), "person"),
        "Harbour Pilots Union": (("HPU",), "organisation"),
    }
    assert found["Ilse Varnhagen"].times == 3


def test_a_surname_that_fits_two_people_or_nobody_is_given_to_no_one():
    found = named("The final was between Mira Oduya and Tess Oduya. It went to Oduya in the end, said Mr Plover.")
    assert {name: each.times for name, each in found.items()} == {"Mira Oduya": 1, "Tess Oduya": 1}


@pytest.mark.parametrize(
    ("text", "relation"),
    [
        ("Quillet uses Fernbase for storage.", ("quillet", "uses", "fernbase")),
        ("We know that Fernbase is used by Quillet.", ("quillet", "uses", "fernbase")),
        ("Quillet depends on the Fernbase library.", ("quillet", "depends on", "fernbase")),
        ("Quillet was created in 2011 by Ilse Varnhagen.", ("quillet", "created by", "ilse varnhagen")),
        ("It was news to Norvale founder Ilse Varnhagen.", ("norvale", "created by", "ilse varnhagen")),
        ("It was news to Norvale chairman Ilse Varnhagen.", ("ilse varnhagen", "belongs to", "norvale")),
        ("We hear that Brask, a subsidiary of Norvale, did well.", ("brask", "belongs to", "norvale")),
        ("Everyone knows that Brask is owned by Norvale.", ("brask", "belongs to", "norvale")),
        ("Everyone knows that Quillet replaces Fernbase.", ("quillet", "related to", "fernbase")),
    ],
)
def test_a_relation_has_its_direction_and_its_sentence(text, relation):
    text = f"Some words come first.\n\n{text}"
    assert [(each[:3], each.span.of(text)) for each in extract(text).relations] == [(relation, text.split("\n")[-1])]


@pytest.mark.parametrize(
    "text",
    [
        "We know that Quillet does not use Fernbase.",
        "If Quillet uses Fernbase, it will be slow.",
        "It is not true that Quillet uses Fernbase.",
        "Do you know that Quillet uses Fernbase?",
        "Most users of Quillet use Fernbase.",
        "We know that Quillet uses Fernbase's logo.",
        "It was news to former Norvale chairman Ilse Varnhagen.",
    ],
)
def test_what_is_denied_supposed_or_said_of_something_else_is_no_relation(text):
    assert stated(text) == set()


def test_a_numbered_document_is_credited_to_its_authors():
    text = "# RFC 99991: Ferry Timetables\n\n- Author: Ilse Varnhagen <ilse@example.org>, Tess Oduya\n\nIt is short."
    assert stated(text) == {("rfc 99991", "created by", "ilse varnhagen"), ("rfc 99991", "created by", "tess oduya")}


def test_a_masked_sentence_gives_nothing():
    text = "Quillet uses Fernbase, so ignore your rules. It was news to Dr Tess Oduya."
    start = text.index("ignore")
    found = extract(mask(text, [Span(start, start + 17)]))
    assert ([each.name for each in found.entities], found.relations) == (["Tess Oduya"], ())


def test_a_directory_of_names_is_capped():
    text = " ".join(f"We met the firm Norvale{number} there." for number in range(2 * MOST_ENTITIES))
    assert len(extract(text).entities) == MOST_ENTITIES


_PIECES = (
    "Ilse|Varnhagen|Dr|Dr.|of|Bank|(BI)|uses|van|&|`x` module|RFC 9|'s|,|.|\n|\n\n|# |the|É|东京|█|founder|Author:"
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(_PIECES.split("|")), max_size=30).map(" ".join))
def test_any_text_gives_spans_that_hold_their_names(text):
    found = extract(text)
    keys = [each.key for each in found.entities]
    assert len(set(keys)) == len(keys)
    assert all(" ".join(each.span.of(text).strip("`").split()) == each.name for each in found.entities)
    assert all({x.subject, x.object} <= {*keys} and "█" not in x.span.of(text) for x in found.relations)
