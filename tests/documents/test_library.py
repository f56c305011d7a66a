from datetime import timedelta

import pytest

from support.shelf import shelve
from support.shelves import pages
from vouch.answer.feedback import note_read
from vouch.documents import library
from vouch.documents.library import Wanted
from vouch.documents.recommendations import recommend
from vouch.errors import NotFoundError
from vouch.records import Content, Role, Status, Tier, User
from vouch.store.documents import documents, versions
from vouch.wiki.publishing import publish
from vouch.wiki.timeline import timeline, trends

ADA, BEN = User("ada", Role.READER), User("ben", Role.REVIEWER)


def stock(bench, subject, count, first=0, **more):
    return [shelve(bench, name, text, **more) for name, text in pages(subject, count, first).items()]


def read(ws, user, document_id):
    note_read(ws, user, [library.open_document(ws, user, document_id).served.version_id], "dashboard")


def found(ws, user, page=0, **wanted):
    return [entry.id for entry in library.browse(ws, user, Wanted(**wanted), page).entries]


def test_pages_cover_every_document_once_and_filters_narrow_them(bench, ws):
    bees = stock(bench, "bees", 12)
    trains = stock(bench.day(1), "trains", 11, source="rail", tier="standard")
    listed = found(ws, ADA) + found(ws, ADA, 1)
    assert (set(listed[:11]), set(listed[11:]), len(listed)) == (set(trains), set(bees), 23)
    assert set(found(ws, ADA, tier=Tier.STANDARD)) == set(found(ws, BEN, source="rail")) == set(trains)
    assert found(ws, ADA, words="CORVE bees") == [bees[2]]
    assert found(ws, ADA, words="%") == found(ws, ADA, words="b_es") == []


def test_a_reader_sees_no_sign_of_what_is_not_served(bench, ws):
    kept, withdrawn = stock(bench, "bees", 2)
    with ws.store.write() as db:
        documents.set_state(db, withdrawn, "withdrawn", ws.now())
        versions.add(db, kept, Content("Waiting", "Not vetted."), Tier.VERIFIED, versions.Arrival("", ws.now()))
    (entry,) = library.browse(ws, ADA, Wanted()).entries
    assert (entry.title, entry.status) == ("The bees of Aldmoor", Status.ADMITTED)
    assert found(ws, ADA, words="Waiting") == found(ws, ADA, status=Status.WITHDRAWN) == []
    assert found(ws, BEN, words="Waiting") == [kept]
    assert found(ws, BEN, status=Status.WITHDRAWN) == [withdrawn]
    with pytest.raises(NotFoundError):
        library.open_document(ws, ADA, withdrawn)


def test_recommendations_follow_recent_reading_and_say_why(bench, ws):
    bees, trains, _ = stock(bench, "bees", 3), stock(bench, "trains", 3), stock(bench, "stars", 3)
    read(ws, ADA, bees[0])
    read(bench.day(60).ws, ADA, trains[0])
    suggested = recommend(ws, ADA, 4)
    assert {each.document for each in suggested[:2]} == set(trains[1:])
    assert suggested[0].why.startswith("You read “The trains of Aldmoor”")
    assert not {bees[0], trains[0]} & {each.document for each in suggested}
    assert recommend(ws, BEN) == recommend(ws, User("ada", Role.READER, service=True)) == []


def test_nothing_closed_is_recommended_or_given_as_a_reason(bench, ws):
    public = stock(bench, "bees", 2)
    (secret,) = stock(bench, "bees", 1, 5, source="closed", readers=["ada"])
    read(ws, BEN, public[0])
    read(ws, ADA, secret)
    assert [each.document for each in recommend(ws, BEN)] == [public[1]]
    assert {each.because for each in recommend(ws, ADA)} == {secret}
    bench.sources["closed"]["readers"] = ["cy"]
    bench.write_catalogue()
    assert recommend(ws, ADA) == []


def test_topics_have_a_timeline_without_gaps_and_a_trend(bench, ws):
    for subject, days_ago in (("bees", 3), ("trains", 45), ("stars", 400)):
        stock(bench, subject, 11, published_at=ws.now() - timedelta(days_ago))
    stock(bench, "bees", 1, 12, source="closed", readers=["ada"], published_at=ws.now())
    publish(ws)
    whole = timeline(ws)
    assert (whole.unit, len(whole.periods), sum(each.documents for each in whole.periods)) == ("month", 15, 33)
    rising, falling = trends(ws)
    assert (rising.recent, rising.direction, falling.earlier, falling.direction) == (11, "rising", 11, "falling")
    assert all("bees" in event.title for event in timeline(ws, rising.topic).latest)
    assert timeline(ws, "unknown").periods == ()
