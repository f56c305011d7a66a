"""What happened after a backup was made holds when it is restored."""

import json
import shutil

import pytest

from support.bench import OPERATOR, START, Bench
from support.shelf import shelve
from support.texts import BREAD, CANAL, LIGHTHOUSE, ORCHARD
from support.traces import traces
from vouch import withdrawal
from vouch.access.accounts import add_user, list_users, revoke_user
from vouch.access.tokens import authenticate, issue_local_token
from vouch.backup import back_up, restore, restorer, scheduled_backup
from vouch.catalogue.editor import editing
from vouch.catalogue.sync import Author, sync
from vouch.errors import StoreError
from vouch.records import Role
from vouch.workspace import open_workspace


@pytest.fixture
def file(tmp_path):
    return tmp_path / "safe" / "old.tar.gz"


@pytest.fixture
def new(tmp_path):
    return tmp_path / "new"


@pytest.fixture
def elsewhere(bench, database_url, request, monkeypatch):
    """Call before a restore, which on PostgreSQL wants a database with no tables."""

    def switch():
        if database_url:
            bench.set(database_url=request.getfixturevalue("postgres").database(migrated=False))
            monkeypatch.setenv("VOUCH_DATABASE_URL", bench.ws.settings.database_url)

    return switch


@pytest.fixture
def restoring_to_new(vouch, file, new, elsewhere):
    def run():
        elsewhere()
        return vouch("restore", file, "--home", new)

    return run


def statuses(vouch, home):
    return {each["url"].rpartition("/")[2][:7]: each["status"] for each in vouch("docs", "list", "--home", home)}


def test_purges_withdrawals_rejections_and_edits_hold(bench, vouch, file, new, restoring_to_new, tmp_path):
    texts = {"light.md": LIGHTHOUSE, "bread.md": BREAD, "canal.md": CANAL, "apple.md": ORCHARD, "shed.md": "A shed."}
    office = bench.add_folder("office", texts)
    bench.run(until="wiki")
    vouch("withdraw", office / "shed.md", "--reason", "A slip.")
    vouch("backup", file)
    vouch("reinstate", office / "shed.md")
    vouch("withdraw", office / "light.md", "--reason", "Private.", "--purge")
    vouch("withdraw", office / "bread.md", "--reason", "Stale.")
    vouch("review", "reject", office / "canal.md", "--reason", "Wrong.")
    (edited := tmp_path / "edited.md").write_text("# Apples\n\nThe orchard is closed.")
    vouch("review", "edit", office / "apple.md", "--file", edited)
    (ledger,) = file.parent.glob("vouch-ledger-*.json")

    done = restoring_to_new()

    assert done["applied"] == {"purged": 1, "withdrawn": 1, "rejected": 1, "held": 1, "reinstated": 1}
    assert [each["place"] for each in done["ledgers"]] == [str(ledger)] and traces(new, "Corran") == []
    assert not [word for word in ("Corran", "office", ".md", "Private", "tester") if word in ledger.read_text()]
    vouch("run", "--force", "--until", "index", "--home", new)
    served = [each["url"] for each in vouch("docs", "list", "--home", new) if each["served_version"]]
    assert served == [(office / "shed.md").as_uri()] and vouch("audit", "verify", "--home", new)["problem"] is None


def test_what_came_and_went_after_the_backup_is_not_fetched_again(bench, vouch, file, new, restoring_to_new):
    office = bench.add_folder("office", {"apple.md": ORCHARD})
    bench.run()
    vouch("backup", file)
    bench.add_folder("office", {"light.md": LIGHTHOUSE, "bread.md": BREAD})
    bench.run()
    vouch("withdraw", office / "light.md", "--reason", "Private.", "--purge")
    vouch("withdraw", office / "bread.md", "--reason", "Stale.")
    (office / "light.md").rename(office / "renamed.md")

    assert restoring_to_new()["applied"] == {"kept_out": 2}
    vouch("run", "--force", "--until", "index", "--home", new)

    out = {"purged:": "withdrawn", "bread.m": "withdrawn"}
    assert statuses(vouch, new) == {"apple.m": "admitted", **out} and traces(new, "Corran") == []
    vouch("reinstate", office / "bread.md", "--home", new)
    vouch("run", "--force", "--until", "index", "--home", new)
    assert statuses(vouch, new)["bread.m"] == "admitted"


