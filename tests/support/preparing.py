"""Downloads and prepares the default models before the tests start, so that no worker sits waiting for one."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from vouch.models.engine import Task
from vouch.models.loader import LazyEngine
from vouch.settings import load_settings

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        settings = load_settings(Path(home))
    with ThreadPoolExecutor(2) as pool:
        list(
            pool.map(LazyEngine.load, [LazyEngine(task, getattr(settings, f"{task}_model"), settings) for task in Task])
        )
