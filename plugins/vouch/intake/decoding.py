"""Bytes to text, whatever wrote them."""

import re

import chardet
from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding, to_unicode

# Not the escape character: chardet takes saved terminal output for binary, and Vouch reads it.
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SAMPLE_CHARS = 65_536


def decode(data: bytes, content_type: str | None = None) -> str | None:
    """The text, with `\\n` for every line end; None if the bytes are not text."""
    found = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data) + 1, prefer_superset=True
    )
    encoding = found["encoding"] or "utf-8"
    # Bytes are not valid Unicode by chance, while servers and mail programs often mislabel it.
    if content_type and not encoding.lower().startswith("utf"):
        labels = filter(None, (http_content_type_encoding(content_type), html_body_declared_encoding(data)))
        encoding = min(labels, key=lambda label: label == "utf-8", default=encoding)  # Servers send UTF-8 by default.
    text = to_unicode(data, encoding)
    sample = text[:_SAMPLE_CHARS].rstrip("\0")
    if len(_CONTROLS.findall(sample)) > max(2, len(sample) // 100):
        return None
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
