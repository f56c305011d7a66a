import pytest

from vouch.answer.messages import is_fragment, loose_pronoun, read_message


@pytest.mark.parametrize(
    ("text", "questions"),
    [
        ("who dug the canal and when did it open", ["Who dug the canal?", "When did it open?"]),
        ("When and where was Oake born?", ["When was Oake born?", "Where was Oake born?"]),
        ("When was the lock closed, and why?", ["When was the lock closed?", "Why was the lock closed?"]),
        ("how tall is the tower? how old is the lamp?", ["How tall is the tower?", "How old is the lamp?"]),
        ("What is the difference between lists and tuples?", ["What is the difference between lists and tuples?"]),
        ("Could you tell me who dug the canal?", ["Who dug the canal?"]),
        ("canal locks", ["Canal locks?"]),
    ],
)
def test_a_message_is_split_into_its_questions(text, questions):
    assert list(read_message(text).questions) == questions


def test_statements_are_kept_apart_from_questions():
    message = read_message("My boat is two metres wide. Does it fit the lock?")
    assert (message.statements, message.questions) == (("My boat is two metres wide.",), ("Does it fit the lock?",))


@pytest.mark.parametrize(
    "question",
    [
        "Who built it?",
        "How tall is its tower?",
        "Where was she born?",
        "How do I install it?",
        "What does this key do?",
    ],
)
def test_a_pronoun_with_nothing_to_stand_for_is_loose(question):
    assert loose_pronoun(question)


@pytest.mark.parametrize(
    "question",
    [
        "How long does it take to fill a lock?",
        "Is it safe to seal the jar?",
        "What did Oake do before she retired?",
        "How do bees keep their queen warm?",
        "How do they make cheese?",
        "Why does it rain?",
        "What is NOT IN?",
        "What is Go?",
        "Where am I from?",
        "What is due this week?",
        "In her report, what did Oake propose?",
    ],
)
def test_a_question_that_stands_alone_is_left_alone(question):
    assert not loose_pronoun(question) and not is_fragment(question)
