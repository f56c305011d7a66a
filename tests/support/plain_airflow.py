"""An environment that has Airflow and what it requires, and nothing else. Its packages are links to this one's."""

import sysconfig
import venv
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def plain_airflow(folder):
    """Returns its interpreter."""
    venv.create(folder, symlinks=True)
    ours, theirs = Path(sysconfig.get_path("purelib")), Path(sysconfig.get_path("purelib", vars={"base": folder}))
    wanted = _required("apache-airflow", "apache-airflow-providers-openlineage")
    for name in {file.parts[0] for each in wanted for file in distribution(each).files} - {"..", "__pycache__"}:
        (theirs / name).symlink_to(ours / name)
    return folder / "bin/python"


def _required(*names):
    seen, waiting = set(), [(name, "") for name in names]
    while waiting:
        if (each := waiting.pop()) not in seen:
            seen.add(each)
            for needed in map(Requirement, distribution(each[0]).requires or ()):
                if not needed.marker or needed.marker.evaluate({"extra": each[1]}):
                    waiting += [(canonicalize_name(needed.name), extra) for extra in ("", *needed.extras)]
    return {name for name, _ in seen}