def test_revocations_and_forgetting_hold(bench, ws, vouch, file, new, restoring_to_new):
    tokens = {name: add_user(ws, OPERATOR, name, Role.ADMIN) for name in ("ada", "ben", "cyd")}
    tokens["link"] = issue_local_token(ws)
    _, secret = (vouch("memory", "add", text, "--as", "ada") for text in ("I keep bees.", "My pin is Zyxwombat."))
    vouch("backup", file)
    for name in ("ben", "cyd"):
        revoke_user(ws, OPERATOR, name)
    add_user(bench.day(1).ws, OPERATOR, "cyd", reuse="new person")
    issue_local_token(ws)
    vouch("memory", "forget", secret["id"], "--as", "ada")

    assert restoring_to_new()["applied"] == {"revoked_users": 2, "revoked_tokens": 1, "forgotten_memories": 1}

    copy = open_workspace(new)
    assert [name for name, token in tokens.items() if authenticate(copy, token)] == ["ada"]
    assert [each.name for each in list_users(copy, OPERATOR) if not each.revoked_at] == ["ada"]
    assert [each["text"] for each in vouch("memory", "list", "--as", "ada", "--home", new)] == ["I keep bees."]
    assert traces(new, "Zyxwombat") == [] and '"ada"' not in next(file.parent.glob("*.json")).read_text()


def test_restrictions_blocks_and_quarantines_hold(bench, ws, vouch, file, new, restoring_to_new):
    for name, text in {"board": LIGHTHOUSE, "hacked": BREAD, "share": CANAL, "open": ORCHARD}.items():
        bench.add_folder(name, {f"{name}.md": text})
    bench.add_source("scam", "https://www.scam.example/", enabled=False)
    bench.run()
    for name in ("ada", "ben"):
        add_user(ws, OPERATOR, name)
    vouch("backup", file)
    bench.sources["board"] |= {"readers": ["ada", "newcomer"], "tier": "standard"}
    bench.blocked += ["scam.example", "unseen.example"]
    bench.add_source("inner", bench.folder / "share" / "inner", "folder", readers=["ada"])
    vouch("sources", "quarantine", "hacked", "--since", START.isoformat())

    done = restoring_to_new()

    catalogue = sync(open_workspace(new))
    assert (catalogue.sources[0].readers, catalogue.sources[0].tier) == (("ada",), "standard")
    assert catalogue.blocked == ("scam.example",) and len(done["notes"]) >= 2
    for reader, readable in (("ben", {"open"}), ("ada", {"open", "board"})):
        vouch("export", out := new.with_name(reader), "--as", reader, "--home", new)
        assert {json.loads(line)["id"] for line in (out / "sources.jsonl").read_text().splitlines()} == readable


@pytest.mark.sqlite
def test_a_backup_with_a_wrong_catalogue_is_restricted_all_the_same(bench, ws, vouch, file, new):
    bench.add_folder("board", {"light.md": LIGHTHOUSE})
    bench.run()
    ws.catalogue_path.write_text(ws.catalogue_path.read_text().replace("verified", "verifeid"))
    vouch("backup", file)
    bench.add_folder("board", {}, readers=["ada"])
    sync(ws)

    assert "closed until sources.yml changes" in restore(str(file), new).notes[0]
    assert vouch("search", "Corran Light", "--home", new) == []


@pytest.mark.parametrize(
    "blocked", ["", "blocked:\n", "blocked: []\n", "blocked: [a.example]\n", "blocked:\n  - a.example  # Spam.\n"]
)
def test_a_host_is_added_to_any_layout_of_the_list(ws, blocked):
    ws.catalogue_path.write_text(f"{blocked}sources: []\n")
    with editing(ws, Author("ann")) as editor:
        editor.block(["b.example"])
    assert set(sync(ws).blocked) == {"b.example", *(["a.example"] * ("a.ex" in blocked))}
    assert ("# Spam." in ws.catalogue_path.read_text()) == ("#" in blocked)


