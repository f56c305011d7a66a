"""The tables that only PostgreSQL has. They are made from `passages` and `vectors`, so no backup holds them."""

from sqlalchemy import BigInteger, Integer, Text, column, table

keywords = table(
    "keywords",
    column("passage_id", BigInteger),
    column("version_id", BigInteger),
    column("length_words", Integer),
    column("words"),
)
# In how many passages each word stands, and how long they all are: what BM25 needs and `ts_rank` does without.
keyword_counts = table("keyword_counts", column("word", Text), column("passages", BigInteger))
keyword_totals = table("keyword_totals", column("passages", BigInteger), column("length_words", BigInteger))

meanings = table(
    "meanings",
    column("passage_id", BigInteger),
    column("version_id", BigInteger),
    column("model", Text),
    column("width", Integer),
    column("vector"),
)
