import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import delete, exc, insert, inspect, select, text, update

from support.bench import START
from support.shelf import shelve
from support.texts import BREAD
from vouch.errors import StoreError
from vouch.records import Decision, Outcome
from vouch.store import audit
from vouch.store.documents import versions
from vouch.store.tables import whole_schema
from vouch.store.vetting import decisions
from vouch.workspace import open_workspace

TABLES = whole_schema().tables


@pytest.mark.sqlite
def test_the_migrations_build_the_tables_as_declared(ws):
    def declared(name, kind, parents):
        return kind != "table" or not name.startswith("keywords")

    with ws.store.read() as db:
        assert compare_metadata(MigrationContext.configure(db, opts={"include_name": declared}), whole_schema()) == []


def test_the_store_has_every_declared_column(ws):
    with ws.store.read() as db:
        stored = {
            table: columns for (_, table), columns in inspect(db).get_multi_columns(filter_names=[*TABLES]).items()
        }
    for name, table in TABLES.items():
        assert [(c["name"], c["nullable"]) for c in stored[name]] == [(c.name, c.nullable) for c in table.c]


def test_a_store_from_a_newer_vouch_is_refused(ws):
    with ws.store.write() as db:
        db.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(StoreError, match="newer Vouch"):
        open_workspace(ws.home)


def test_the_store_itself_refuses_to_serve_what_was_not_admitted(bench, ws):
    bench.add_folder("forum", {"bread.md": BREAD}, tier="untrusted", enabled=True)
    bench.run()
    with ws.store.read() as db:
        (version,) = versions.of_document(db, bench.document("bread.md").id)
        (held,) = decisions.in_force(db, version.id)
    row = {"document_id": version.document_id, "version_id": version.id, "decision_id": held.id, "index_key": ""}
    with pytest.raises(exc.IntegrityError), ws.store.write() as db:
        db.execute(insert(TABLES["served"]), row)
    with pytest.raises(exc.IntegrityError), ws.store.write() as db:
        decisions.record(db, version, Decision(Outcome.ADMIT), START)


@pytest.mark.parametrize(
    "change",
    [
        update(TABLES["documents"]).values(state="withdrawn"),
        update(TABLES["decisions"]).values(who="someone"),
        delete(TABLES["decisions"]),
    ],
)
def test_a_served_document_has_no_tombstone_and_decisions_are_append_only(bench, ws, change):
    shelve(bench, "bread", BREAD)
    with pytest.raises(exc.IntegrityError), ws.store.write() as db:
        db.execute(change)


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (select(1), None),
        (update(TABLES["audit"]).where(TABLES["audit"].c.sequence == 2).values(who="ben"), "entry 2 was changed"),
        (delete(TABLES["audit"]).where(TABLES["audit"].c.sequence == 2), "entry 2 was removed"),
        (delete(TABLES["audit"]).where(TABLES["audit"].c.sequence == 3), "the entries after 2 were removed"),
        (update(TABLES["remarks"]).values(text=None), None),
    ],
)
def test_the_audit_chain_shows_tampering_and_survives_erased_remarks(ws, change, problem):
    with ws.store.write() as db:
        for number in range(3):
            audit.append(db, START, "ada", "admit", "d", audit.add_remark(db, "d", "fine"), version=number)
        db.execute(change)
        assert audit.verify(db).problem == problem
