"""A column type for text that may be stored compressed, and is decompressed when read."""

import base64
import zlib
from typing import Any

from sqlalchemy import Text, TypeDecorator

# Stores and backups depend on this form, so it never changes.
PACKED = "\x1bzlib:"


def pack(text: str) -> str:
    return PACKED + base64.b64encode(zlib.compress(text.encode(), 9)).decode()


class PackableText(TypeDecorator[str]):
    """Unpacking in the type means that no reader needs to know. SQL cannot look inside such a column."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Any) -> str | None:
        # Text that only looks packed is packed, or it would be misread.
        return pack(value) if value and value.startswith(PACKED) else value

    def process_result_value(self, value: str | None, dialect: Any) -> str | None:
        if value and value.startswith(PACKED):
            return zlib.decompress(base64.b64decode(value.removeprefix(PACKED))).decode()
        return value
