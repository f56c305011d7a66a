"""Where one workspace is, what its DAGs and assets are called, and where their tasks run."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, TypedDict

from airflow.sdk import Asset

DEFAULT_PREFIX = "vouch"
_ASSET_PATHS = {
    "sources": "catalogue/sources",
    "served_documents": "store/served",
    "records": "store/records",
    "wiki": "wiki/articles",
    "parquet": "warehouse/parquet",
    "warehouse": "warehouse/marts",
}
# The settings that shape a DAG, with the defaults of vouch/settings.py.
_SHAPING = {"time_zone": "UTC", "parallel_fetches": 10, "embedding_workers": 1}


class Options(TypedDict, total=False):
    """What every factory takes.

    workspace: the workspace's folder on the workers. Without it, `VOUCH_HOME` there.
    prefix: starts the id of each DAG and the name of each asset.
    pool, queue: for every task.
    model_pool, model_queue: for the tasks that run models, if they differ.
    python: the interpreter of Vouch's own environment on the workers. Without it, Vouch is installed beside Airflow.
    settings: Vouch's settings, which win over the workspace's own. Airflow shows them, so give no secret here.
    connections: for a secret setting, the id of the Connection that holds it.
    start_date: from when missed runs are made up.
    """

    workspace: str | os.PathLike[str] | None
    prefix: str
    pool: str | None
    queue: str | None
    model_pool: str | None
    model_queue: str | None
    python: str | os.PathLike[str] | None
    settings: Mapping[str, Any]
    connections: Mapping[str, str]
    start_date: datetime | None


@dataclass(frozen=True)
class Deployment:
    """The fields are those of `Options`."""

    workspace: str | os.PathLike[str] | None = None
    prefix: str = DEFAULT_PREFIX
    pool: str | None = None
    queue: str | None = None
    model_pool: str | None = None
    model_queue: str | None = None
    python: str | os.PathLike[str] | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    connections: Mapping[str, str] = field(default_factory=dict)
    start_date: datetime | None = None

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9_-]*", self.prefix):
            raise ValueError(f"The prefix {self.prefix!r} must be lower-case letters, digits, `_` and `-`.")

    def asset(self, name: str) -> Asset:
        place = "" if self.prefix == DEFAULT_PREFIX else f"{self.prefix}/"
        return Asset(name=f"{self.prefix}_{name}", uri=f"vouch://{place}{_ASSET_PATHS[name]}")

    def source_connection(self, secret: str) -> str:
        """A secret's name holds no dot, so sources.yml cannot name another workspace's Connections, or Airflow's."""
        return f"vouch_{secret}" if self.prefix == DEFAULT_PREFIX else f"vouch.{self.prefix}.{secret}"

    def placement(self, runs_models: bool) -> dict[str, str]:
        pool, queue = (self.model_pool, self.model_queue) if runs_models else (None, None)
        chosen = {"pool": pool or self.pool, "queue": queue or self.queue}
        return {name: value for name, value in chosen.items() if value}

    @cached_property
    def shape(self) -> dict[str, Any]:
        """From `settings`, else from the workspace if it can be seen from here. Parsing never depends on that."""
        own = {}
        if self._home:
            from vouch.settings import load_settings

            own = load_settings(self._home).model_dump(include=set(_SHAPING))
        return _SHAPING | own | {name: self.settings[name] for name in _SHAPING if name in self.settings}

    @property
    def first_task_at(self) -> datetime | None:
        """Without it, a machine that is always off at a DAG's hour would never have a first run."""
        if self.start_date is None and self._home and (stamp := self._home / "scheduled-since").exists():
            return datetime.fromtimestamp(int(stamp.stat().st_mtime), UTC)
        return self.start_date

    @property
    def _home(self) -> Path | None:
        if self.python:
            return None
        from vouch.settings import find_home

        return find_home(Path(self.workspace) if self.workspace else None)
