import pytest

from support.bench import OPERATOR
from support.site import Reply, html_page
from support.texts import BREAD, CANAL, LIGHTHOUSE
from vouch import withdrawal

TAMPERED = LIGHTHOUSE.replace("38 metres", "83 metres")


@pytest.fixture
def folder(bench):
    """A source that was sound on day 0, and on day 2 changed one page and added another."""
    folder = bench.add_folder("office", {"light.md": LIGHTHOUSE, "bread.md": BREAD})
    bench.run()
    bench.day(2).add_folder("office", {"light.md": TAMPERED, "canal.md": CANAL})
    bench.run()
    bench.day(3)
    return folder


def served(bench):
    return {each.url.rpartition("/")[2]: each.served_version for each in bench.documents()}


def test_it_goes_back_to_the_earlier_versions_names_the_readers_and_can_be_undone(bench, folder, vouch):
    vouch("users", "add", "ada")
    assert vouch.finds("Corran Light tower", "83 metres", "--as", "ada")
    words, before = ("sources", "quarantine", "office", "--since", "2026-05-05"), served(bench)
    foreseen = vouch(*words, "--dry-run")
    assert served(bench) == before and vouch("sources", "list")[0]["enabled"]

    receipt = vouch(*words)

    assert served(bench) == {"bread.md": 1, "canal.md": None, "light.md": 1}
    assert receipt["restored"] == foreseen["restored"] == [bench.document("light.md").id]
    assert {reader["user"] for reader in receipt["readers"]} == {"ada"}
    assert vouch.finds("Corran Light tower", "38 metres") and bench.run().fetched == ()
    assert "sources release office" in vouch.attempt("reinstate", bench.document("canal.md").id).err

    vouch("sources", "release", "office")

    assert served(bench) == before and vouch("sources", "list")[0]["enabled"]
    assert "not in quarantine" in vouch.attempt("sources", "release", "office").err


def test_enabling_a_cleaned_source_keeps_the_suspect_versions_out(bench, folder, vouch):
    vouch("sources", "quarantine", "office", "--since", "2026-05-05")
    (folder / "light.md").write_text(LIGHTHOUSE)

    vouch("sources", "enable", "office")
    bench.run()

    assert served(bench) == {"bread.md": 1, "canal.md": None, "light.md": 3}

    vouch("sources", "quarantine", "office", "--since", "2026-05-07")
    vouch("sources", "release", "office")

    assert served(bench) == {"bread.md": 1, "canal.md": None, "light.md": 3}, "a later false alarm undoes only itself"


def test_a_fetch_under_way_stores_nothing_more(bench, site, ws):
    def quarantined_while_answering(_):
        withdrawal.quarantine(ws, OPERATOR, "office", ws.now())
        return Reply(html_page(TAMPERED))

    site.routes["/light"] = quarantined_while_answering
    bench.add_source("office", f"{site.url}/light")
    bench.run()

    assert site.statuses("/light") == [200] and bench.documents() == []


@pytest.mark.parametrize(("since", "cause"), [("2031-01-01", "in the future"), ("Tuesday", "ISO"), ("", "empty")])
def test_a_wrong_time_is_refused(bench, vouch, since, cause):
    bench.add_folder("office", {})

    ended = vouch.attempt("sources", "quarantine", "office", "--since", since)

    assert ended.status == 2 and cause in ended.err and vouch("sources", "list")[0]["enabled"]
