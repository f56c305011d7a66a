"""Tests put the same few texts through the models and the gates hundreds of times, so each is worked out once.

Both are pure functions, and nothing is scripted: a new input goes to the real thing. Forks inherit what is known.
dbt likewise gets its last parse, which it checks against the project by itself.
"""

from contextlib import contextmanager
from functools import cache
from unittest.mock import patch

from vouch.gates import batches
from vouch.gates.checkpoints import judge
from vouch.models.runtime import OnnxEngine
from vouch.resources import shipped
from vouch.warehouse import dbt_process

_run_one = OnnxEngine._run_one
_output = cache(_run_one)
_verdicts = {}
_run_dbt, _parses = dbt_process.run, {}


@contextmanager
def recalling(on=True):
    with (
        patch.object(OnnxEngine, "_run_one", _recall_output if on else _run_one),
        patch.object(batches, "judge", _recall_verdicts if on else judge),
        patch.object(dbt_process, "run", _recall_parse if on else _run_dbt),
    ):
        yield


def _recall_output(engine, text, prompt):
    return _output(engine, text, prompt).copy()


def _recall_parse(job, *arguments):
    parse, kind = job.target / "partial_parse.msgpack", job.project == shipped("dbt")
    if kind in _parses and not parse.exists():
        parse.parent.mkdir(parents=True, exist_ok=True)
        parse.write_bytes(_parses[kind])
    ended = _run_dbt(job, *arguments)
    if not ended.status and parse.exists():
        _parses.setdefault(kind, parse.read_bytes())
    return ended


def _recall_verdicts(rows, suites):
    if any(path.parent != shipped("expectations") for path in suites):
        return judge(rows, suites)
    # A shipped suite reads only the columns that it names. The others, such as durations, differ in every run.
    written = "".join(path.read_text() for path in suites) + '"version_id"'
    seen = written, repr([{name: f'"{name}"' in written and [value] for name, value in row.items()} for row in rows])
    if seen not in _verdicts:
        _verdicts[seen] = judge(rows, suites)
    return list(_verdicts[seen])
