"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator

from vouch.intake.attempts import Part
from vouch.intake.formats import plain
from vouch.intake.formats.file import File
from vouch.intake.formats.key_paths import Value, write_values
from vouch.text.secrets import mask_secrets

_SPACE = re.compile(r"\s*")


def recognises(file: File) -> bool:
    labelled = file.is_labelled((".json", ".jsonl", ".ndjson"), ("/json", "+json", "ndjson"))
    return labelled and file.data_text.lstrip().startswith(("{", "["))


def read(file: File) -> list[Part]:
    try:
        # Rules for secrets know them as they are written in the file.
        documents = list(_documents(mask_secrets(file.data_text)))
    except json.JSONDecodeError:  # It has comments or placeholders, and is still worth reading.
        return plain.read(file)
    return [Part(write_values([documents[0] if len(documents) == 1 else Value(documents)], "application/json"))]


def _documents(text: str) -> Iterator[Value]:
    """Numbers stay as they were written, and a repeated key keeps each of its values."""
    decoder, at = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=tuple), 0
    while (space := _SPACE.match(text, at)) and space.end() < len(text):
        found, at = decoder.raw_decode(text, space.end())
        yield _value(found)


def _value(found: object, key: str | None = None) -> Value:
    if isinstance(found, tuple):
        return Value([_value(member, name) for name, member in found], key)
    if isinstance(found, list):
        return Value([_value(item) for item in found], key)
    return Value(found if isinstance(found, str) else json.dumps(found), key)
