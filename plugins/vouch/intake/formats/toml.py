"""TOML, with its comments."""

from typing import Any

from vouch.intake.attempts import Part
from vouch.intake.formats import plain
from vouch.intake.formats.file import File
from vouch.intake.formats.key_paths import Value, write_values
from vouch.text.secrets import mask_secrets


def recognises(file: File) -> bool:
    return file.is_labelled((".toml",), ("/toml",)) and bool(file.data_text)


def read(file: File) -> list[Part]:
    import tomlkit

    try:
        document = tomlkit.parse(mask_secrets(file.data_text))  # Rules for secrets know them as they are written.
    except tomlkit.exceptions.TOMLKitError:  # A template is not yet TOML, and is still worth reading.
        return plain.read(file)
    return [Part(write_values([Value(_members(document))], "application/toml"))]


def _members(container: Any) -> list[Value]:
    from tomlkit.items import Comment

    members, above = [], []
    for key, item in container.body:
        if isinstance(item, Comment):
            above.append(_comment(item))
        elif key is not None:
            members.append(_value(item, key.key, "\n".join(above)))
            above = []
    return [*members, Value("", "", "\n".join(above))] if above else members


def _value(item: Any, key: str | None = None, above: str = "") -> Value:
    from tomlkit.items import AbstractTable, AoT, Array, String

    if isinstance(item, AbstractTable):
        return Value(_members(item.value), key, above, _comment(item))
    if isinstance(item, AoT):
        return Value([_value(table) for table in item.body], key, above)
    if isinstance(item, Array):
        items = [_value(item.item(at)) for at in range(len(item))]
        comments = [_comment(group.comment) for group in item._value if group.comment]
        return Value(items, key, above, "; ".join(filter(None, [*comments, _comment(item)])))
    return Value(str(item) if isinstance(item, String) else item.as_string(), key, above, _comment(item))


def _comment(item: Any) -> str:
    return str(item.trivia.comment).strip("# \t")
