"""Parts, inference, disagreement and questions back, with the real models."""

import pytest

from support.shelf import shelve
from support.texts import BREAD, CANAL, LIGHTHOUSE
from vouch.access.accounts import add_user
from vouch.access.users import find_user, local_operator
from vouch.answer.asking import ask
from vouch.answer.locating import locate
from vouch.answer.plain_text import plain_text
from vouch.errors import UsageError
from vouch.memory import remember
from vouch.pipeline.add import add_note
from vouch.records import NoteKind, Origin, Role

HEIGHT = "How tall is the tower of the Corran Light?"
DESIGNED = LIGHTHOUSE + " The engineer Maren Oake designed the Corran Light."
BIRTH = "# Maren Oake\n\nMaren Oake was born in the village of Tolby."
BIRTHPLACE = "Where was the engineer who designed the Corran Light born?"
SKERROW = "# The Skerrow Light\n\nThe Skerrow Light was first lit in 1902. The Skerrow Light is 150 feet tall."


def said(answer):
    return " ".join(sentence.text for sentence in answer.sentences)


def served(bench, *texts, **entry):
    for number, text in enumerate(texts):
        shelve(bench, f"page{len(bench.sources)}-{number}", text, source=f"source{len(bench.sources)}", **entry)
    return bench.ws


def person(name, work, town):
    return f"# {name}\n\n{name} is a {work}. {name} lives in {town}."


def test_each_part_is_answered_and_the_one_that_is_not_is_named(bench):
    ws = served(bench, LIGHTHOUSE, CANAL)
    question = "When was the Corran Light first lit, and how tall is its tower? Who dug the Wendle canal?"
    answer, location = ask(ws, question), locate(ws, question)
    assert "1874" in answer.sentences[0].text and "38 metres" in answer.sentences[1].text
    assert answer.notes == ("Nothing answers “Who dug the Wendle canal?”",)
    assert [part.locality for part in location.parts] == ["retrieved", "retrieved", "generated"]
    assert (location.locality, location.confidence) == ("generated", None)


def test_a_description_is_bridged_with_both_citations_and_less_confidence(bench):
    ws = served(bench, DESIGNED, BIRTH)
    first = ask(ws, BIRTHPLACE).sentences[0]
    assert first.origin is Origin.INFERRED and "Tolby" in first.text
    assert len({cited.document for cited in first.citations}) == 2
    assert first.confidence < ask(ws, "Where was Maren Oake born?").sentences[0].confidence
    assert locate(ws, BIRTHPLACE).locality == "inferred"


def test_a_bridge_needs_both_of_its_ends(bench):
    ws = served(bench, DESIGNED, BIRTH.replace("Maren Oake", "Edda Voss"))
    served(bench, BIRTH, readers=["ada"])
    assert ask(ws, BIRTHPLACE).status == "unknown"


def test_a_comparison_quotes_both_sides(bench):
    answer = ask(served(bench, LIGHTHOUSE, SKERROW), "Which is taller, the Corran Light or the Skerrow Light?")
    assert answer.sentences[0].origin is Origin.INFERRED and "150 feet" in said(answer) and "38 metres" in said(answer)


def test_sources_that_disagree_are_both_shown(bench):
    served(bench, LIGHTHOUSE)
    ws = served(bench, "# Lights\n\nThe tower of the Corran Light is 52 metres tall.", tier="standard")
    answer = ask(ws, HEIGHT)
    (disagreement,) = answer.disagreements
    assert "38" in disagreement.sentence.text and "52" in disagreement.against.text
    assert "[RETRIEVED] Against this: The tower of the Corran Light is 52" in plain_text(answer)
    assert disagreement.against.confidence < disagreement.sentence.confidence
    assert disagreement.against.confidence + disagreement.sentence.confidence < 1


@pytest.mark.parametrize(
    ("other", "disagrees"),
    [
        ("Edda Voss was the architect responsible for the Corran Light.", True),
        ("Edda Voss designed the lantern of the Corran Light.", False),
        ("Edda Voss designed the Corran Light Museum.", False),
    ],
)
def test_other_words_can_disagree_but_a_narrower_subject_does_not(bench, other, disagrees):
    answer = ask(served(bench, DESIGNED, f"# Lights\n\n{other}"), "Who designed the Corran Light?")
    assert answer.status == "answered" and bool(answer.disagreements) == disagrees


