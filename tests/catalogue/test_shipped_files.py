"""The starter and demo catalogues, and the JSON Schema."""

import json
from importlib.resources import files

import pytest
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML

from vouch.catalogue.roundtrip import Document
from vouch.catalogue.schema import json_schema
from vouch.workspace import CATALOGUE_SCHEMA, EMPTY_CATALOGUE

CATALOGUES = ["catalogue/starter.yml", "launch/demo/content/sources.yml"]
ENTRY = {"id": "a", "url": "https://a.example/", "kind": "page", "tier": "standard"}


def shipped(name):
    return files("vouch").joinpath(name).read_bytes().decode()


def schema_errors(catalogue):
    return [error.message for error in Draft202012Validator(json.loads(json_schema())).iter_errors(catalogue)]


@pytest.mark.parametrize("name", CATALOGUES)
def test_a_round_trip_changes_no_byte(name):
    assert Document(shipped(name)).dump() == shipped(name)


def test_the_schema_file_is_current():
    command = f"python -m vouch.catalogue.schema > plugins/vouch/catalogue/{CATALOGUE_SCHEMA}"
    assert shipped(f"catalogue/{CATALOGUE_SCHEMA}") == json_schema() + "\n", f"Run `{command}`."


@pytest.mark.parametrize("text", [*map(shipped, CATALOGUES), EMPTY_CATALOGUE], ids=["starter", "demo", "empty"])
def test_the_schema_accepts_what_is_shipped(text):
    assert schema_errors(YAML(typ="safe").load(text)) == []


@pytest.mark.parametrize("mistake", [{"readers": []}, {"reader": "ann"}, {"kind": "added"}, {"tier": "gold"}])
def test_the_schema_marks_mistakes(mistake):
    assert not schema_errors({"sources": [ENTRY | {"id": 7, "readers": "everyone"}]})
    assert schema_errors({"sources": [ENTRY | mistake]})


@pytest.mark.parametrize("options", [(), ("--starter",)])
def test_init_refreshes_the_schema_that_a_new_catalogue_names(vouch, tmp_path, options):
    (home := tmp_path / "new").mkdir()
    (home / CATALOGUE_SCHEMA).write_text("{}")
    vouch("init", *options, "--home", home)
    name = (home / "sources.yml").read_text().splitlines()[0].removeprefix("# yaml-language-server: $schema=")
    assert (home / name).read_text() == json_schema() + "\n"
