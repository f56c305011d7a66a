from vouch.answer.statements import can_answer, sequel, statements_from
from vouch.records import Span


def statements(text):
    return statements_from(text, Span(0, len(text)), [])


def after_first(text, explaining=False):
    found = statements(text)
    return [each.span.of(text) for each in sequel(found[0], found, text, explaining=explaining)]


def test_a_passage_cut_inside_a_sentence_gives_the_whole_sentence():
    text = "# Oars\n\nAsh is light. An oar is cut from a single\nplank of ash."
    (found,) = statements_from(text, Span(text.index("single"), len(text)), [])
    assert found.span.of(text) == "An oar is cut from a single\nplank of ash."


def test_table_rows_can_answer_but_code_and_questions_cannot():
    text = "# Oars\n\n| ash | 2 kg |\n\n```\nrow()\n```\n\nWho cuts them? Nobody knows."
    assert [s.span.of(text) for s in statements(text) if can_answer(s, text)] == ["| ash | 2 kg |", "Nobody knows."]


def test_a_faq_s_question_stays_with_its_answer():
    text = "# Oars\n\nCan I varnish an oar?\n\nYes. Leave the grip bare."
    assert [s.span.of(text) for s in statements(text)] == ["Can I varnish an oar?\n\nYes.", "Leave the grip bare."]


def test_a_sentence_brings_the_list_that_it_announces_and_no_more():
    assert after_first("# Oars\n\nTwo woods serve:\n\n- ash\n- spruce\n\nOak is too heavy.") == ["ash", "spruce"]


def test_an_explanation_runs_on_within_its_paragraph():
    text = "# Oars\n\nSand the blade. Then oil it.\n\nBoats leak."
    assert (after_first(text), after_first(text, explaining=True)) == ([], ["Then oil it."])
