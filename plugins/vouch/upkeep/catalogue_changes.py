"""Whether `sources.yml` differs from what its git repository has."""

import os
import subprocess
from pathlib import Path

_DEADLINE_S = 5


def is_uncommitted(catalogue: Path) -> bool:
    """False where there is no git or repository to ask, or the file is ignored. A link is followed to its file."""
    path = catalogue.resolve()
    if not any((folder / ".git").exists() for folder in path.parents):
        return False
    # Looking must neither take the repository's lock nor start the programs that its configuration names.
    git = ["git", "--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false"]
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    try:
        status = subprocess.run(
            [*git, "status", "--porcelain", "--untracked-files=all", "--", path.name],
            cwd=path.parent,
            env=env,
            capture_output=True,
            timeout=_DEADLINE_S,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return False
    return bool(status.stdout)
