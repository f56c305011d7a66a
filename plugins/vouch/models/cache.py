"""Prepared models on disk: a folder each, which appears whole or not at all."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from filelock import FileLock
from tokenizers import Tokenizer

from vouch.errors import ModelError
from vouch.models.engine import Card, Task
from vouch.models.probes import agreement, probes
from vouch.models.runtime import OnnxEngine
from vouch.records import sha256

# Raise one when its export changes. Folders of other formats are left alone, for the processes that use them.
FORMATS = dict.fromkeys(Task, 3) | {Task.EMBEDDING: 4, Task.RERANKER: 4}
GRAPH, TOKENIZER, MANIFEST, REFUSAL = "model.onnx", "tokenizer.json", "manifest.json", "refusal.txt"
REFERENCE = "reference"


@dataclass(frozen=True)
class Manifest:
    """`trials` has each candidate's agreement with the reference; `first_output` is the reference's, on one probe."""

    name: str
    chosen: str
    card: Card
    trials: dict[str, dict[str, float | bool | str]]
    first_output: list

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(json.dumps(asdict(self), indent=1), encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        fields = json.loads((folder / MANIFEST).read_bytes())
        return cls(**fields | {"card": Card(**fields["card"])})


class _DamagedError(Exception):
    """The folder is missing, or does not hold a working model."""


def folder_of(task: Task, name: str, cache: Path) -> Path:
    """A model in a folder is known by its files too, so that retraining it in place prepares it again."""
    local = Path(name).expanduser()
    files = sorted(path for path in local.rglob("*") if path.is_file()) if local.is_dir() else []
    identity = [name, *((str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) for path in files)]
    label = re.sub(r"[^A-Za-z0-9.]+", "-", local.name)[:60]
    return cache.expanduser() / f"v{FORMATS[task]}" / f"{task}-{label}-{sha256(json.dumps(identity))[:12]}"


def is_prepared(task: Task, name: str, cache: Path) -> bool:
    """Judged by the files alone, without loading anything."""
    folder = folder_of(task, name, cache)
    try:
        return Manifest.read(folder).chosen == REFERENCE or all((folder / each).exists() for each in (GRAPH, TOKENIZER))
    except (OSError, ValueError, TypeError, KeyError):
        return False


def open_prepared(task: Task, name: str, cache: Path, threads: int) -> OnnxEngine | None:
    """Prepares the model if need be. None means that the reference is the one to use."""
    folder = folder_of(task, name, cache)
    try:
        return _open(task, folder, threads)
    except _DamagedError:
        pass
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            try:
                # Another process may have prepared it while this one waited.
                return _open(task, folder, threads)
            except _DamagedError:
                _prepare(task, name, folder, threads)
                return _open(task, folder, threads)
    except (OSError, _DamagedError) as error:
        raise ModelError(
            f"The model {name} could not be kept in {folder}: {error}. "
            "Make room there, or set `model_cache` to a folder that can be written."
        ) from error


def _open(task: Task, folder: Path, threads: int) -> OnnxEngine | None:
    try:
        manifest = Manifest.read(folder)
        if manifest.chosen == REFERENCE:
            return None
        engine = OnnxEngine(folder / GRAPH, Tokenizer.from_file(str(folder / TOKENIZER)), manifest.card, threads)
        output = engine.run(probes(task)[:1], manifest.card.document_prompt)
        sound = agreement(task, [np.array(manifest.first_output)], output).close
    # The tokeniser raises a bare Exception, and ONNX Runtime's errors have no other common base.
    except Exception as error:
        raise _DamagedError(type(error).__name__) from error
    # This catches damaged weights that still parse.
    if not sound:
        raise _DamagedError("it does not agree with the reference")
    return engine


def _prepare(task: Task, name: str, folder: Path, threads: int) -> None:
    """The export runs in a process of its own, so that torch and its gigabytes leave with it."""
    for left_by_a_kill in folder.parent.glob(f"{folder.name}.partial-*"):
        shutil.rmtree(left_by_a_kill, ignore_errors=True)
    if sys.stderr and sys.stderr.isatty():
        print(f"Preparing the model {name}. This happens once, and can take a few minutes.", file=sys.stderr)
    with tempfile.TemporaryDirectory(prefix=f"{folder.name}.partial-", dir=folder.parent) as scratch:
        built = Path(scratch, "model")
        built.mkdir()
        command = [sys.executable, "-P", "-m", "vouch.models.preparation", task, name, str(built), str(threads)]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
        if (built / REFUSAL).exists():
            raise ModelError((built / REFUSAL).read_text(encoding="utf-8"))
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2] or f"its process ended with status {done.returncode}"
            raise ModelError(
                f"The model {name} could not be prepared: {cause}\n"
                'Check free memory and disk space, or set `model_runtime` to "reference".'
            )
        shutil.rmtree(folder, ignore_errors=True)
        built.rename(folder)
