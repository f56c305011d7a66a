"""Start Streamlit as a fork of one process that has the imports and models, which cost more than most tests of a page.

This module is also that process. It ends with its input.
"""

import atexit
import gc
import json
import os
import re
import subprocess
import sys
import time
from functools import cache
from importlib import import_module
from pathlib import Path

import psutil

_LIBRARIES = "streamlit.web.cli", "uvicorn", "pandas", "pyarrow", "altair", "openai"


class WarmStreamlit:
    """Stands in for the Popen of `python -m streamlit`."""

    def __init__(self, arguments, env, log):
        parent = _parent()
        print(json.dumps([[*map(str, arguments)], env, str(log)]), file=parent.stdin, flush=True)
        self._process = psutil.Process(int(parent.stdout.readline()))

    def poll(self):
        """The parent collects no child, so one that has ended stays a zombie and keeps its id."""
        return 1 if self._process.status() == psutil.STATUS_ZOMBIE else None

    def kill(self):
        self._process.kill()

    def wait(self):
        while self.poll() is None:
            time.sleep(0.01)


@cache
def _parent():
    parent = subprocess.Popen(
        [sys.executable, "-P", __file__], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )
    atexit.register(parent.communicate)
    return parent


def _load():
    from vouch.gates.suites import library
    from vouch.models.engine import Task
    from vouch.models.loader import LazyEngine
    from vouch.resources import shipped
    from vouch.settings import load_settings

    pages = "".join(path.read_text(encoding="utf-8") for path in shipped("dashboard").rglob("*.py"))
    for name in (*_LIBRARIES, *re.findall(r"^from (vouch\S+) import", pages, re.MULTILINE)):
        import_module(name)
    library()
    settings = load_settings(Path(__file__).parent)
    for task in Task:
        LazyEngine(task, getattr(settings, f"{task}_model"), settings).load()


def _become_streamlit(arguments, env, log):
    with Path(os.devnull).open() as nothing, Path(log).open("w") as output:
        for descriptor, file in enumerate([nothing, output, output]):
            os.dup2(file.fileno(), descriptor)
    os.environ.clear()
    os.environ.update(env)
    import_module("streamlit.web.cli").main(arguments, prog_name="streamlit")


if __name__ == "__main__":
    gc.disable()
    _load()
    gc.freeze()
    gc.enable()
    for line in sys.stdin:
        if not (child := os.fork()):
            sys.exit(_become_streamlit(*json.loads(line)))
        print(child, flush=True)
