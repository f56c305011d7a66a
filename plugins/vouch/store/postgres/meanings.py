"""The passages nearest to a vector, from pgvector's HNSW index."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import (
    ARRAY,
    BigInteger,
    ColumnElement,
    Connection,
    Float,
    Select,
    any_,
    literal,
    literal_column,
    select,
    text,
)

from vouch.store.postgres.tables import meanings

# pgvector indexes no wider vector, and keeps no more candidates at once.
_MAX_INDEXED_WIDTH = 4_000
_MAX_EF_SEARCH = 1_000
# The best plan depends on how common a word is and how narrow a filter, so the search's queries share none.
_SCANNING = text(
    "SELECT set_config('hnsw.iterative_scan', 'relaxed_order', true), set_config('hnsw.ef_search', :candidates, true),"
    " set_config('plan_cache_mode', 'force_custom_plan', true)"
)


def as_pgvector(values: Sequence[float]) -> str:
    return "[" + ",".join(f"{value:.6g}" for value in values) + "]"


def ensure_hnsw(db: Connection, width: int) -> None:
    """An index takes vectors of one width, which is known only once a model has been run."""
    name = f"ix_meanings_hnsw_{width}"
    if width <= _MAX_INDEXED_WIDTH and not db.scalar(text("SELECT to_regclass(:name)"), {"name": name}):
        method = f"hnsw ((vector::halfvec({width})) halfvec_ip_ops)"
        db.execute(text(f"CREATE INDEX {name} ON meanings USING {method} WHERE width = {width}"))


def any_of_another_model(db: Connection, allowed: Select[Any], model: str, width: int) -> bool:
    """`allowed` selects version ids."""
    own = meanings.c.model == model
    # Ranges, since an index cannot find what differs.
    others = meanings.c.model < model, meanings.c.model > model, own & (meanings.c.width < width)
    for other in (*others, own & (meanings.c.width > width)):
        first = select(meanings.c.model).where(other).order_by(meanings.c.model, meanings.c.width).limit(1)
        if db.scalar(first) and db.scalar(first.where(meanings.c.version_id.in_(allowed))):
            return True
    return False


def nearest(db: Connection, allowed: Select[Any], vector: Sequence[float], count: int) -> dict[int, float]:
    """The cosines of the `count` nearest passages of the `allowed` versions, by passage id."""
    db.execute(_SCANNING, {"candidates": str(min(count, _MAX_EF_SEARCH))})
    distance = _distance(vector)
    query = select(meanings.c.passage_id, distance).where(_as_wide_as(vector), meanings.c.version_id.in_(allowed))
    rows = db.execute(query.order_by(distance).limit(count)).all()
    if len(rows) < count:
        # The scan gives up after 20,000 passages. So few were allowed that comparing them all is cheap.
        rows = db.execute(query.order_by(distance + 0).limit(count)).all()
    return {passage_id: -negated for passage_id, negated in rows}


def cosines(db: Connection, vector: Sequence[float], passage_ids: Sequence[int]) -> dict[int, float]:
    query = select(meanings.c.passage_id, _distance(vector))
    rows = db.execute(query.where(among(meanings.c.passage_id, passage_ids), _as_wide_as(vector)))
    return {passage_id: -negated for passage_id, negated in rows}


def _distance(vector: Sequence[float]) -> ColumnElement[float]:
    """Minus the cosine, written as the index has it."""
    kind = f"halfvec({len(vector)})"
    given = text(f"CAST(:vector AS {kind})").bindparams(vector=as_pgvector(vector))
    return literal_column(f"meanings.vector::{kind}").op("<#>", return_type=Float)(given)


def _as_wide_as(vector: Sequence[float]) -> ColumnElement[bool]:
    return meanings.c.width == literal_column(str(len(vector)))


def among(column: ColumnElement[Any], ids: Sequence[int]) -> ColumnElement[bool]:
    return column == any_(literal(list(ids), ARRAY(BigInteger)))
