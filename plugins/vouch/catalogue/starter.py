"""The catalogue that `vouch init --starter` gives a new workspace."""

import json
from importlib.resources import files

from vouch.catalogue.entries import Catalogue
from vouch.catalogue.sync import LOCK, sync
from vouch.errors import UsageError
from vouch.store.files.atomic import replace_file
from vouch.workspace import Workspace

_NONE_BLOCKED = "blocked: []\n"


def starter_text() -> str:
    return files("vouch.catalogue").joinpath("starter.yml").read_text(encoding="utf-8")


def install_starter(ws: Workspace) -> Catalogue:
    """Replace a catalogue that lists no sources, keeping its blocked hosts. Raises UsageError for any other."""
    with ws.store.lock(LOCK):
        current = sync(ws)
        if current.sources:
            raise UsageError(
                f"{ws.catalogue_path} already lists sources, so it was left alone. To copy from the starter catalogue,"
                " create it elsewhere with `vouch init --starter --home DIR`."
            )
        text = starter_text().removesuffix(_NONE_BLOCKED) + f"blocked: {json.dumps(current.blocked)}\n"
        replace_file(ws.catalogue_path.resolve(), text.encode())
        return sync(ws)
