"""Vouch's public surface as it is now: sections, their members, and what is promised of each member."""

import asyncio
import dataclasses
import inspect
import re
from collections import defaultdict
from typing import get_type_hints

import pyarrow.parquet as pq
from ruamel.yaml import YAML

import vouch
from support import shapes
from support.serving import serving
from support.tour import Tour
from vouch.answer.answers import Answer
from vouch.api.app import create_app
from vouch.api.mcp_tools import create_mcp
from vouch.api.service import Service
from vouch.catalogue.entries import LISTED_KINDS, Catalogue, Frequency, Source
from vouch.cli.main import build
from vouch.health.status import Health
from vouch.health.targets import Measures
from vouch.launch.up import Entrances
from vouch.records import Tier
from vouch.resources import shipped
from vouch.settings import Settings
from vouch.sources.quarterly import Proposal, Report
from vouch.vetting.rule_changes import Recheck
from vouch.warehouse.parquet import export_tables

# What the tour cannot show: these commands take minutes or never end, or have lists that it leaves empty.
_DECLARED = [
    ("demo", Entrances, ""),
    ("up", Entrances, ""),
    ("dashboard", Entrances, ""),
    ("report quarterly", Report, ""),
    ("report apply", Proposal, ""),
    ("report dismiss", Proposal, ""),
    ("health", Health, ""),
    ("health", Measures, ""),
    ("recheck", get_type_hints(Recheck)["changes"], ".changes"),
]
# The keys inside these follow the machine's variables, or the version of a stage's rules.
_OPEN_ENDED = re.compile(r"(\.vouch\.env|\.stages\[]\.scores)\.")


def surface(bench):
    """`{section: {member: traits}}`. A section's first word says what kind it is."""
    found = defaultdict(lambda: defaultdict(set))
    declared = _commands(build(), "vouch"), _configuration(), _routes(bench.ws), _tools(bench.ws), _python()
    for part in (*declared, _tables(bench.ws), _printed(bench), _replies(bench.ws)):
        for section, members in part:
            known = found[section]
            for member, traits in members:
                if not _OPEN_ENDED.search(member):
                    known[member] |= traits
    return {section: dict(members) for section, members in found.items()}


def _commands(command, name):
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    members = [(f"argument {number}", _traits(each)) for number, each in enumerate(arguments, 1)]
    members += [(flag, _traits(each)) for each in command.params if each not in arguments for flag in each.opts]
    yield f"command {name}", members
    for word, child in getattr(command, "commands", {}).items():
        yield from _commands(child, f"{name} {word}")


def _traits(parameter):
    is_switch = getattr(parameter, "is_flag", False)
    holds = {
        "optional": not parameter.required,
        "switch": is_switch,
        "repeatable": parameter.multiple or parameter.nargs == -1,
        "takes a value": parameter.param_type_name == "option" and not is_switch,
    }
    choices = {f"={word}" for word in parameter.type_descriptor.choices or ()}
    return {trait for trait, is_so in holds.items() if is_so} | choices


def _configuration():
    yield "settings vouch.toml", shapes.of_schema(Settings.model_json_schema(), {})
    words = {"kind": LISTED_KINDS, "tier": Tier, "frequency": Frequency}
    yield "settings sources.yml", [(f".{field.name}", {"optional"}) for field in dataclasses.fields(Catalogue)]
    for field in dataclasses.fields(Source):
        traits = {f"={word}" for word in words.get(field.name, ())}
        traits |= set() if field.default is dataclasses.MISSING else {"optional"}
        yield "settings sources.yml", [(f".sources[].{field.name}", traits)]


def _printed(bench):
    for command, values in Tour(bench).go().items():
        for value in values:
            yield f"json vouch {command}", shapes.of_value(value)
    for command, record, path in _DECLARED:
        yield f"json vouch {command}", shapes.of_type(record, path)


def _routes(ws):
    document = create_app(ws).openapi()
    definitions = document["components"]["schemas"]

    def fields(message):
        return shapes.of_schema(message.get("content", {}).get("application/json", {}).get("schema", {}), definitions)

    for path, methods in document["paths"].items():
        for method, route in methods.items():
            name = f"{method.upper()} {path}"
            parameters = [
                (f"{each['in']} {each['name']}", shapes.schema_traits(each["schema"], definitions, each["required"]))
                for each in route.get("parameters", ())
            ]
            yield f"request {name}", [*parameters, *fields(route.get("requestBody", {}))]
            # That a field may be left out is no promise to whoever reads it.
            reply = fields(route["responses"]["200"])
            yield f"response {name}", [(field, traits - {"optional"}) for field, traits in reply]


def _replies(ws):
    """Of the routes that declare no schema. The chat's `vouch` is an answer, so its type says more than one reply."""
    with serving(ws) as server:
        chat = server.post("/v1/chat/completions", "bea", messages=[{"role": "user", "content": "Who keeps bees?"}])
        memory = server.post("/api/memory", "bea", text="My editor is Vim.").json()["id"]
        replies = {
            "POST /v1/chat/completions": chat,
            "DELETE /api/memory/{id}": server.send("DELETE", f"/api/memory/{memory}", "bea"),
            "GET /healthz": server.get("/healthz", "bea"),
            "GET /v1/models": server.get("/v1/models", "bea"),
            "GET /v1/models/{model}": server.get("/v1/models/vouch", "bea"),
        }
    for name, reply in replies.items():
        fields = shapes.of_value(reply.raise_for_status().json())
        yield f"response {name}", [(field, traits) for field, traits in fields if not field.startswith(".vouch.")]
    yield "response POST /v1/chat/completions", shapes.of_type(Answer, ".vouch")


def _tools(ws):
    for tool in asyncio.run(create_mcp(Service(ws), None).list_tools()):
        yield f"tool {tool.name}", shapes.of_schema(tool.input_schema, tool.input_schema.get("$defs", {}))


def _python():
    yield "names vouch", [(name, set()) for name in vouch.__all__]
    for name, method in inspect.getmembers(vouch.Vouch, inspect.isfunction):
        if name.startswith("_") and not name.endswith("__"):
            continue
        parameters = list(inspect.signature(method).parameters.values())[1:]
        yield f"method Vouch.{name}", [_parameter(each, number) for number, each in enumerate(parameters, 1)]
        if returned := list(shapes.of_type(get_type_hints(method)["return"])):
            yield f"result Vouch.{name}", returned


def _parameter(parameter, number):
    if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
        return "*" if parameter.kind is parameter.VAR_POSITIONAL else "**", {"optional"}
    traits = set() if parameter.kind is parameter.KEYWORD_ONLY else {f"position {number}"}
    return parameter.name, traits if parameter.default is parameter.empty else traits | {"optional"}


def _tables(ws):
    export_tables(ws)
    for file in ws.home.glob("warehouse/parquet/*.parquet"):
        yield f"parquet {file.stem}", [(column.name, {str(column.type)}) for column in pq.read_schema(file)]
    read = YAML(typ="safe").load
    yield "vars dbt_project.yml", [(name, set()) for name in read(shipped("dbt") / "dbt_project.yml")["vars"]]
    for file in (shipped("dbt") / "models/marts").glob("*.sql"):
        (mart,) = read(file.with_suffix(".yml"))["models"]
        # The contract makes dbt refuse a model whose real columns are not these.
        assert mart.get("config", {}).get("contract", {}).get("enforced"), f"The mart {file.stem} needs a contract."
        yield f"mart {file.stem}", [(column["name"], {column["data_type"]}) for column in mart["columns"]]
