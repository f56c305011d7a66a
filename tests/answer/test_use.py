"""Gaps, records of use, and flags."""

import pytest
from sqlalchemy import select, text

from support.shelf import shelve
from support.texts import CANAL, LIGHTHOUSE
from vouch.answer import feedback
from vouch.answer.asking import ask
from vouch.answer.gaps import count_gaps
from vouch.answer.locating import locate
from vouch.errors import NotFoundError, StoreError
from vouch.records import Role, User
from vouch.search.hits import search
from vouch.store.tables.use import gaps, queries, reads

ADA, BEN = User("ada", Role.READER), User("ben", Role.READER)
HEIGHT = "How tall is the tower of the Corran Light?"


def rows(ws, table):
    with ws.store.read() as db:
        return db.execute(select(table).order_by(table.c.id)).all()


def test_questions_gaps_and_who_was_served_what_are_recorded_without_their_words(bench):
    shelve(bench, "light", LIGHTHOUSE)
    ws = bench.ws
    ask(ws, HEIGHT, ADA, door="http")
    ask(ws, "Who painted the Corran Light?", BEN)
    search(ws, "granite reef", BEN)
    answered, unknown = rows(ws, queries)
    assert (answered.door, answered.status, answered.retrieved, unknown.status) == ("http", "answered", 1, "unknown")
    assert answered.relevance > 0.9 and unknown.confidence is None
    assert [gap.user_name for gap in rows(ws, gaps)] == ["ben"]
    assert [(read.user_name, read.manner) for read in rows(ws, reads)] == [("ada", "quoted"), *[("ben", "listed")] * 2]
    assert "painted" not in repr([rows(ws, table) for table in (queries, gaps, reads)])


def test_locating_and_then_asking_is_one_gap_and_it_is_the_asker_s(bench, vouch):
    shelve(bench, "light", LIGHTHOUSE)
    question = "Who painted the Corran Light?"
    locate(bench.ws, question, BEN)
    assert [count_gaps(bench.ws, user) for user in (ADA, BEN)] == [{}, {None: 1}]
    ask(bench.ws, question, BEN)
    ask(bench.ws, question, ADA)
    locate(bench.ws, HEIGHT, ADA, kind="decision")
    assert [count_gaps(bench.ws, user) for user in (ADA, BEN)] == [{None: 1}, {None: 1}]
    assert vouch("gaps") == [{"topic": None, "label": None, "gap_count": 2}]


def test_a_broken_index_is_an_error_and_no_gap(bench):
    shelve(bench, "light", LIGHTHOUSE)
    with bench.ws.store.write() as db:
        db.execute(text("DROP TABLE keywords"))
    with pytest.raises(StoreError):
        ask(bench.ws, HEIGHT)
    assert rows(bench.ws, gaps) == []


def test_flags_add_up_by_source_and_count_once_a_user(bench, vouch):
    light = shelve(bench, "light", LIGHTHOUSE)
    shelve(bench, "canal", CANAL)
    for user in (ADA, ADA, BEN):
        feedback.flag(bench.ws, user, [light], "The tower is taller.")
    vouch("flag", "https://library.example/canal?utm_source=mail#locks", "--reason", "Out of date.")
    assert vouch("flag")["sources"] == [{"id": "library", "flag_count": 3}]


def test_a_restricted_page_and_its_flags_do_not_exist_for_others(bench):
    light = shelve(bench, "light", LIGHTHOUSE, readers=["ada"])
    feedback.flag(bench.ws, ADA, [light])
    with pytest.raises(NotFoundError):
        feedback.flag(bench.ws, BEN, [light])
    assert [len(feedback.count_flags(bench.ws, user)) for user in (ADA, BEN)] == [1, 0]
