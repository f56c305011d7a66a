"""Airflow's task logs in the blob store, so that they outlive the worker that wrote them.

Switched on by `[logging] logging_config_class = vouch_task_logs.LOGGING_CONFIG`.
"""

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from airflow.config_templates.airflow_local_settings import DEFAULT_LOGGING_CONFIG
from airflow.configuration import conf

from vouch.errors import UsageError
from vouch.settings import find_home, load_settings

if TYPE_CHECKING:
    from vouch.store.files.folders import Files


class BlobStoreLogs:
    """Airflow's `RemoteLogIO`, over whichever file system `blob_url` names."""

    processors = ()

    def upload(self, path: os.PathLike[str] | str, ti: Any = None) -> None:
        base = Path(conf.get("logging", "base_log_folder"))
        if (local := base / path).is_file():
            self._files.write(local.relative_to(base).as_posix(), local.read_bytes())
            local.unlink()

    def read(self, relative_path: str, ti: Any) -> tuple[list[str], list[str] | None]:
        try:
            return [relative_path], [self._files.read(relative_path).decode(errors="replace")]
        except FileNotFoundError:
            return ["A log reaches the blob store when its try ends."], None

    @cached_property
    def _files(self) -> "Files":
        from vouch.store.files.folders import TASK_LOGS, Files  # Every Airflow process imports this module.

        if not (url := load_settings(find_home()).blob_url):
            raise UsageError("Task logs cannot be shared without `blob_url`. Set VOUCH_BLOB_URL.")
        return Files(f"{url.rstrip('/')}/{TASK_LOGS}")


LOGGING_CONFIG = DEFAULT_LOGGING_CONFIG
REMOTE_TASK_LOG = BlobStoreLogs()
