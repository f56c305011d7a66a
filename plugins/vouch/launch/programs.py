"""Vouch's own child processes, and the environment that every child starts from."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path

from vouch.launch.addresses import LOOPBACK, Address
from vouch.launch.supervisor import Program
from vouch.resources import shipped

# The OIDC provider, in the form of Streamlit's secrets.toml.
SIGN_IN_FILE = "sign-in.toml"
_NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
    "GX_ANALYTICS_ENABLED": "false",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "SCARF_ANALYTICS": "false",
}


def python_module(module: str, *arguments: str) -> list[str]:
    # This interpreter, whatever is on PATH; -P keeps files in the working directory from shadowing modules.
    return [sys.executable, "-P", "-m", module, *arguments]


def child_environment(home: Path, *own_hosts: str) -> dict[str, str]:
    # Tasks report to Airflow over HTTP, which must not go through a proxy. A star means all only when it is alone.
    given = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    direct = "*" if given == "*" else ",".join(filter(None, [given, LOOPBACK, "localhost", *own_hosts]))
    ours = {"VOUCH_HOME": str(home), "NO_PROXY": direct, "no_proxy": direct, "PYTHONUNBUFFERED": "1"}
    return {**os.environ, **_NO_TELEMETRY, **ours}


def dashboard(home: Path, address: Address, settings: Mapping[str, str] | None = None) -> Program:
    """`settings` go before the workspace's own."""
    options = {
        "server.address": address.host,
        "server.port": address.port,
        "server.headless": "true",
        "server.fileWatcherType": "none",
        "browser.gatherUsageStats": "false",
    }
    if (home / SIGN_IN_FILE).exists():
        options["secrets.files"] = home / SIGN_IN_FILE
    flags = [f"--{name}={value}" for name, value in options.items()]
    # Streamlit reads .streamlit/config.toml from its working directory, where nothing may be written.
    env = child_environment(home) | {"PYTHONDONTWRITEBYTECODE": "1"}
    env |= {f"VOUCH_{name.upper()}": value for name, value in (settings or {}).items()}
    return Program(
        "dashboard", python_module("streamlit", "run", "streamlit_app.py", *flags), env, shipped("dashboard")
    )


def api(home: Path, address: Address) -> Program:
    command = python_module("vouch", "serve", f"--host={address.host}", f"--port={address.port}")
    return Program("api", command, child_environment(home), home)


def warmup(home: Path, task: str, model: str) -> Program:
    return Program(f"prepare-{task}", python_module("vouch.launch.warmup", task, model), child_environment(home), home)


def demo_history(home: Path, site: Address) -> Program:
    command = python_module("vouch.launch.demo.history", str(site.port))
    return Program("demo-history", command, child_environment(home), home)
