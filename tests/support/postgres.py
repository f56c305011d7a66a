"""A throwaway PostgreSQL server on loopback, made with the `initdb` and `postgres` on PATH. It needs pgvector."""

import itertools
import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import psycopg

from vouch.store import Store

_TEMPLATE = "vouch_template"
_FAST = {"fsync": "off", "synchronous_commit": "off", "full_page_writes": "off", "max_connections": "200"}


class Postgres:
    """`with Postgres() as server: url = server.database()`. `settings` are the server's own, such as shared_buffers."""

    def __init__(self, superuser="vouch", **settings):
        self.superuser = superuser
        self.settings, self.password = _FAST | settings, secrets.token_hex(8)
        self._numbers, self._has_template = itertools.count(1), False
        # The server refuses to run as root.
        owner = pwd.getpwnam("nobody") if os.geteuid() == 0 else None
        self._as = {"user": owner.pw_uid, "group": owner.pw_gid, "extra_groups": []} if owner else {}

    def __enter__(self):
        self.programs = _programs()
        # Not under pytest's own folder, which only its owner may enter.
        self.folder = Path(tempfile.mkdtemp(prefix="vouch-postgres-"))
        (self.folder / "password").write_text(self.password)
        if self._as:
            os.chown(self.folder, self._as["user"], self._as["group"])
        # ICU's order is not SQLite's, like that of most servers, so a query that leans on it shows.
        options = "--no-sync --encoding=UTF8 --locale=C --locale-provider=icu --icu-locale=en --auth=scram-sha-256"
        command = [self.programs / "initdb", "-D", "data", "-U", self.superuser, "--pwfile=password", *options.split()]
        made = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, **self._as)
        assert made.returncode == 0, made.stderr
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        where = {"listen_addresses": "127.0.0.1", "port": self.port, "unix_socket_directories": ""}
        options = [f"--{name}={value}" for name, value in (self.settings | where).items()]
        with (self.folder / "log").open("a") as log:
            command = [self.programs / "postgres", "-D", "data", *options]
            self.process = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log, **self._as)
        while True:
            try:
                return self.execute("SELECT 1")
            except psycopg.OperationalError:
                assert self.process.poll() is None, (self.folder / "log").read_text()
                time.sleep(0.05)

    def stop(self):
        self.process.send_signal(signal.SIGINT)  # Does not wait for clients.
        self.process.wait()

    def url(self, name):
        return f"postgresql://{self.superuser}:{self.password}@127.0.0.1:{self.port}/{name}"

    def database(self, *, migrated=True):
        """The URL of a new database: a copy of one that has Vouch's tables or, if not `migrated`, an empty one."""
        if migrated and not self._has_template:
            self.execute(f"CREATE DATABASE {_TEMPLATE}")
            Store(self.folder, self.url(_TEMPLATE)).close()
            self._has_template = True
        name = f"vouch_{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name} TEMPLATE {_TEMPLATE if migrated else 'template0'}")
        return self.url(name)

    def drop(self, url):
        self.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def execute(self, statement, url=None):
        """Run one statement as the superuser, and return its rows."""
        with psycopg.connect(url or self.url("postgres"), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []


def _programs():
    found = shutil.which("initdb")
    assert found, "These tests need PostgreSQL with pgvector: put the folder that has `initdb` on PATH."
    return Path(found).resolve().parent