@pytest.mark.sqlite
@pytest.mark.parametrize("scheme", ["", "memory://"])
def test_workspaces_that_share_a_folder_keep_their_own_ledgers(tmp_path, scheme):
    benches = [Bench(tmp_path / name) for name in "ab"]
    for name, each in zip("ab", benches, strict=True):
        document = shelve(each, "light", LIGHTHOUSE)
        back_up(each.ws, OPERATOR, f"{scheme}{tmp_path}/safe/{name}")
    withdrawal.withdraw(benches[0].ws, OPERATOR, document, "Private.", purge=True)
    for each in benches:
        each.ws.store.close()
        shutil.rmtree(each.ws.home)

    done = [restore(f"{scheme}{tmp_path}/safe/{name}", tmp_path / name / "new") for name in "ab"]

    assert [(len(each.ledgers), each.applied) for each in done] == [(1, {"purged": 1}), (1, {})]


@pytest.mark.sqlite
def test_a_restored_copys_acts_reach_only_the_backups_that_it_came_from(bench, ws, file, new, tmp_path):
    document = shelve(bench, "light", LIGHTHOUSE)
    back_up(ws, OPERATOR, str(file))
    restore(str(file), new)
    back_up(ws, OPERATOR, str(later := file.with_name("later.tar.gz")))
    withdrawal.withdraw(open_workspace(new), OPERATOR, document, "Stale.")

    assert restore(str(file), tmp_path / "again").applied == {"withdrawn": 1}
    assert restore(str(later), tmp_path / "later").applied == {}


@pytest.mark.sqlite
def test_a_disk_that_was_away_is_covered_by_the_home_and_then_by_upkeep(bench, ws, vouch, file, new, tmp_path):
    document = shelve(bench, "light", LIGHTHOUSE)
    back_up(ws, OPERATOR, str(file))
    file.parent.rename(unplugged := tmp_path / "unplugged")
    withdrawal.withdraw(ws, OPERATOR, document, "Stale.")
    unplugged.rename(file.parent)
    assert restore(str(file), new).ledgers[0].place == str(next(ws.home.glob("vouch-ledger-*")))

    scheduled_backup(ws)
    next(ws.home.glob("vouch-ledger-*")).unlink()
    assert "(withdrawn: 1)" in vouch.attempt("restore", file, "--home", tmp_path / "second").out


@pytest.mark.sqlite
def test_a_ledger_that_is_damaged_missing_or_unwritable_is_named(bench, ws, vouch, file, new, caplog):
    document = shelve(bench, "light", LIGHTHOUSE)
    back_up(ws, OPERATOR, str(file))
    (ledger,) = file.parent.glob("vouch-ledger-*")
    ledger.write_text("{")
    assert f"{ledger} is damaged" in vouch.attempt("restore", file, "--home", new).err and not new.exists()

    for each in (ledger, ws.home / ledger.name):
        each.unlink()
    assert "No ledger of this backup was found" in vouch.attempt("restore", file, "--home", new).out

    ledger.with_name(f"{ledger.name}.partial").mkdir()
    assert withdrawal.withdraw(ws, OPERATOR, document, "Stale.").status == "withdrawn"
    assert "ledger is behind" in caplog.text and "ledger is behind" in vouch.attempt("doctor", "--offline").out


@pytest.mark.postgresql
def test_no_machine_serves_a_database_whose_ledger_was_not_applied(ws, file, new, elsewhere, monkeypatch):
    back_up(ws, OPERATOR, str(file))
    elsewhere()
    monkeypatch.setattr(restorer, "replay", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        restore(str(file), new)
    with pytest.raises(StoreError, match="has not finished"):
        open_workspace(ws.home)
