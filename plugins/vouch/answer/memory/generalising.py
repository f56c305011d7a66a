"""Take the people out of a statement."""

import re
from collections.abc import Iterable

_CONTACT = re.compile(r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|\+\d[\d ()-]{7,18}\d")


def generalise(text: str, user_names: Iterable[str]) -> str:
    text = re.sub(r" \([ ,]*\)", "", _CONTACT.sub("", text))
    for name in user_names:
        text = re.sub(rf"\b(?i:{re.escape(name)})\b(?: [A-Z]\w+)?", "someone", text)
    return re.sub(r"\bI\b", "someone", text)
