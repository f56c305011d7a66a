from datetime import timedelta

import pytest

from support.bench import OPERATOR, START
from support.shelves import pages
from vouch.gates.drift import measure
from vouch.health.status import check_health
from vouch.records import Role, User
from vouch.store.gates.drift import Arrived, FetchVolume, History

USUAL = [Arrived(4000, False)] * 20


def measured(volumes, latest=(), backlogs=None, days=None):
    days, backlogs = days or range(len(volumes)), backlogs or [0] * len(volumes)
    fetches = [FetchVolume(START + timedelta(day), *rest) for day, *rest in zip(days, volumes, backlogs, strict=True)]
    return {name: each.value for name, each in measure(History("s", fetches, latest, USUAL)).items()}


def test_a_jump_is_measured_against_the_usual_and_never_against_the_first_fetch():
    latest = [Arrived(400, number < 6) for number in range(10)]
    assert measured([200, 2, 4, 1, 40], latest) == {"volume_ratio": 10, "length_ratio": 0.1, "reject_rate_rise": 0.6}


def test_a_flood_counts_in_full_though_most_of_it_is_left_for_later():
    assert measured([5, 5, 5, 5, 10], backlogs=[0, 0, 0, 0, 490]) == {"volume_ratio": 100}


@pytest.mark.parametrize(
    "case",
    [
        {"volumes": [3, 1, 90], "latest": [Arrived(9, True)] * 90},
        {"volumes": [1, 1, 1, 1, 1, 200, 200], "backlogs": [0, 0, 0, 0, 0, 900, 700]},
        {"volumes": [9, 0, 0, 0, 4], "latest": [Arrived(9, True)] * 4},
    ],
    ids=["a new source", "a backlog", "small counts"],
)
def test_nothing_is_measured_with_little_to_go_on(case):
    assert measured(**case) == {}


def test_what_piled_up_during_a_pause_is_no_jump():
    assert measured([50, 4, 4, 4, 80], days=[0, 1, 2, 3, 23]) == {"volume_ratio": 1}


def test_a_flood_warns_those_who_may_see_the_source_and_is_served_all_the_same(bench, ws):
    files = list(pages("bees", 15).items())
    for day in range(4):
        bench.add_folder("notes", dict(files[: day + 1]), readers=["bea"])
        bench.day(day).run()
    assert check_health(ws, OPERATOR).concerns == ()

    bench.add_folder("notes", dict(files), readers=["bea"])
    bench.day(4).run()

    (concern,) = check_health(ws, OPERATOR).concerns
    assert (concern.code, "notes" in concern.summary) == ("drift", True)
    assert "11 documents were new, changed or gone, where up to 1 is usual" in concern.advice
    assert all(document.served_version for document in bench.documents())
    assert "notes" not in repr(check_health(ws, User("ada", Role.REVIEWER)))
    assert "drift" not in [concern.code for concern in check_health(bench.day(12).ws, OPERATOR).concerns]
