"""Gives sqlfluff the project's real vars, so that it reads the SQL that dbt runs without having to start dbt."""

from pathlib import Path

from ruamel.yaml import YAML

_VARS = YAML(typ="safe").load(Path(__file__).resolve().parents[3] / "dbt/dbt_project.yml")["vars"]


def var(name):
    return _VARS[name]
