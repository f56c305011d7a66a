import threading
from contextlib import ExitStack, contextmanager

import pytest

from support.bench import OPERATOR
from support.shelf import shelve
from support.shelves import pages
from support.texts import BREAD, LIGHTHOUSE
from support.traces import traces
from vouch import Vouch, withdrawal
from vouch.errors import ForbiddenError, ModelError, NotFoundError, VouchError
from vouch.records import Role, User
from vouch.store.wiki import articles
from vouch.vetting import rejudge

RIVAL = """# Lights of the west coast

Walkers on the coast path can see three lighthouses in one afternoon. The Corran Light was first lit in 1902."""


@contextmanager
def locked_elsewhere(ws, *names):
    held, done = threading.Event(), threading.Event()

    def hold():
        with ExitStack() as locks:
            for name in names:
                locks.enter_context(ws.store.lock(name))
            held.set()
            done.wait()

    thread = threading.Thread(target=hold)
    thread.start()
    held.wait()
    try:
        yield
    finally:
        done.set()
        thread.join()


def test_a_tombstone_outlasts_fetches_until_it_is_lifted(bench, site, vouch):
    url = site.serve_page("/light", LIGHTHOUSE)
    bench.add_source("light", url)
    bench.run()

    assert vouch("withdraw", url, "--reason", "retracted", "--dry-run")["receipt"]["id"] is None
    assert vouch.finds("Corran Light", "1874") and vouch("receipts") == []

    done = vouch("withdraw", url, "--reason", "retracted")
    bench.day(1).run()

    assert (done["status"], done["served_version"]) == ("withdrawn", None)
    assert [(reader["door"], reader["times"]) for reader in done["receipt"]["readers"]] == [("cli", 1)]
    assert vouch("search", "Corran Light") == [] and site.statuses("/light") == [200]
    assert vouch("reinstate", url)["served_version"] == 1
    assert [(each["action"], each["reason"]) for each in vouch("receipts")] == [
        ("reinstate", None),
        ("withdraw", "retracted"),
    ]
    assert "is not withdrawn" in vouch.attempt("reinstate", url).err


def test_a_hold_goes_with_its_evidence_while_a_run_holds_every_lock(bench, ws):
    bench.add_folder("office", {"light.md": LIGHTHOUSE})
    bench.add_folder("guide", {"rival.md": RIVAL}, tier="standard")
    bench.run()
    light, rival = bench.document("light.md"), bench.document("rival.md")
    assert rival.reason == "contradicted"
    assert withdrawal.preview(ws, OPERATOR, light.id).receipt.rejudged == (rival.id,)

    with locked_elsewhere(ws, "ingest", "vetting", "wiki"):
        done = withdrawal.withdraw(ws, OPERATOR, light.id, "wrong")

    assert done.receipt.released == (rival.id,) and bench.document("rival.md").served_version == 1

    withdrawal.reinstate(ws, OPERATOR, light.id)

    with Vouch(ws.home) as kb:
        again = kb.document(rival.id)
    assert (again.status, again.reason, again.served_version) == ("held", "contradicted", None)
    assert "contradicted" in [claim.verdict for claim in again.claims]


def test_the_wiki_folder_forgets_it_while_a_publish_holds_the_lock(bench, ws):
    bench.add_folder("notes", pages("bees", 15) | pages("trains", 15))
    bench.run(until="wiki")
    assert traces(ws.home / "wiki", "Brayling")

    with locked_elsewhere(ws, "wiki"):
        for name in ("bees-1.md", "trains-1.md"):
            withdrawal.withdraw(ws, OPERATOR, bench.document(name).id, "wrong")

    assert traces(ws.home / "wiki", "Brayling") == [] and traces(ws.home / "wiki", "Dunmere")


