"""vouch.toml as a backup holds it."""

import re
from typing import get_args

import tomlkit
from pydantic import SecretStr
from tomlkit.exceptions import TOMLKitError

from vouch.errors import UsageError
from vouch.settings import Settings, without_credentials

# Restored with these, a copy would act on the original's data.
_LOCATIONS = {"database_url", "blob_url"}
_SECRETS = {
    name
    for name, field in Settings.model_fields.items()
    if SecretStr in (field.annotation, *get_args(field.annotation))
}
_COMMENTED_SECRET = re.compile(rf"^[ \t]*#[# \t]*(?:{'|'.join(_SECRETS | _LOCATIONS)})[ \t]*=.*\n?", re.MULTILINE)


def portable(text: str) -> tuple[str, list[str]]:
    """The file without its secrets and locations, and the names of the settings that went."""
    try:
        document = tomlkit.parse(text)
    except TOMLKitError:
        raise UsageError("vouch.toml cannot be read. `vouch settings` says what is wrong with it.") from None
    left_out = [
        name
        for name, value in document.items()
        if name in _SECRETS | _LOCATIONS or without_credentials(str(value)) != str(value)
    ]
    for name in left_out:
        del document[name]
    return _COMMENTED_SECRET.sub("", tomlkit.dumps(document)), left_out
