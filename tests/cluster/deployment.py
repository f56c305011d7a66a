"""The services of docker-compose.yml as processes on loopback, each with a disk of its own.

Commands, settings and health checks are those that `docker-compose config` gives. Only addresses and paths change.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil

from support.launching import alive, free_ports
from support.postgres import Postgres

ROOT = Path(__file__).parents[2]
_PORTS = {"redis": 6379, "s3": 8333, "airflow": 8080, "api": 8000, "dashboard": 8501}
_WEED_PORTS = [f"-{part}.port{kind}" for part in ("master", "volume", "filer") for kind in ("", ".grpc")]


def compose_config(folder, *, secrets=True, **variables):
    """Compose's own reading of the file, with the secrets that `make .env` writes."""
    shutil.copy(ROOT / "docker-compose.yml", folder)
    if secrets:
        subprocess.run(["make", "--silent", "--file", ROOT / "Makefile", ".env"], cwd=folder, check=True)
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), **variables}
    command = ["docker-compose", "config", "--format=json"]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    if done.returncode:
        raise ValueError(done.stderr)
    return json.loads(done.stdout.replace("$$", "$"))


def wait_for(found, what, deadline_s=600, pause_s=0.2):
    end = time.monotonic() + deadline_s
    while not (result := found()):
        assert time.monotonic() < end, f"Gave up waiting for {what}."
        time.sleep(pause_s)
    return result


class Deployment(ExitStack):
    def __init__(self, folder, config):
        super().__init__()
        self.folder, self.config, self.containers = folder, config, {}
        self.ports = dict(zip(_PORTS.values(), free_ports(len(_PORTS)), strict=True))

    def start_servers(self):
        """What the three images' entry points do."""
        inner = [*_WEED_PORTS, "-s3.port.grpc"]
        ports = [f"{flag}={port}" for flag, port in zip(inner, free_ports(len(inner)), strict=True)]
        self.start("s3", before=["weed"], after=ports)
        self.start("redis")
        settings = dict(each.split("=") for each in self.config["services"]["postgres"]["command"] if "=" in each)
        self.postgres = self.enter_context(Postgres(superuser="postgres", **settings))
        self.ports[5432] = self.postgres.port
        made = subprocess.run(
            ["psql", "--set=ON_ERROR_STOP=1", self.postgres.url("postgres")],
            input=self.config["configs"]["databases"]["content"],
            env=self.environment("postgres"),
            capture_output=True,
            text=True,
        )
        assert made.returncode == 0, made.stderr

    def start(self, name, before=(), after=()):
        """`name` is a service's, or for a replica `SERVICE.N`."""
        command = [*before, *(self._local(word, name) for word in self._service(name)["command"]), *after]
        with (self.folder / f"{name}.log").open("w") as log:
            self.containers[name] = subprocess.Popen(
                command,
                cwd=self.disk(name),
                env=self.environment(name),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.callback(self.kill, name)

    def complete(self, name):
        self.start(name)
        assert self.containers.pop(name).wait() == 0, self.log(name)

    def kill(self, name):
        """As when its machine loses power: every process at once, with no last words."""
        if (container := self.containers.pop(name, None)) and container.poll() is None:
            processes = self._family(container)
            for sent in (signal.SIGSTOP, signal.SIGKILL):
                for process in processes:
                    with suppress(psutil.NoSuchProcess):
                        process.send_signal(sent)
            container.wait()
            wait_for(lambda: not alive(processes), f"{name} to end")

    def is_healthy(self, name):
        if container := self.containers.get(name):
            assert container.poll() is None, self.log(name)
        form, *words = (self._local(word, name) for word in self._service(name)["healthcheck"]["test"])
        command = ["sh", "-c", *words] if form == "CMD-SHELL" else words
        return not subprocess.run(command, env=self.environment(name), capture_output=True).returncode

    def wait_healthy(self, *names):
        for name in names:
            wait_for(lambda name=name: self.is_healthy(name), f"{name}'s health check", pause_s=0.5)

    def vouch(self, name, *arguments):
        """As `docker compose exec NAME vouch ...`."""
        command = ["vouch", *arguments, "--json"]
        done = subprocess.run(command, cwd=self.disk(name), env=self.environment(name), capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def environment(self, name):
        outside = {
            key: value for key, value in os.environ.items() if not re.match("AIRFLOW|AWS_|VOUCH_(?!MODEL_)", key)
        }
        image = {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "HOSTNAME": name,
            "VOUCH_HOME": str(self.disk(name) / "vouch"),
            "AIRFLOW_HOME": str(self.disk(name) / "airflow"),
            "TMPDIR": str(self.disk(name)),
            "NO_PROXY": "127.0.0.1",
            "no_proxy": "127.0.0.1",
        }
        own = {key: self._local(value, name) for key, value in self._service(name)["environment"].items()}
        return outside | image | own

    def url(self, service):
        return f"http://127.0.0.1:{self.ports[_PORTS[service]]}"

    def disk(self, name):
        (disk := self.folder / name).mkdir(exist_ok=True)
        return disk

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def listening(self):
        found = set()
        for process in (each for container in self.containers.values() for each in self._family(container)):
            with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
                found |= {each.laddr.ip for each in process.net_connections() if each.status == psutil.CONN_LISTEN}
        return found

    def _family(self, container):
        return [parent := psutil.Process(container.pid), *parent.children(recursive=True)]

    def _service(self, name):
        return self.config["services"][name.partition(".")[0]]

    def _local(self, text, name):
        text = re.sub(rf"\b(?:{'|'.join(self.config['services'])})(?=:\d+/|:\d+$)|0\.0\.0\.0", "127.0.0.1", text)
        text = re.sub(r"(?<![\w-])\d{4}(?![\w-])", lambda port: str(self.ports.get(int(port[0]), port[0])), text)
        return re.sub(r"/data\b", str(self.disk(name)), text).replace("/opt/vouch/dags", str(ROOT / "dags"))
