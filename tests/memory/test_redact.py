import pytest

from support.confidences import CASES, IMPERSONAL
from vouch.memory.redact import redact
from vouch.memory.third_person import third_person
from vouch.models import Models
from vouch.settings import Settings

MODELS, USERS = Models(Settings()), ["ada", "ben", "mark"]


@pytest.mark.parametrize(("text", "personal", "useful"), CASES)
def test_people_go_and_the_rest_stays(text, personal, useful):
    redacted = redact(MODELS, text, USERS)
    assert [detail for detail in personal.split("|") if detail in redacted] == []
    assert [detail for detail in useful.split("|") if detail not in redacted] == []


@pytest.mark.parametrize("text", IMPERSONAL)
def test_a_statement_about_nobody_is_untouched(text):
    assert redact(MODELS, text, USERS) == text


def test_a_user_s_name_goes_however_little_it_sounds_like_one():
    users = ["quill.works@example.org", "r2d2", "will"]
    redacted = redact(MODELS, "r2d2 and QUILL will restart the router.", users)
    assert redacted == "Some people will restart the router."


@pytest.mark.parametrize(
    ("text", "redacted"),
    [
        ("ask hope adeyemi before you touch terraform", "ask someone before you touch terraform"),
        ("chris wood left the company", "Someone left the company"),
        ("Friday Mensah signs the purchase orders.", "Someone signs the purchase orders."),
        ("Blessing Okoro reset the router.", "Someone reset the router."),
        ("Invite Priya to the review.", "Invite someone to the review."),
        ("Dave is a machine at closing tickets.", "Someone is a machine at closing tickets."),
    ],
)
def test_a_name_goes_whole_and_its_neighbours_stay(text, redacted):
    assert redact(MODELS, text, USERS) == redacted


def test_a_name_beyond_the_model_s_window_goes():
    assert redact(MODELS, "+-" * 300 + " Tom Baker broke the lift.", USERS).endswith("- someone broke the lift.")


@pytest.mark.parametrize(
    ("first", "third"),
    [
        ("I always carry my keys.", "Kim always carries Kim's keys."),
        ("What did I say we need", "What did Kim say the team needs"),
        ("Where am I?", "Where is Kim?"),
        ("I've read my.cnf and the I/O log of us-east-1.", "Kim has read my.cnf and the I/O log of us-east-1."),
        ("Tom and I agree.", "Tom and Kim agree."),
    ],
)
def test_the_first_person_is_retold(first, third):
    assert third_person(first, "Kim", "the team") == third
