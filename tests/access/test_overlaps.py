"""A restriction reaches whatever was built from a document, also where another source fetched it."""

from support.texts import BREAD, LIGHTHOUSE
from vouch.errors import StoreError
from vouch.records import Role
from vouch.sources.new_sources import try_source
from vouch.wiki import folder as wiki_folder

SECRET = "Zquill Pottery"
NOTE = f"# {SECRET}\n\nThe {SECRET} kiln was built in 1931. The {SECRET} kiln reaches 1,280 degrees on firing days.\n"
CLAIM = f"The {SECRET} kiln was built in 1931."


def written(path):
    return "".join(file.read_text() for file in path.rglob("*") if file.is_file())


def test_restricting_a_subfolder_takes_its_text_from_every_view_at_once(bench, ws, vouch, ada, ben, monkeypatch):
    share = bench.add_folder("share", {"bread.md": BREAD, "lighthouse.md": LIGHTHOUSE})
    (board := share / "board").mkdir()
    (board / "kiln.md").write_text(NOTE)
    bench.run("wiki")
    vouch("add", board / "kiln.md")
    assert SECRET in written(ws.home / "wiki") and vouch("verify", CLAIM)["evidence"]

    bench.add_source("board", board, "folder", readers=["ada"])
    assert not vouch.finds("kiln", SECRET, "--as", "ben") and vouch.finds("kiln", SECRET, "--as", "ada")
    left = written(ws.home / "wiki")
    assert "zquill" not in left.lower() and "lighthouse" in left.lower()
    assert vouch("verify", CLAIM)["evidence"] == []
    vouch("export", bench.folder / "export", "--as", "ben")
    assert SECRET not in written(bench.folder / "export")

    vouch("sources", "set", "board", "--reader", "everyone")
    assert SECRET in written(ws.home / "wiki")

    def full_disk(*_):
        raise StoreError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(wiki_folder, "_replace", full_disk)
        failed = vouch.attempt("sources", "set", "board", "--tier", "blocked")
        assert failed.status == 1 and "wiki/" in failed.err
        assert not vouch.finds("kiln", SECRET, "--as", "ada")
    vouch("docs", "list")
    assert SECRET not in written(ws.home / "wiki")
    assert "blocked" in vouch.attempt("add", board / "kiln.md").err


def test_evidence_that_a_wrong_catalogue_closes_releases_no_hold(bench, ws, vouch):
    bench.add_folder("survey", {"kiln.md": NOTE, "bread.md": BREAD})
    bench.add_folder("gazette", {"trip.md": f"# A trip\n\n{CLAIM.replace('1931', '1968')}\n"}, tier="standard")
    bench.run()
    assert bench.document("trip.md").status == "held"
    bench.sources["survey"]["reader"] = "ada"
    bench.write_catalogue()
    ended = vouch.attempt("withdraw", bench.document("bread.md").id, "--reason", "stale")
    assert ended.status == 1 and "sources.yml" in ended.err
    assert (bench.document("bread.md").status, bench.document("trip.md").status) == ("withdrawn", "held")


def test_a_preview_shows_an_admin_no_page_that_is_closed_to_them(bench, ws, site, person):
    pay = site.serve_page("/board/pay", f"{SECRET}\n{CLAIM}")
    bench.add_source("board", f"{site.url}/board/", "site", readers=["ada"])
    for name, count in (("ada", 1), ("eve", 0)):
        preview = try_source(ws, person(name, Role.ADMIN), pay, {}, lambda *_: None)
        assert len(preview.sample.documents) == count
        assert (SECRET in repr(preview)) == bool(count)
