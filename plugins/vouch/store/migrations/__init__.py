"""Bring a store up to this version's format, and refuse one from a later version."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect, text

from vouch.errors import StoreError
from vouch.store.backend import is_embedded

if TYPE_CHECKING:
    from vouch.store.database import Store

# Listed here so that opening a current store does not import Alembic.
REVISIONS = ("0001", "0002")
# Alembic keeps the running migration in its modules, so a process can run only one at a time.
_upgrading = threading.Lock()


def stored_revision(db: Connection) -> str | None:
    if not inspect(db).has_table("alembic_version"):
        return None
    return db.scalar(text("SELECT version_num FROM alembic_version"))


def migrate(store: "Store") -> None:
    with store.read() as db:
        revision = stored_revision(db)
    if revision == REVISIONS[-1]:
        return
    if revision is not None and not (revision.isdecimal() and len(revision) == len(REVISIONS[0])):
        raise StoreError("That database holds another program's tables, such as Airflow's. Give Vouch one of its own.")
    if revision is not None and revision not in REVISIONS:
        raise StoreError(f"This workspace has format {revision}, from a newer Vouch. Upgrade Vouch to open it.")
    with store.lock("migrate"), store.write() as db:
        upgrade(db)


def upgrade(db: Connection, revision: str = "head") -> None:
    if not is_embedded(db):
        from vouch.store.postgres.requirements import require_fit_server

        require_fit_server(db)
    with _upgrading:
        from alembic import command
        from alembic.config import Config

        config = Config(attributes={"connection": db})
        config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
        command.upgrade(config, revision)
