"""The fields of a JSON value, each as its path and what is promised of it."""

import dataclasses
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from enum import Enum
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Literal, Union, get_args, get_origin, get_type_hints

_KINDS = {
    bool: "boolean",
    int: "integer",
    float: "number",
    datetime: "time",
    date: "date",
    str | Path | Enum: "string",
    Mapping: "object",
    Sequence: "array",
}


def of_value(value, path=""):
    """A record gives its declared types, so that an empty list or a null hides nothing. A dict gives only its keys."""
    if dataclasses.is_dataclass(value):
        yield from of_type(type(value), path)
        members = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif isinstance(value, Mapping):
        members = value
    else:
        members = {}
        for item in value if isinstance(value, list | tuple) else ():
            yield from of_value(item, f"{path}[]")
    for name, member in members.items():
        yield f"{path}.{name}", set()
        yield from of_value(member, f"{path}.{name}")


def of_type(hint, path=""):
    if get_origin(hint) is Annotated:
        hint = get_args(hint)[0]
    choices = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    kinds = [choice for choice in choices if choice is not NoneType]
    # An array's records are described by their fields.
    if path and not (path.endswith("[]") and dataclasses.is_dataclass(hint)):
        yield path, ({_kind(kind) for kind in kinds} - {None}) | (set() if NoneType in choices else {"never null"})
    for kind in kinds:
        if dataclasses.is_dataclass(kind):
            hints = get_type_hints(kind)
            for field in dataclasses.fields(kind):
                yield from of_type(hints[field.name], f"{path}.{field.name}")
        elif _kind(kind) == "array" and get_args(kind):
            yield from of_type(get_args(kind)[0], f"{path}[]")


def of_schema(schema, definitions, path=""):
    """Of a JSON Schema. Each field also says whether it may be left out, and the words that it takes."""
    for choice in _choices(schema, definitions):
        for name, field in choice.get("properties", {}).items():
            yield f"{path}.{name}", schema_traits(field, definitions, name in choice.get("required", ()))
            yield from of_schema(field, definitions, f"{path}.{name}")
        if "items" in choice:
            yield from of_schema(choice["items"], definitions, f"{path}[]")


def schema_traits(schema, definitions, required):
    choices = list(_choices(schema, definitions))
    items = [each for choice in choices for each in _choices(choice.get("items", {}), definitions)]
    traits = {choice["type"] for choice in choices if choice.get("type", "null") != "null"}
    traits |= {f"={word}" for choice in choices + items for word in choice.get("enum", ())}
    return traits if required else traits | {"optional"}


def _choices(schema, definitions):
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    if "anyOf" not in schema:
        yield schema
    for choice in schema.get("anyOf", ()):
        yield from _choices(choice, definitions)


def _kind(hint):
    if dataclasses.is_dataclass(hint):
        return "object"
    if get_origin(hint) is Literal:
        return _kind(type(get_args(hint)[0]))
    base = get_origin(hint) or hint
    return next((word for kind, word in _KINDS.items() if isinstance(base, type) and issubclass(base, kind)), None)
