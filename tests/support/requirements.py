from importlib.metadata import distribution

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def required(*requirements):
    """The names of these installed packages, and of all that they need in turn."""
    seen, waiting = set(), [(each, "") for each in requirements]
    while waiting:
        written, asked_extra = waiting.pop()
        needed = Requirement(written)
        if needed.marker and not needed.marker.evaluate({"extra": asked_extra}):
            continue
        name = canonicalize_name(needed.name)
        for extra in {"", *needed.extras}:
            if (name, extra) not in seen:
                seen.add((name, extra))
                waiting += [(each, extra) for each in distribution(name).requires or ()]
    return {name for name, _ in seen}
