"""Work that a lower layer asks for and a higher one does. `vouch/__init__.py` connects the two."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vouch.workspace import Workspace

# Called when a change of the catalogue has changed which documents everyone may read.
on_access_changed: list[Callable[["Workspace"], None]] = []
