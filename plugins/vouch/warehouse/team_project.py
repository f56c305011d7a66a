"""A team's own dbt project, which has Vouch's as a package."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from vouch.errors import UsageError
from vouch.resources import shipped
from vouch.settings import read_config_text
from vouch.store.files.atomic import replace_file
from vouch.workspace import Workspace

_STARTER = Path(__file__).parent / "dbt_starter"


@dataclass(frozen=True)
class Started:
    """`created` is false for a project that was there already."""

    project: Path
    created: bool


def start(ws: Workspace, folder: Path) -> Started:
    """Make `folder` the workspace's project, writing a starter unless it holds one. No file is overwritten."""
    project = folder.expanduser().resolve()
    if project.exists() and not project.is_dir():
        raise UsageError(f"{project} is a file. Name a folder for the project.")
    if project.is_relative_to(ws.home / "warehouse") or project.is_relative_to(shipped("dbt")):
        raise UsageError(f"{project} is in a folder that Vouch replaces. Name one of your own, such as a git checkout.")
    if (variable := os.environ.get("VOUCH_DBT_PROJECT")) and _located(ws, Path(variable)) != project:
        raise UsageError(f"VOUCH_DBT_PROJECT is {variable}, and would win over the new project. Unset it first.")
    if created := not (project / "dbt_project.yml").exists():
        for file in filter(Path.is_file, _STARTER.rglob("*")):
            copy = project / file.relative_to(_STARTER).with_name(file.name.replace("gitignore", ".gitignore"))
            copy.parent.mkdir(parents=True, exist_ok=True)
            if not copy.exists():
                copy.write_bytes(file.read_bytes())
    _link_package(project)
    _remember(ws, project)
    return Started(project, created)


def prepared(ws: Workspace) -> Path | None:
    """The team's project, with this installation of Vouch as its package; None if the workspace names none."""
    if ws.settings.dbt_project is None:
        return None
    project = _located(ws, ws.settings.dbt_project)
    if not (project / "dbt_project.yml").is_file():
        raise UsageError(f"`dbt_project` is {project}, which has no dbt_project.yml. Correct or remove the setting.")
    _link_package(project)
    return project


def thresholds(ws: Workspace) -> dict[str, Any]:
    """Those of Vouch's vars that the team's project sets; none if its dbt_project.yml cannot be read."""
    if ws.settings.dbt_project is None:
        return {}
    try:
        own = _vars(_located(ws, ws.settings.dbt_project))
        own |= own.get("vouch") or {}  # Those set for the package alone win.
    except (OSError, YAMLError, ValueError, TypeError, AttributeError):
        return {}
    known = _vars(shipped("dbt"))
    return dict(json.loads(json.dumps({name: own[name] for name in known if name in own}, default=str)))


def _vars(project: Path) -> dict[str, Any]:
    reader = YAML(typ="safe")
    reader.allow_duplicate_keys = True  # As dbt does.
    return dict(reader.load(project / "dbt_project.yml").get("vars") or {})


def _located(ws: Workspace, setting: Path) -> Path:
    return (ws.home / setting.expanduser()).resolve()


def _link_package(project: Path) -> None:
    """As `dbt deps` does for a local package, but with no path in git that differs between machines."""
    link, package = project / "dbt_packages" / "vouch", shipped("dbt")
    if link.is_symlink() and link.readlink() == package:
        return
    try:
        link.parent.mkdir(exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(package, target_is_directory=True)
    except OSError as error:
        raise UsageError(
            f"{link} cannot be linked to Vouch's project: {error.strerror}. Remove it, or make its folder writable."
        ) from error


def _remember(ws: Workspace, project: Path) -> None:
    path = ws.home / "vouch.toml"
    settings = tomlkit.parse(read_config_text(path) if path.exists() else "")
    settings["dbt_project"] = str(project.relative_to(ws.home) if project.is_relative_to(ws.home) else project)
    replace_file(path.resolve(), tomlkit.dumps(settings).encode())
