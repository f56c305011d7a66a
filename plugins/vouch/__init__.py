"""Vouch vets what comes in, cites every sentence that goes out, and removes things completely.

The public Python surface is `Vouch`, the records that its methods return, and `VouchError`.
"""

from typing import TYPE_CHECKING, Any

from vouch.catalogue import hooks
from vouch.errors import VouchError

if TYPE_CHECKING:
    from vouch.client import Vouch
    from vouch.workspace import Workspace

__all__ = ["Vouch", "VouchError"]


def _rewrite_wiki_folder(ws: "Workspace") -> None:
    from vouch.wiki.folder import rewrite_folder

    rewrite_folder(ws)


hooks.on_access_changed.append(_rewrite_wiki_folder)


def __getattr__(name: str) -> Any:
    # Every command and DAG file imports this package, and none of them needs the whole of it.
    if name == "Vouch":
        from vouch.client import Vouch

        return Vouch
    raise AttributeError(f"module 'vouch' has no attribute {name!r}")
