"""Vouch installed as a user installs it, in a new environment that borrows this one's dependencies."""

import hashlib
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]


def call(*command, **options):
    """The output of a command that must succeed."""
    ended = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout


def build(target, folder):
    """The checkout's `wheel` or `sdist`."""
    call(sys.executable, "-m", "hatchling", "build", "--target", target, "--directory", folder / target, cwd=CHECKOUT)
    return next((folder / target).iterdir())


class Installed:
    """Never activated: `command` is a link to the script, as pipx makes, and every path has a space in it."""

    def __init__(self, folder, requirement, *pip_options):
        environment, self.cwd = folder / "new environment", folder / "some where"
        venv.create(environment, symlinks=True)
        self.packages = Path(sysconfig.get_path("purelib", vars={"base": environment}))
        # A folder named in a .pth file has its own .pth files left unread, so the checkout stays out of reach.
        (self.packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
        self.cwd.mkdir()
        offline = "--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed", "--no-cache-dir"
        self.python = environment / "bin/python"
        call(self.python, "-m", "pip", "install", *offline, *pip_options, requirement, **self.surroundings)
        self.command = folder / "a bin" / "vouch"
        self.command.parent.mkdir()
        self.command.symlink_to(environment / "bin/vouch")

    @property
    def surroundings(self):
        """What `subprocess` needs to start a process that knows nothing of the checkout or its environment."""
        kept = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "VIRTUAL_ENV"))}
        folders = [folder for folder in os.get_exec_path() if not Path(folder, "vouch").exists()]
        return {"cwd": self.cwd, "env": kept | {"PATH": os.pathsep.join(folders)}}

    def __call__(self, *words):
        return call(self.command, *words, **self.surroundings)

    def contents(self):
        """Everything in the installed package: each file's hash, and None for each folder."""
        paths = [*(self.packages / "vouch").rglob("*"), *self.packages.glob("*.py")]
        return {
            path.relative_to(self.packages): hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None
            for path in paths
        }
