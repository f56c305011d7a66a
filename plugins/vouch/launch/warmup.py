"""Prepare one model in a child process, which can be stopped and which frees its memory on exit."""

import sys

from vouch.errors import VouchError
from vouch.models.engine import Task
from vouch.models.loader import LazyEngine
from vouch.settings import find_home, load_settings


def main(task: str, name: str) -> None:
    try:
        LazyEngine(Task(task), name, load_settings(find_home())).load()
    except VouchError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
