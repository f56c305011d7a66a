"""What a server must offer before Vouch's tables are made in it."""

import re

from sqlalchemy import Connection, exc, text

from vouch.errors import StoreError

# The first with iterative index scans, without which a filter would thin out the results.
_LEAST_PGVECTOR = (0, 8)
# Before this one, a vacuum could corrupt an HNSW index, or make an insert into it fail.
SOUND_PGVECTOR = "0.8.4"
_PGVECTOR = text("SELECT installed_version, default_version FROM pg_available_extensions WHERE name = 'vector'")


def require_fit_server(db: Connection) -> None:
    """Enables pgvector in the database, if the user may."""
    if (encoding := db.scalar(text("SHOW server_encoding"))) != "UTF8":
        raise StoreError(f"The database at `database_url` is encoded in {encoding}. Create it with ENCODING 'UTF8'.")
    enabled, offered = db.execute(_PGVECTOR).first() or (None, None)
    version = enabled or offered
    if not version or _numbers(version) < _LEAST_PGVECTOR:
        found = f"pgvector {version}" if version else "no pgvector"
        raise StoreError(f"The server at `database_url` has {found}. Install pgvector {SOUND_PGVECTOR} or later there.")
    if not enabled:
        try:
            db.execute(text("CREATE EXTENSION vector"))
        except exc.ProgrammingError:
            advice = "Have a superuser run `CREATE EXTENSION vector` in that database."
            raise StoreError(f"The user in `database_url` may not enable pgvector. {advice}") from None


def faulty_pgvector(db: Connection) -> str | None:
    """The server's version, if it lacks the fixes. They are in its library, whichever version the database enabled."""
    _, offered = db.execute(_PGVECTOR).first() or (None, None)
    return offered if offered and _numbers(offered) < _numbers(SOUND_PGVECTOR) else None


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)))
