"""Any mart, the team's too, as one user may see it: a page of rows, the points of a chart, or CSV."""

import csv
import io
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from vouch.access.roles import require
from vouch.errors import NotFoundError, UsageError
from vouch.records import Role, User
from vouch.store.access import restrictions
from vouch.warehouse import builds
from vouch.warehouse.builds import quoted
from vouch.warehouse.dbt_artefacts import Contents, Mart
from vouch.warehouse.metrics import visible_sources
from vouch.workspace import Workspace

_BARS_CHARTED, _SERIES_CHARTED, _TIMES_CHARTED = 20, 10, 120
_NUMBER = re.compile(r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?|FLOAT|DOUBLE|DECIMAL\([\d, ]+\)")
_TIMES = "DATE", "TIMESTAMP"
# What a spreadsheet would run, in the full-width forms too.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")


@dataclass(frozen=True)
class Chart:
    """`points` are x, series and value, in the mart's order. `is_cut` says that some values of x were left out."""

    title: str
    x: str
    x_is_time: bool
    aggregate: Literal["sum", "avg"]
    points: list[tuple[Any, str, float]]
    is_cut: bool


def list_marts(ws: Workspace, user: User) -> Contents | None:
    """None until a warehouse is in service."""
    require(user, Role.REVIEWER)
    return builds.read_contents(ws)


def measured_at(ws: Workspace) -> datetime | None:
    """When the tables behind the warehouse in service were exported."""
    rows = builds.read_mart(ws, "targets", limit=1)
    return rows[0]["as_of"] if rows else None


@contextmanager
def open_mart(ws: Workspace, user: User, mart: Mart) -> Iterator["Rows"]:
    visible = visible_sources(ws, user)
    with ws.store.read() as store:
        closed_documents = restrictions.closed_document_ids(store, user)
    with builds.opened(ws) as db:
        if db is None or mart.relation is None:
            raise NotFoundError(f"The mart {mart.name} has not been built. `vouch dbt build` says why.")
        yield Rows(db, ".".join(map(quoted, ("warehouse", *mart.relation))), visible, closed_documents)


def as_csv(ws: Workspace, user: User, mart: Mart, equal: Mapping[str, Any]) -> str:
    out = io.StringIO()
    with open_mart(ws, user, mart) as rows:
        for column, value in equal.items():
            rows.narrow(column, value)
        csv.writer(out).writerows([_cell(value) for value in row] for row in (list(rows.types), *rows.page(0, None)))
    return out.getvalue()


class Rows:
    """Without any row that names a source, document or version that is closed to the user."""

    def __init__(self, db: Any, relation: str, visible: list[str], closed_documents: list[str]) -> None:
        self._db, self._relation = db, relation
        self.types: dict[str, str] = {row[0]: row[1] for row in db.execute(f"describe {relation}").fetchall()}
        self._conditions, self._values = ["true"], list[Any]()
        self._hide_all_but(visible, closed_documents)

    def narrow(self, column: str, value: Any) -> None:
        self._conditions.append(f"{quoted(column)} = ?")
        self._values.append(value)

    def distinct(self, column: str) -> list[Any]:
        return [row[0] for row in self._select(f"distinct {quoted(column)}", "order by 1") if row[0] is not None]

    def count(self) -> int:
        return int(self._select("count(*)")[0][0])

    def page(self, offset: int, limit: int | None) -> list[tuple[Any, ...]]:
        plain = (*_TIMES, "BOOLEAN")
        cells = (
            quoted(name) + ("" if kind in plain or _NUMBER.fullmatch(kind) else "::varchar")
            for name, kind in self.types.items()
        )
        return self._select(", ".join(cells), f"limit {'all' if limit is None else int(limit)} offset {int(offset)}")

    def chart(self, wanted: Any) -> Chart | None:
        """The chart that `meta.chart` asks for; with none, the obvious one, if there is one."""
        if wanted is False or not (wanted := wanted or self._obvious_chart()):
            return None
        x, ys, by = self._checked(wanted)
        # Counts add up across the rows that share a place. Anything else is averaged.
        aggregate: Literal["sum", "avg"] = "sum" if all(y.endswith("_count") for y in ys) else "avg"
        measures = ", ".join(f"{aggregate}({quoted(y)})::double" for y in ys) or "count(*)::double"
        x_is_time = self.types[x] in _TIMES
        place = quoted(x) + ("" if x_is_time else "::varchar")
        series = f"coalesce({quoted(by)}::varchar, 'none')" if by else "''"
        numbered = f"(select *, row_number() over () as vouch_row from {self._relation})"
        found = self._select(f"{place}, {series}, {measures}", "group by all order by min(vouch_row)", numbered)
        names = [y.removesuffix("_count") for y in ys] if len(ys) > 1 else []
        points = [
            (place, names[index] if names else series, value)
            for place, series, *values in found
            for index, value in enumerate(values)
            if place is not None and value is not None and math.isfinite(value)
        ]
        kept = _kept_places(points, x_is_time)
        shown = [point for point in points if point[0] in kept]
        if not any(value for _, _, value in shown) or len({series for _, series, _ in shown}) > _SERIES_CHARTED:
            return None
        measure = " and ".join(ys) or "rows"
        title = wanted.get("title") or f"{measure} by {x}".replace("_", " ").capitalize()
        return Chart(str(title), x, x_is_time, aggregate, shown, shown != points)

    def _obvious_chart(self) -> dict[str, str] | None:
        """The first measure against the first time or name, unless that would average unlike rows."""
        places = [name for name, kind in self.types.items() if kind in _TIMES and name != "as_of"]
        places += [name for name, kind in self.types.items() if kind == "VARCHAR"]
        measures = [
            name
            for name, kind in self.types.items()
            if _NUMBER.fullmatch(kind) and not re.fullmatch(r"(.*_)?(id|number)|window_days", name)
        ]
        if not places or not measures:
            return None
        is_unique = self._select(f"count(distinct {quoted(places[0])}) = count(*)")[0][0]
        return {"x": places[0], "y": measures[0]} if is_unique or measures[0].endswith("_count") else None

    def _checked(self, wanted: Any) -> tuple[str, list[str], str | None]:
        if isinstance(wanted, dict):
            x, y, by = wanted.get("x"), wanted.get("y") or [], wanted.get("by")
            ys = y if isinstance(y, list) else [y]
            named = all(isinstance(name, str) and name in self.types for name in (x, *ys, by or x))
            if named and all(_NUMBER.fullmatch(self.types[name]) for name in ys) and not (by and len(ys) > 1):
                return str(x), ys, by
        raise UsageError(
            "This mart's `meta.chart` cannot be drawn. Give `x` a column, and `y` numeric columns; "
            "with one `y`, `by` may name a column to colour by."
        )

    def _hide_all_but(self, visible: list[str], closed_documents: list[str]) -> None:
        closed = "select source_id from warehouse.main.source_health where not list_contains(?, source_id)"
        hidden = [row[0] for row in self._db.execute(closed, [visible]).fetchall()] + closed_documents
        if not hidden:
            return
        # A team may have renamed the columns, so every one that holds text is compared.
        theirs = "from warehouse.main.provenance where list_has_any(?, [source_id, document_id])"
        names = f"select unnest(?) union select unnest([document_id, content_hash]) {theirs}"
        has_source = "source_id" in self.types
        for name, kind in self.types.items():
            column = quoted(name)
            if name.endswith("source_id"):
                self._exclude(f"list_contains(?, {column}::varchar)", hidden)
            elif name.endswith("version_id"):
                self._exclude(f"try_cast({column} as bigint) in (select version_id {theirs})", hidden)
            elif kind == "VARCHAR" and (name.endswith("document_id") or not has_source):
                self._exclude(f"{column} in ({names})", hidden, hidden)
            elif kind == "VARCHAR[]":
                self._exclude(f"list_has_any({column}, (select list(name) from ({names}) as t(name)))", hidden, hidden)

    def _exclude(self, condition: str, *values: Any) -> None:
        self._conditions.append(f"({condition}) is not true")
        self._values += values

    def _select(self, what: str, after: str = "", relation: str | None = None) -> list[tuple[Any, ...]]:
        query = f"select {what} from {relation or self._relation} where {' and '.join(self._conditions)} {after}"
        return list(self._db.execute(query, self._values).fetchall())


def _kept_places(points: list[tuple[Any, str, float]], x_is_time: bool) -> set[Any]:
    """The latest times, or else the longest bars."""
    sizes: defaultdict[Any, float] = defaultdict(float)
    for place, _, value in points:
        sizes[place] += abs(value)
    if x_is_time:
        return set(sorted(sizes)[-_TIMES_CHARTED:])
    return set(sorted(sizes, key=lambda place: -sizes[place])[:_BARS_CHARTED])


def _cell(value: Any) -> Any:
    if isinstance(value, datetime):
        return f"{value.isoformat()}Z"
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def read_dbt_docs(ws: Workspace, user: User) -> bytes:
    require(user, Role.REVIEWER)
    with builds.lock(ws):
        return builds.generate_docs(ws).read_bytes()
