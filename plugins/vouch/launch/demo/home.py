"""The demo's workspace. It is kept between runs, and is never a workspace of the user's own."""

import json
import os
import shutil
from pathlib import Path
from string import Template

import platformdirs

from vouch.errors import UsageError
from vouch.launch.addresses import LOOPBACK, Address, is_free
from vouch.launch.demo import CONTENT
from vouch.launch.up import LOCK

# Marks a folder as the demo's, and keeps the site's port: a document is known by its URL.
_MARKER = "demo-site-port"
# Below the ports that the system hands to outgoing connections.
_SITE_PORTS = range(8640, 8740)
_HARMLESS_SETTINGS = ("_MODEL", "_PORT", "VOUCH_MODEL_", "VOUCH_LLM_", "VOUCH_TIME_ZONE")


def claim_demo_home(given: Path | None) -> Path:
    """`given`, or a folder beside the user's workspace. `VOUCH_HOME` is not consulted."""
    home = Path(given or platformdirs.user_data_path("vouch-demo")).expanduser().resolve()
    if home.exists() and not (home / _MARKER).exists() and (not home.is_dir() or any(home.iterdir())):
        raise UsageError(f"{home} is not the demo's workspace, and is left alone. Give --home a new or empty folder.")
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    (home / _MARKER).touch()
    return home


def ignore_outside_settings() -> None:
    """Variables meant for the real workspace, such as its database, must reach neither the demo nor its children."""
    for name in list(os.environ):
        if name.startswith("VOUCH_") and not any(part in name for part in _HARMLESS_SETTINGS):
            del os.environ[name]


def empty_demo(home: Path) -> None:
    for entry in home.iterdir():
        if entry.is_dir() and not entry.is_symlink():
            shutil.rmtree(entry)
        elif entry.name not in (_MARKER, LOCK):
            entry.unlink()
    (home / _MARKER).write_text("")


def furnish_demo(home: Path, reserved_ports: set[int]) -> Address:
    """Write the demo's files unless an earlier run has, and say where its site must be served."""
    if (kept := (home / _MARKER).read_text().strip()).isdecimal():
        site = Address(LOOPBACK, int(kept))
        if site.port in reserved_ports or not is_free(site):
            raise UsageError(
                f"The demo's site needs port {kept}, which is in use. Free it, or start over with --fresh."
            )
        return site
    candidates = (Address(LOOPBACK, port) for port in _SITE_PORTS if port not in reserved_ports)
    if not (free := next(filter(is_free, candidates), None)):
        raise UsageError(f"The demo's site needs a port from {_SITE_PORTS[0]} to {_SITE_PORTS[-1]}. Free one of them.")
    (home / "notes").mkdir(exist_ok=True)
    for note in (CONTENT / "notes").iterdir():
        shutil.copyfile(note, home / "notes" / note.name)
    shutil.copyfile(CONTENT / "vouch.toml", home / "vouch.toml")
    catalogue = Template((CONTENT / "sources.yml").read_text(encoding="utf-8"))
    text = catalogue.substitute(site=free.url, notes=json.dumps((home / "notes").as_uri()))
    (home / "sources.yml").write_text(text, encoding="utf-8")
    (home / _MARKER).write_text(str(free.port))
    return free


def tour() -> str:
    return (CONTENT / "tour.txt").read_text(encoding="utf-8")


def questions() -> list[str]:
    return (CONTENT / "questions.txt").read_text(encoding="utf-8").splitlines()