def test_a_receipt_gives_titles_only_while_they_may_be_shown(bench, ws):
    bench.add_folder("notes", pages("bees", 15) | pages("trains", 15) | {"light.md": LIGHTHOUSE})
    bench.add_folder("guide", {"rival.md": RIVAL}, tier="standard")
    bench.run(until="wiki")
    light, rival = bench.document("light.md").id, bench.document("rival.md").id
    with ws.store.read() as db:
        article = next(each for each in articles.in_service(db).values() if each.name.document_id != light)

    def words(receipt):
        return " ".join(withdrawal.describe(ws, OPERATOR, receipt))

    released = withdrawal.withdraw(ws, OPERATOR, light, "wrong").receipt
    foreseen = withdrawal.preview(ws, OPERATOR, article.name.document_id).receipt
    assert f"Released from review: “Lights of the west coast” ({rival})." in words(released)
    assert f"“{article.name.text}” ({article.article_id})" in words(foreseen)

    with locked_elsewhere(ws, "wiki"):  # So that the article is not named afresh.
        withdrawal.withdraw(ws, OPERATOR, article.name.document_id, "wrong")
    assert article.article_id in words(foreseen) and f"“{article.name.text}”" not in words(foreseen)
    withdrawal.withdraw(ws, OPERATOR, rival, "wrong", purge=True)
    assert f"Released from review: {rival}." in words(released)


def test_a_source_demoted_meanwhile_does_not_return_unreviewed(bench, ws):
    folder = bench.add_folder("notes", {"bread.md": BREAD})
    bench.run()
    withdrawal.withdraw(ws, OPERATOR, bench.document("bread.md").id, "doubtful")
    bench.add_source("notes", folder, "folder", tier="untrusted", enabled=True)
    bench.run()

    done = withdrawal.reinstate(ws, OPERATOR, bench.document("bread.md").id)

    assert (done.status, done.reason, done.served_version) == ("held", "untrusted", None)


def test_a_failure_leaves_it_out_of_service_and_is_resumed(bench, ws, monkeypatch):
    bench.add_folder("notes", {"bread.md": BREAD})
    bench.run()
    bread = bench.document("bread.md").id

    def broken(*_):
        raise ModelError("The model is missing.")

    with monkeypatch.context() as patch, pytest.raises(VouchError, match=r"The model is missing\. Repeat"):
        patch.setattr(rejudge, "rejudge", broken)
        withdrawal.withdraw(ws, OPERATOR, bread, "stale")
    assert bench.document("bread.md").served_version is None

    withdrawal.withdraw(ws, OPERATOR, bread, "stale")

    (receipt,) = withdrawal.list_receipts(ws, OPERATOR)
    assert receipt.finished_at is not None


def test_roles_and_readers_bound_who_may_act_and_what_they_learn(bench, ws):
    bench.add_folder("open", {"bread.md": BREAD})
    bench.add_folder("closed", {"copy.md": BREAD}, readers=["grace"])
    bench.run()
    bread, copy, reviewer = bench.document("bread.md").id, bench.document("copy.md").id, User("ada", Role.REVIEWER)

    with pytest.raises(ForbiddenError):
        withdrawal.withdraw(ws, User("bo", Role.READER), bread, "no")
    with pytest.raises(ForbiddenError):
        withdrawal.withdraw(ws, reviewer, bread, "no", purge=True)
    with pytest.raises(NotFoundError):
        withdrawal.withdraw(ws, reviewer, copy, "no")
    assert withdrawal.withdraw(ws, reviewer, bread, "stale").receipt.duplicates == ()
    withdrawal.withdraw(ws, OPERATOR, copy, "stale")
    assert [each.subject for each in withdrawal.list_receipts(ws, reviewer)] == [bread]


def test_the_audit_log_shows_a_withdrawal_that_was_rewritten(bench, vouch, ws):
    vouch("withdraw", shelve(bench, "bread", BREAD), "--reason", "stale")
    assert vouch("audit", "verify")["problem"] is None

    with ws.store.write() as db:
        db.exec_driver_sql("update audit set who = 'someone else' where action = 'document.withdrawn'")

    ended = vouch.attempt("audit", "verify")
    assert ended.status == 1 and "was changed" in ended.out
