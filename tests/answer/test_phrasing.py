"""A scripted language model, checked by the real inference model. All texts are fictional."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from support.language_model import language_model
from support.site import Reply
from vouch.answer.phrasing import Reworded, check_prose, reword
from vouch.answer.phrasing.details import keeps_details
from vouch.answer.phrasing.prompting import MAX_CONTEXT_CHARS, statements_in_reply
from vouch.records import Origin, Sentence, ServedText, Span, Tier
from vouch.text.masks import mask

__all__ = ["language_model"]

HEIGHT = "The tower of the Corran Light is 38 metres tall and was built of granite."
KEEPER = "The first keeper of the Corran Light was Edda Voss."
LIT = "The Corran Light was first lit in 1874."
HOW_TALL = "How tall is the tower of the Corran Light?"


def served(title, body):
    text, now = f"# {title}\n\n{body}", datetime(2020, 1, 1, tzinfo=UTC)
    return ServedText(title, 1, 1, "coast", "https://coast.example/", title, Tier.VERIFIED, "", now, text, ())


def whole(text):
    return text, Span(0, len(text.text))


def span_of(text, words):
    return Span(start := text.text.index(words), start + len(words))


def quoted(text, words):
    return Sentence(words, Origin.RETRIEVED, 0.7, (text.cite(span_of(text, words)),))


LIGHT = served("The Corran Light", f"{LIT} {HEIGHT} {KEEPER}\n\nA chapel stands nearby. It was closed in 1952.")
VOSS = served("Edda Voss", "Edda Voss was born in Harnes.")
PASSAGES = [whole(LIGHT), whole(VOSS)]
ANSWER = (quoted(LIGHT, HEIGHT),)


def test_without_a_model_the_answer_is_unchanged(ws):
    assert reword(ws, HOW_TALL, ANSWER, PASSAGES) == Reworded(ANSWER)


@pytest.mark.parametrize(
    ("said", "origin", "quotes"),
    [
        ("The Corran Light has a granite tower.", Origin.RETRIEVED, [HEIGHT]),
        ("Edda Voss was the first keeper.", Origin.RETRIEVED, [KEEPER]),
        ("The Corran Light, first lit in 1874, has a tower 38 metres tall.", Origin.RETRIEVED, [LIT, HEIGHT]),
        ("The chapel was closed in 1952.", Origin.RETRIEVED, ["A chapel stands nearby.", "It was closed in 1952."]),
        (
            "The first keeper of the Corran Light was born in Harnes.",
            Origin.INFERRED,
            [KEEPER, "Edda Voss was born in Harnes."],
        ),
    ],
)
def test_a_supported_sentence_cites_no_more_than_it_needs(ws, said, origin, quotes):
    (sentence,) = check_prose(ws, said, PASSAGES)
    assert (sentence.origin, [cited.quote for cited in sentence.citations]) == (origin, quotes)


@pytest.mark.parametrize(
    "said",
    [
        "The tower of the Corran Light is 83 metres tall.",
        "The tower of the Corran Light is 38 feet tall.",
        "The tower of the Corran Light is about 40 metres tall.",
        "The Corran Light was first lit in 1952.",
        "The tower of the Corran Light was not built of granite.",
        "The first keeper of the Corran Light was Hanne Voss.",
    ],
)
def test_a_contradicted_sentence_is_left_out(ws, said):
    assert check_prose(ws, said, PASSAGES) == []


@pytest.mark.parametrize(
    "said",
    [
        "The Corran Light was closed in 1952.",
        "The tower of the Corran Light was built of Aberdeen granite.",
        "The tower of the Corran Light is 38 metres tall and painted red.",
        "The Corran Light was first lit in 1874, after a shipwreck.",
    ],
)
def test_an_addition_or_a_borrowed_fact_is_never_cited(ws, said):
    assert not any(sentence.citations for sentence in check_prose(ws, said, PASSAGES))


def test_the_answer_comes_first_and_inventions_last(ws, language_model):
    direct, invented = "The Corran Light's tower is 38 metres tall.", "Puffins nest on the cliffs in spring."
    language_model.says(f"{invented} {LIT} **{direct[:-1]}** [1]. The tower is 61 metres tall.")
    reworded = reword(ws, HOW_TALL, ANSWER, PASSAGES)
    assert reworded.sentences == (
        replace(ANSWER[0], text=direct),
        quoted(LIGHT, LIT),
        Sentence(invented, Origin.SUGGESTION, None),
    )
    assert "Left out 1 sentence" in reworded.notes[0]


def test_words_that_lose_the_answer_give_way_to_the_source(ws, language_model):
    language_model.says("The tower of the Corran Light was built of granite.")
    assert reword(ws, HOW_TALL, ANSWER, PASSAGES).sentences == ANSWER


def test_code_and_the_sentence_that_announces_it_are_kept(ws, language_model):
    code = "```sh\nlampctl restart --warm\n```"
    manual = served("Lamp manual", f"To restart the lamp, run this command:\n\n{code}")
    answer = quoted(manual, "To restart the lamp, run this command:"), quoted(manual, code)
    language_model.says("Run this:\n\n```\nlampctl restart --warm\n```\n\n```\nlampctl wipe\n```")
    assert reword(ws, "How do I restart the lamp?", answer, [whole(manual)]).sentences == (
        *answer,
        Sentence("```\nlampctl wipe\n```", Origin.SUGGESTION, None),
    )


def test_a_memory_stays_user_provided(ws, language_model):
    memory = Sentence("My favourite tea is rooibos.", Origin.USER_PROVIDED, 0.9)
    unconfirmed = Sentence("My favourite tea is sencha.", Origin.SUGGESTION, None)
    language_model.says("Your favourite tea is rooibos.")
    reworded = reword(ws, "What is my favourite tea?", [memory, unconfirmed], [])
    assert reworded.sentences == (replace(memory, text="Your favourite tea is rooibos."), unconfirmed)
    assert "sencha" not in language_model.received


def test_an_unknown_answer_gets_only_suggestions(ws, language_model):
    language_model.says(f"The passages do not say. {LIT} Such works were usually paid for by harbour dues.")
    assert reword(ws, "Who paid for the Corran Light?", [], PASSAGES).sentences == (
        Sentence("Such works were usually paid for by harbour dues.", Origin.SUGGESTION, None),
    )


def test_only_what_the_model_received_supports_it(ws, language_model):
    hidden = span_of(LIGHT, KEEPER)
    masked = replace(LIGHT, text=mask(LIGHT.text, [hidden]), masks=(hidden,))
    filler = [whole(served(f"Tides {number}", "The tide turns. " * 60)) for number in range(30)]
    beyond = served("Edda Voss", "Edda Voss was born in Harnes. " + "She rowed. " * 200)
    language_model.says(f"{KEEPER} Edda Voss was born in Harnes.")
    reworded = reword(ws, HOW_TALL, ANSWER, [*filler, whole(beyond), whole(masked)])
    context, _, question = language_model.received.rpartition("Question: ")
    assert len(context) <= MAX_CONTEXT_CHARS and question == HOW_TALL
    assert HEIGHT in context and "Voss" not in context
    assert [sentence for sentence in reworded.sentences if sentence.citations] == list(ANSWER)


def test_half_a_sentence_supports_nothing(ws):
    text = served("Rumours", "It is untrue that the lamp burns whale oil.")
    half = span_of(text, "the lamp burns whale oil.")
    assert not any(sentence.citations for sentence in check_prose(ws, "The lamp burns whale oil.", [(text, half)]))


def test_a_failure_falls_back_and_says_so(ws, language_model):
    language_model.replies(Reply("", 503))
    reworded = reword(ws, HOW_TALL, ANSWER, PASSAGES)
    assert reworded.sentences == ANSWER and "HTTP 503" in reworded.notes[0]


def test_a_reply_is_cut_into_whole_statements():
    reply = "Yes. According to the passage, the lamp is lit.\n\n- The lamp is lit.\n- Is it? Use a[1] here. It is not"
    assert statements_in_reply(reply, cut_short=True) == ["The lamp is lit.", "Use a[1] here."]


@pytest.mark.parametrize(
    ("premise", "claim", "kept"),
    [
        ("Edda Voss trained Olav Brenn.", "Olav Brenn trained Edda Voss.", False),
        ("Edda Voss trained Olav Brenn.", "Olav Brenn was trained by Edda Voss.", True),
        ("Boats sail from Harnes to Tarn.", "Boats sail from Tarn to Harnes.", False),
        ("Boats call at Harnes and Tarn.", "Boats call at Tarn and Harnes.", True),
        ("Old Granite is the Corran Light.", "The Corran Light is Old Granite.", True),
        ("The reef has 12 buoys and 3 beacons.", "The reef has 3 buoys and 12 beacons.", False),
        ("The reef has 12 buoys and 3 beacons.", "The reef has 3 beacons and 12 buoys.", True),
        ("The lamp burns oil.", "The lamp doesn't burn oil.", False),
        ("The lamp never burned oil, and it is electric.", "The lamp burned oil.", False),
        ("The lamp never burned oil, and it is electric.", "The lamp is electric.", True),
        ("The lamp was lit on 3 May 1874.", "The lamp was lit for 3 years.", False),
        ("Edda Voss was a keeper.", "Edda Voss was the only keeper.", False),
        ("Fog may delay the boat.", "Fog delays the boat.", False),
        ("Fog may delay the boat.", "Fog can delay the boat.", True),
    ],
)
def test_details_are_checked_without_a_model(premise, claim, kept):
    assert keeps_details(claim, premise) is kept


def test_a_pronoun_cannot_move_a_fact_to_another_subject(ws):
    assert not check_prose(ws, f"{LIT} It was closed in 1952.", PASSAGES)[-1].citations
    assert check_prose(ws, "A chapel stands nearby. It was closed in 1952.", PASSAGES)[-1].citations


def test_shared_memory_keeps_its_generic_words(ws, language_model):
    shared = Sentence("From shared memory: The lamp needs a restart after storms.", Origin.RETRIEVED, 0.8)
    language_model.says("The lamp needs a restart after storms.")
    assert reword(ws, "What does the lamp need after storms?", [shared], []).sentences == (shared,)


@pytest.mark.parametrize(
    "said",
    [
        "Olav Brenn designed the Corran Light.",
        "The Corran Light was first lit in 1874 because its tower was built of granite.",
    ],
)
def test_true_facts_are_not_stitched_into_a_new_one(ws, said):
    network = served("Telegraphs", "The coastal telegraph was a network designed and directed by Olav Brenn.")
    assert not any(sentence.citations for sentence in check_prose(ws, said, [*PASSAGES, whole(network)]))


def test_a_sentence_leaves_with_the_one_that_it_continues(ws):
    assert check_prose(ws, "The tower was not built of granite. This kept the cost down.", PASSAGES) == []


def test_talk_about_the_passages_is_removed():
    reply = "The passage states that the lamp is lit. The passage does not say when. The passage was dug in 1874."
    assert statements_in_reply(reply) == ["The lamp is lit.", "The passage was dug in 1874."]
