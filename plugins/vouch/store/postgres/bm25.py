"""BM25 over the GIN index, with the constants and the weights of SQLite's, so that both rank alike."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, combinations
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, literal_column, select, text

from vouch.store.postgres.lexemes import as_tsquery, lexemes
from vouch.store.postgres.tables import keyword_counts, keyword_totals, keywords

_K1, _B = 1.2, 0.75
# No more passages than this are scored for one condition, so a common word costs no more than a rare one.
_SCORED_PASSAGES = 2_000
_PAIRED_PHRASES = 5
# A phrase of several words counts once in a passage.
_SCORES = text(f"""
    SELECT passage_id, (
        SELECT coalesce(sum(
            (CAST(:word_weights AS float8[]))[array_position(CAST(:words AS text[]), lexeme)]
            * cardinality(positions) / (cardinality(positions) + damping)
        ), 0)
        FROM unnest(ts_filter(setweight(words, 'A', CAST(:words AS text[])), '{{a}}'))
    ) + (
        SELECT coalesce(sum(weight), 0) / (1 + damping)
        FROM unnest(CAST(:runs AS tsquery[]), CAST(:run_weights AS float8[])) AS runs (run, weight)
        WHERE words @@ run
    ) AS score
    FROM keywords,
        LATERAL (SELECT {_K1 * (1 - _B)} + {_K1 * _B} * length_words / CAST(:mean_length AS float8)) AS d (damping)
    WHERE passage_id = ANY (CAST(:ids AS bigint[]))
    ORDER BY score DESC, passage_id LIMIT :count
""")


@dataclass(frozen=True)
class Phrase:
    """`passages` hold it, whoever may read them."""

    words: tuple[str, ...]
    passages: int
    weight: float


@dataclass(frozen=True)
class Query:
    """The phrases that some passage holds, rarest first."""

    phrases: Sequence[Phrase]
    mean_length_words: float


def weigh(db: Connection, phrases: Sequence[str]) -> Query:
    total, length_words = db.execute(select(keyword_totals)).one()
    asked = [words for phrase in phrases if (words := tuple(lexemes(phrase)))]
    known = select(keyword_counts).where(keyword_counts.c.word.in_({word for words in asked for word in words}))
    counts = dict(db.execute(known).all())
    weighed = []
    for words in dict.fromkeys(asked):
        passages = min(counts.get(word, 0) for word in words)
        if passages and len(words) > 1:
            passages = _count_run(db, words, passages)
        if passages:
            rarity = max(math.log((total - passages + 0.5) / (passages + 0.5)), 1e-6)
            weighed.append(Phrase(words, passages, rarity * (_K1 + 1) * asked.count(words)))
    return Query(sorted(weighed, key=lambda phrase: phrase.passages), length_words / max(total, 1))


def best(db: Connection, allowed: Select[Any], query: Query, count: int) -> dict[int, float]:
    """The scores of the `count` best passages of the `allowed` versions, by passage id."""
    found, enough = set[int](), max(_SCORED_PASSAGES, count)
    for condition, needed_below in _conditions(query.phrases, enough, count):
        if len(found) < needed_below:
            holding = select(keywords.c.passage_id).where(_holds(condition), keywords.c.version_id.in_(allowed))
            found.update(db.scalars(holding.limit(enough)))
    return _scores(db, query, list(found), count)


def scores(db: Connection, query: Query, passage_ids: Sequence[int]) -> dict[int, float]:
    return _scores(db, query, passage_ids, len(passage_ids))


def passages_by_version(db: Connection, version_ids: Sequence[int], phrase: Phrase | None = None) -> dict[int, int]:
    """How many passages each version has, or how many of them hold the phrase."""
    query = select(keywords.c.version_id, func.count()).where(keywords.c.version_id.in_(version_ids))
    query = query.where(_holds(as_tsquery(phrase.words))) if phrase else query
    return dict(db.execute(query.group_by(keywords.c.version_id)).all())


def count_passages(db: Connection) -> int:
    return int(db.execute(select(keyword_totals.c.passages)).scalar_one())


def _conditions(phrases: Sequence[Phrase], enough: int, count: int) -> Iterator[tuple[str, float]]:
    """Where the best passages are likeliest to be. Each is tried while fewer than its number have been found."""
    each = [as_tsquery(phrase.words) for phrase in phrases]
    rare = sum(so_far <= enough for so_far in accumulate(phrase.passages for phrase in phrases))
    if rare:
        yield " | ".join(each[:rare]), math.inf
    common = each[rare : rare + _PAIRED_PHRASES]
    if len(common) > 1:
        yield " & ".join(common), math.inf
    if len(common) > 2:
        yield " | ".join(f"{first} & {second}" for first, second in combinations(common, 2)), enough
    if common:
        yield common[0], count
    if len(common) > 1:
        yield " | ".join(each[rare + 1 :]), count


def _scores(db: Connection, query: Query, passage_ids: Sequence[int], count: int) -> dict[int, float]:
    if not query.phrases or not passage_ids:
        return {}
    words = {phrase.words[0]: phrase.weight for phrase in query.phrases if len(phrase.words) == 1}
    runs = {as_tsquery(phrase.words): phrase.weight for phrase in query.phrases if len(phrase.words) > 1}
    values: dict[str, Any] = {"ids": list(passage_ids), "count": count, "mean_length": query.mean_length_words}
    values |= {"words": [*words], "word_weights": [*words.values()], "runs": [*runs], "run_weights": [*runs.values()]}
    return dict(db.execute(_SCORES, values).all())


def _count_run(db: Connection, words: Sequence[str], at_most: int) -> int:
    holding = select(keywords.c.passage_id).where(_holds(as_tsquery(words))).limit(_SCORED_PASSAGES)
    counted = db.execute(select(func.count()).select_from(holding.subquery())).scalar_one()
    return counted if counted < _SCORED_PASSAGES else at_most


def _holds(condition: str) -> ColumnElement[bool]:
    return literal_column("keywords.words").bool_op("@@")(text("CAST(:held AS tsquery)").bindparams(held=condition))
