"""Admin-only reads: the settings, a test of the language model's connection, and the audit log."""

import os
from dataclasses import dataclass
from typing import Any, Literal

from vouch.access.roles import require
from vouch.catalogue.sync import sync
from vouch.models.language import Probe, probe_endpoint
from vouch.records import Role, User
from vouch.settings import Settings
from vouch.store import audit
from vouch.workspace import Workspace


@dataclass(frozen=True)
class ShownSetting:
    name: str
    value: Any
    origin: Literal["default", "vouch.toml", "variable"]
    description: str


def list_settings(ws: Workspace, user: User) -> list[ShownSetting]:
    """Without secrets. Those that were set come first."""
    require(user, Role.ADMIN)

    def shown(name: str, value: Any) -> ShownSetting:
        description = Settings.model_fields[name].description or ""
        if name not in ws.settings.model_fields_set:
            return ShownSetting(name, value, "default", description)
        return ShownSetting(
            name, value, "variable" if os.getenv(f"VOUCH_{name.upper()}") else "vouch.toml", description
        )

    return sorted((shown(*pair) for pair in ws.settings.shown().items()), key=lambda each: each.origin == "default")


def probe_language_model(ws: Workspace, user: User) -> Probe:
    require(user, Role.ADMIN)
    return probe_endpoint(ws.settings)


def list_audit(ws: Workspace, user: User, words: str = "", limit: int = 50, offset: int = 0) -> list[audit.Entry]:
    require(user, Role.ADMIN)
    sync(ws, strict=False)
    with ws.store.read() as db:
        return audit.entries(db, user, words, limit, offset)


def verify_audit(ws: Workspace, user: User) -> audit.ChainCheck:
    require(user, Role.ADMIN)
    with ws.store.read() as db:
        return audit.verify(db)
