"""An environment that has Airflow and what it requires, and nothing else. Its packages are links to this one's."""

import sysconfig
import venv
from importlib.metadata import distribution
from pathlib import Path

from support.requirements import required


def plain_airflow(folder):
    """Returns its interpreter."""
    venv.create(folder, symlinks=True)
    ours, theirs = Path(sysconfig.get_path("purelib")), Path(sysconfig.get_path("purelib", vars={"base": folder}))
    wanted = required("apache-airflow", "apache-airflow-providers-openlineage")
    for name in {file.parts[0] for each in wanted for file in distribution(each).files} - {"..", "__pycache__"}:
        (theirs / name).symlink_to(ours / name)
    return folder / "bin/python"
