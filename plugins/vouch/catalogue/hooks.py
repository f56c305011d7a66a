"""Callbacks into higher layers, which this one may not import. `vouch/__init__.py` registers them."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vouch.workspace import Workspace

# Called when a change of the catalogue has changed which documents everyone may read.
on_access_changed: list[Callable[["Workspace"], None]] = []
