"""Reading marts whose shape Vouch does not know, from a warehouse written by hand."""

import csv
import io
from datetime import date

import duckdb
import pytest

from support.bench import OPERATOR
from vouch.errors import UsageError
from vouch.intake.fetcher import fetch_sources
from vouch.records import Role, User
from vouch.store.documents import documents
from vouch.warehouse import builds
from vouch.warehouse.dbt_artefacts import Mart
from vouch.warehouse.marts import as_csv, open_mart

OUTSIDER = User("ada", Role.REVIEWER)


@pytest.fixture
def mart_of(bench, ws):
    bench.add_folder("open", {})
    bench.add_folder("board", {}, readers=["bea"])
    builds.folder(ws).mkdir()

    def make(sql):
        with duckdb.connect(builds.folder(ws) / "warehouse.duckdb") as db:
            db.execute("create or replace table source_health as select unnest(['open', 'board']) as source_id")
            db.execute(
                "create or replace table provenance as from (values ('open', 'd1', 1, 'h1'), ('board', 'd2', 2, 'h2')) "
                "as t(source_id, document_id, version_id, content_hash)"
            )
            db.execute(f'create or replace table "odd ""name" as {sql}')
        return Mart("odd", False, "", ("main", 'odd "name'), None, {}, (), (), None, "")

    return make


@pytest.mark.parametrize(
    "column",
    ["source_id", "source_id as publisher", "document_id", "document_id as doc", "version_id", "[source_id] as names"],
)
def test_a_closed_source_is_hidden_whatever_the_column_is_called(ws, mart_of, column):
    mart = mart_of(f"select {column}, 10 * version_id as n from provenance union all select null, 30")
    for user, expected in ((OUTSIDER, [10, 30]), (User("bea", Role.REVIEWER), [10, 20, 30])):
        with open_mart(ws, user, mart) as rows:
            assert ([row[1] for row in rows.page(0, 10)], rows.count()) == (expected, len(expected))


def test_a_document_that_another_source_restricts_is_hidden(bench, ws, mart_of):
    bench.add_source("minutes", bench.add_folder("open", {"a.txt": "The board met."}), "folder", readers=["bea"])
    fetch_sources(ws, ["open"], "run")
    with ws.store.read() as db:
        (document,) = documents.list_documents(db, OPERATOR)
    mart = mart_of(f"select 'open' as source_id, unnest(['d1', '{document.id}']) as document_id")
    for user, count in ((OUTSIDER, 1), (User("bea", Role.REVIEWER), 2)):
        with open_mart(ws, user, mart) as rows:
            assert rows.count() == count


def test_csv_holds_no_formula_and_keeps_numbers(ws, mart_of):
    mart = mart_of("""select unnest(['=1+1', ' @x', '-a', 'a,"b"', '＋1']) as "=head", -2 as n, now() as t""")
    head, *rows = csv.reader(io.StringIO(as_csv(ws, OPERATOR, mart, {})))
    assert head[0] == "'=head"
    assert [row[0] for row in rows] == ["'=1+1", "' @x", "'-a", 'a,"b"', "'＋1"]
    assert {row[1] for row in rows} == {"-2"}


def test_pages_keep_the_marts_order(ws, mart_of):
    with open_mart(ws, OUTSIDER, mart_of("select range as n, 'x' as word from range(250) order by n desc")) as rows:
        assert [n for offset in (0, 100, 200) for n, _ in rows.page(offset, 100)] == list(reversed(range(250)))


def test_a_chart_is_drawn_only_where_one_is_obvious(ws, mart_of):
    def chart(columns, wanted=None):
        mart = mart_of(f"select {columns} from provenance")
        with open_mart(ws, OPERATOR, mart) as rows:
            found = rows.chart(wanted)
        return found and found.points

    day = date(2026, 5, 4)
    assert chart("source_id, version_id, 0.5 as score") == [("open", "", 0.5), ("board", "", 0.5)]
    assert chart("source_id, date '2026-05-04' as day, 2 as item_count") == [(day, "", 4)]
    assert chart("date '2026-05-04' as day, 0.5 as score") is None
    assert chart("source_id, 1 as n", wanted=False) is None
    assert chart("'a' as kind, version_id / 2 as score", {"x": "kind", "y": "score"}) == [("a", "", 0.75)]
    for wrong in ({"x": "nothing"}, {"x": "source_id", "y": "source_id"}, "bar", {"x": ["source_id"]}):
        with pytest.raises(UsageError, match=r"meta\.chart"):
            chart("source_id", wrong)
