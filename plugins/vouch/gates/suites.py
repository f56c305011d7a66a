"""Find and load the Great Expectations suites, Vouch's and the team's, and their Actions."""

import json
import logging
import os
from functools import cache
from pathlib import Path
from typing import Any

from vouch.errors import UsageError
from vouch.records import Stage
from vouch.resources import shipped
from vouch.settings import Settings, read_config_text

DRIFT, ANSWERS, _ALL = "drift", "answers", "all"
GATES = (*Stage, DRIFT, ANSWERS)


def suite_files(home: Path, settings: Settings, gate: str) -> list[Path]:
    """`<gate>.json`, `<gate>.<name>.json` and `all.<name>.json`. A team's replaces the shipped one of its name."""
    paths = [*sorted(shipped("expectations").glob("*.json")), *_team_files(home, settings)]
    return list({path.name.lower(): path for path in paths if _gate_of(path) in (gate, _ALL)}.values())


def load_suite(path: Path) -> Any:
    # Given a whole suite, the library only logs what it cannot build, which would leave a hole in the gate.
    listed = enumerate(_read(path).get("expectations", ()), 1)
    return library().ExpectationSuite(path.stem, [_expectation(x, f"{path}, expectation {n}") for n, x in listed])


def load_actions(path: Path) -> list[Any]:
    gx = library()
    try:
        return list(gx.Checkpoint.validate_actions(_read(path).get("actions", [])))
    except (ValueError, TypeError, AttributeError, gx.exceptions.GreatExpectationsError):
        # The library's message may repeat a webhook's address.
        raise UsageError(f"{path} has an Action that cannot be built. Check its type, name and fields.") from None


def _read(path: Path) -> dict[str, Any]:
    library()
    try:
        written = json.loads(read_config_text(path))
    except (OSError, ValueError, RecursionError) as error:
        raise UsageError(f"{path} cannot be read as JSON: {error}. Correct or remove it.") from None
    parts = [written[name] for name in ("expectations", "actions") if isinstance(written, dict) and name in written]
    if not parts or not all(isinstance(each, list) for each in parts):
        raise UsageError(f'{path} is not a suite. Write it as {{"expectations": [{{"type": ..., "kwargs": ...}}]}}.')
    return dict(written)


@cache
def library() -> Any:
    """Great Expectations, which takes seconds to import, with its telemetry and chatter off."""
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    import great_expectations as gx

    logging.getLogger("great_expectations").setLevel(logging.ERROR)
    return gx


def _team_files(home: Path, settings: Settings) -> list[Path]:
    if settings.expectations_folder is None:
        return []
    folder = home / settings.expectations_folder.expanduser()
    if not folder.is_dir():
        raise UsageError(f"`expectations_folder` is {settings.expectations_folder}, which is no folder. Correct it.")
    paths = sorted(path for path in folder.iterdir() if path.suffix.lower() == ".json" and path.name[0] != ".")
    for path in paths:
        if _gate_of(path) not in (*GATES, _ALL):
            raise UsageError(f"{path} belongs to no gate. Name it GATE.NAME.json, with one of: {', '.join(GATES)}.")
    return paths


def _gate_of(path: Path) -> str:
    return path.name.partition(".")[0].lower()


def _expectation(written: Any, where: str) -> Any:
    from great_expectations.exceptions import ExpectationNotFoundError, GreatExpectationsError
    from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

    if not (isinstance(written, dict) and isinstance(written.get("type"), str) and "kwargs" in written):
        raise UsageError(f'{where} needs a "type" and "kwargs". Add them.')
    try:
        return ExpectationConfiguration(**written | {"id": None}).to_domain_obj()
    except ExpectationNotFoundError:
        raise UsageError(f"{where}: Great Expectations has no type {written['type']!r}. Check its spelling.") from None
    except (ValueError, TypeError, KeyError, GreatExpectationsError) as error:
        raise UsageError(f"{where} has wrong arguments: {' '.join(str(error).split())}. Correct them.") from None
