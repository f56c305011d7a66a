"""A workspace: its folder, settings, store and models."""

import logging
import os
import weakref
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

from vouch.certificates import add_public_authorities
from vouch.errors import StoreError, UsageError
from vouch.settings import Settings, find_home, load_settings
from vouch.store import Store, marks
from vouch.store.documents.secrets import mask_stored_secrets
from vouch.store.files.atomic import replace_file
from vouch.store.files.blobs import Blobs
from vouch.store.files.folders import Files
from vouch.store.files.permissions import make_private

if TYPE_CHECKING:
    from vouch.models import Models

# Stands in a home, and in its store's marks, from the first step of a restore to the last.
RESTORING = ".restoring"
# The hash of the shared catalogue that this machine's sources.yml was last equal to.
CATALOGUE_BASE = ".sources.base"
CATALOGUE_SCHEMA = "sources.schema.json"
EMPTY_CATALOGUE = """\
# yaml-language-server: $schema=sources.schema.json
# The sources that Vouch may read. Keep this file in git and review its changes.
#
#   - id: python-docs
#     url: https://docs.python.org/3/library/functions.html
#     kind: page
#     tier: verified       # verified | standard | untrusted | blocked
#     frequency: weekly    # daily | weekly | monthly | once
sources: []
blocked: []
"""
_EMPTY_SETTINGS = """\
# Each setting is also a VOUCH_<NAME> variable, which wins. `vouch settings` lists them all.
# time_zone = "UTC"
# allow_private_hosts = false
"""

log = logging.getLogger(__name__)


class Workspace:
    def __init__(self, home: Path, settings: Settings, *, restoring: bool = False) -> None:
        add_public_authorities()
        self.home = home
        self.settings = settings
        make_private(home, has_store=not settings.database_url)
        self.store = Store(home, settings.database_url)
        self.blobs = Blobs(settings.blob_url or str(home / "blobs"))
        # Where Parquet, the warehouse and the wiki's files go when machines share no disk.
        self.shared_files = Files(settings.blob_url) if settings.blob_url else None
        if restoring:
            return
        if settings.database_url:
            with self.store.read() as db:
                if marks.get(db, RESTORING):
                    raise StoreError(
                        "A restore into the database at `database_url` has not finished. If it was stopped, drop and "
                        "create that database, and run `vouch restore FILE` again."
                    )
        mask_stored_secrets(self.store, self.blobs, self.now())
        # Weak, since the store closes its file when the last reference to it goes.
        refresh = weakref.WeakMethod(self.refresh_ledger)
        self.store.after_act = lambda: method() if (method := refresh()) else None

    def refresh_ledger(self, *, force: bool = False) -> None:
        """The act before it has taken effect, so a failure here is reported and not raised."""
        from vouch.store.backup import ledger_files

        try:
            ledger_files.refresh(self.store, self.home, self.settings.backup_url, self.now(), force=force)
        except (StoreError, OSError) as error:
            log.warning("The ledger beside the backups could not be brought up to date. %s", error)

    @property
    def catalogue_path(self) -> Path:
        return self.home / "sources.yml"

    @cached_property
    def models(self) -> "Models":
        from vouch.models import Models

        return Models(self.settings)

    def now(self) -> datetime:
        return self.settings.now or datetime.now(UTC)

    def today(self) -> date:
        """The calendar day in the workspace's time zone."""
        return self.now().astimezone(ZoneInfo(self.settings.time_zone)).date()


def existing_home(home: Path | None = None, database_url: str | None = None) -> Path:
    """The workspace at `home`, else at `VOUCH_HOME`, else in the user's data folder."""
    home = find_home(home)
    if (home / RESTORING).exists():
        raise StoreError(f"A restore into {home} has not finished. If it was stopped, run `vouch restore FILE` again.")
    if not any((home / name).exists() for name in ("sources.yml", "vouch.toml", "vouch.db")):
        if not (database_url or os.environ.get("VOUCH_DATABASE_URL")):
            raise UsageError(f"There is no workspace at {home}. Create one with `vouch init`, or name one with --home.")
        _furnish(home)  # The workspace is elsewhere, and a machine that joins it needs only a place for its copies.
    return home


def open_workspace(home: Path | None = None, **settings: Any) -> Workspace:
    home = existing_home(home, settings.get("database_url"))
    return Workspace(home, load_settings(home, **settings))


def create_workspace(home: Path | None = None, **settings: Any) -> Workspace:
    """Create whatever part of the workspace is missing. Only the catalogue's JSON Schema is overwritten."""
    home = find_home(home)
    _furnish(home)
    ws = open_workspace(home, **settings)
    with suppress(OSError):  # Only editors read it, so a home that cannot take it still works.
        (home / CATALOGUE_SCHEMA).write_bytes(files("vouch").joinpath("catalogue", CATALOGUE_SCHEMA).read_bytes())
    if ws.shared_files:
        ws.shared_files.create()
    return ws


def _furnish(home: Path) -> None:
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (home / "sources.yml").exists():
            (home / CATALOGUE_BASE).unlink(missing_ok=True)  # Or the new file would be shared, as an edit.
            _create(home / "sources.yml", EMPTY_CATALOGUE)
        if not (home / "vouch.toml").exists():
            _create(home / "vouch.toml", _EMPTY_SETTINGS)
    except OSError as error:
        raise StoreError(f"A workspace cannot be created at {home}: {error.strerror}. Try another --home.") from error


def _create(path: Path, text: str) -> None:
    """Whole, and never over a file that another process has put there meanwhile: either would look like an edit."""
    replace_file(path, text.encode(), mode=0o666, overwrite=False)
