"""A long-running `vouch` command in a process of its own."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress

import psutil


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def alive(processes):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


class Launched:
    """Entering waits for the JSON value that the command prints when it is ready."""

    def __init__(self, log, *arguments, installed=None):
        self.log = log
        vouch = [installed.command] if installed else [sys.executable, "-m", "vouch.cli.main"]
        command, options = [*vouch, *map(str, arguments), "--json"], installed.surroundings if installed else {}
        with log.open("w") as errors:
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True, **options)

    def __enter__(self):
        try:
            line = self.process.stdout.readline()
            assert line, self.said()
        except BaseException:
            self.__exit__()
            raise
        self.entrances = json.loads(line)
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate()

    def said(self):
        return self.log.read_text()

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def listening(self):
        found = set()
        for process in [psutil.Process(self.process.pid), *self.descendants()]:
            # Airflow's workers make themselves unreadable, even to their own user.
            with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
                found |= {tuple(each.laddr) for each in process.net_connections() if each.status == psutil.CONN_LISTEN}
        return found
