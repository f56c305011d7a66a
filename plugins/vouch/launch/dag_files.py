"""Write a workspace's DAGs into the folder of an Airflow in which Vouch is not installed."""

import shutil
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from vouch.store.files.atomic import replace_file
from vouch.workspace import Workspace

_PACKAGE = "vouch_airflow"
_FILE = '''\
"""Vouch's DAGs for one workspace. `Options` in vouch_airflow/deployment.py lists what else can be set."""

from vouch_airflow import all_dags

all_dags(
    workspace={workspace!r},
    prefix={prefix!r},
    python={python!r},
    settings={settings!r},
)
'''


@dataclass(frozen=True)
class DagFiles:
    file: Path
    created: bool


def write_dag_files(ws: Workspace, folder: Path) -> DagFiles:
    """The factories are replaced by this release's. The workspace's file is the team's, and is never overwritten."""
    spec = find_spec(_PACKAGE)
    assert spec and spec.origin
    (copy := folder / _PACKAGE).mkdir(parents=True, exist_ok=True)
    for module in Path(spec.origin).parent.glob("*.py"):
        shutil.copyfile(module, copy / module.name)
    (copy / ".airflowignore").write_text("*\n")
    file, settings = folder / f"{ws.settings.airflow_prefix}_dags.py", ws.settings
    if created := not file.exists():
        shaping = settings.model_dump(include={"time_zone", "parallel_fetches", "embedding_workers"})
        text = _FILE.format(
            workspace=str(ws.home), prefix=settings.airflow_prefix, python=sys.executable, settings=shaping
        )
        replace_file(file, text.encode(), mode=0o666, overwrite=False)
    return DagFiles(file.resolve(), created)