def test_a_part_that_two_things_have_gets_a_question_back(bench):
    ws = served(bench, LIGHTHOUSE)
    assert "38" in said(ask(ws, "How tall is the tower?"))
    served(bench, "# The Skerrow Light\n\nThe tower of the Skerrow Light is 52 metres tall.")
    options = ask(ws, "How tall is the tower?").options
    assert options == (HEIGHT, HEIGHT.replace("Corran", "Skerrow"))


def test_a_description_within_one_page_brings_that_page(bench):
    ws = served(bench, SKERROW + " The engineer Edda Voss designed it after a wreck.", LIGHTHOUSE)
    assert "1902" in plain_text(ask(ws, "When was the light designed by Edda Voss first lit?"))
    assert ask(ws, "When was the light designed by Otto Brandt first lit?").status == "unknown"


def test_one_question_about_two_things_is_answered_for_each(bench):
    answer = ask(served(bench, LIGHTHOUSE, SKERROW), "How tall are the Corran Light and the Skerrow Light?")
    assert "38 metres" in said(answer) and "150 feet" in said(answer)


@pytest.mark.parametrize(
    "other", ["The tower of the Corran Light is 125 feet tall.", "The tower of the Skerrow Light is 52 metres tall."]
)
def test_another_unit_or_another_subject_is_no_disagreement(bench, other):
    answer = ask(served(bench, LIGHTHOUSE, f"# Lights\n\n{other}"), HEIGHT)
    assert answer.status == "answered" and not answer.disagreements


def test_the_message_comes_before_the_documents_and_the_difference_is_shown(bench):
    answer = ask(served(bench, LIGHTHOUSE), f"The tower of the Corran Light is 45 metres tall. {HEIGHT}")
    assert [sentence.origin for sentence in answer.sentences] == [Origin.USER_PROVIDED, Origin.RETRIEVED]
    assert answer.notes == ("Your message and the documents differ.",)


def test_scene_setting_gives_a_pronoun_its_subject_and_is_no_answer(bench):
    (sentence,) = ask(served(bench, LIGHTHOUSE), "I sailed past the Corran Light. When was it first lit?").sentences
    assert sentence.origin is Origin.RETRIEVED and "1874" in sentence.text


def test_a_name_that_fits_several_is_asked_about_unless_the_question_picks_one(bench):
    ws = served(bench, person("Noor Vale", "vet", "Tolby"), person("Noor Haddad", "baker", "Hethe"))
    answer = ask(ws, "Where does Noor live?")
    assert (answer.status, answer.sentences) == ("ambiguous", ())
    assert answer.options == ("Where does Noor Haddad live?", "Where does Noor Vale live?")
    assert "Tolby" in said(ask(ws, answer.options[1]))
    assert "Hethe" in said(ask(ws, "Where does Noor the baker live?"))
    assert ask(ws, "Where does she live?").options == answer.options


def test_a_namesake_that_the_asker_may_not_read_is_not_offered(bench):
    served(bench, person("Noor Haddad", "baker", "Hethe"), readers=["ada"])
    ws = served(bench, person("Noor Vale", "vet", "Tolby"))
    assert "Tolby" in said(ask(ws, "Where does Noor live?"))
    assert ask(ws, "Where does she live?").notes == ("Taking “she” to be Noor Vale.",)


@pytest.mark.parametrize("question", ["When was it first lit?", "And why?", "Tell me more.", "What about the other?"])
def test_a_follow_up_that_cannot_stand_alone_gets_a_question(bench, question):
    answer = ask(served(bench, LIGHTHOUSE), question)
    assert (answer.status, answer.sentences) == ("ambiguous", ()) and "?" in plain_text(answer)


def test_locate_keeps_to_a_kind_of_note(bench):
    ws = served(bench, BREAD)
    add_note(ws, local_operator(), "We chose oak for the new lock gates.", NoteKind.DECISION, None, ())
    question = "What did we choose for the new lock gates?"
    assert [locate(ws, question, kind=kind).locality for kind in ("Decision", "fact")] == ["retrieved", "generated"]
    with pytest.raises(UsageError, match="decision"):
        locate(ws, question, kind="rumour")


def test_shared_memory_does_not_lead_where_a_document_says_otherwise(bench):
    ws = served(bench, LIGHTHOUSE)
    add_user(ws, local_operator(), "ben", Role.READER)
    ben = find_user(ws, "ben")
    remember(ws, ben, "The tower of the light at Hethe Sound is 70 metres tall.", shared=True)
    first, second = ask(ws, "How tall is the tower of the light at Hethe Sound?", ben).sentences
    assert "38" in first.text and "70" in second.text and second.confidence < first.confidence
