"""A real workspace in a temporary folder, with shorthands for what tests do to it."""

import json
import os
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from vouch.records import Role, User
from vouch.store import Store
from vouch.store.documents import documents
from vouch.workspace import create_workspace

START = datetime(2026, 5, 4, 8, tzinfo=UTC)
OPERATOR = User("tester", Role.ADMIN, local=True)


@cache
def _new_store():
    """Migrating takes longer than most tests do, so the first store is copied for the others."""
    with TemporaryDirectory() as home:
        Store(Path(home)).close()
        return Path(home, "vouch.db").read_bytes()


class Bench:
    def __init__(self, folder, **settings):
        self.folder, self.sources, self.blocked = folder, {}, []
        if not (home := folder / "home").exists():
            home.mkdir(mode=0o700, parents=True)
            if not settings.get("database_url", os.environ.get("VOUCH_DATABASE_URL")):
                (home / "vouch.db").write_bytes(_new_store())
        self.ws = create_workspace(home, allow_private_hosts=True, host_delay_s=0, now=START, **settings)

    def set(self, **settings):
        self.ws.settings = self.ws.settings.model_copy(update=settings)
        vars(self.ws).pop("models", None)
        return self

    def day(self, number):
        return self.set(now=START + timedelta(days=number))

    def add_source(self, id, url, kind="page", tier="verified", **more):
        self.sources[id] = {"id": id, "url": str(url), "kind": kind, "tier": tier, **more}
        self.write_catalogue()

    def write_catalogue(self):
        self.ws.catalogue_path.write_text(json.dumps({"sources": [*self.sources.values()], "blocked": self.blocked}))

    def add_folder(self, id, files, **more):
        folder = self.folder / id
        folder.mkdir(exist_ok=True)
        for name, body in files.items():
            (folder / name).write_bytes(body.encode() if isinstance(body, str) else body)
        self.add_source(id, folder, "folder", **more)
        return folder

    def run(self, until="index", force=True, **options):
        from vouch.pipeline.run import run

        return run(self.ws, until=until, force=force, **options)

    def documents(self):
        with self.ws.store.read() as db:
            return documents.list_documents(db, OPERATOR)

    def document(self, url_ending):
        (found,) = [document for document in self.documents() if document.url.endswith(url_ending)]
        return found
