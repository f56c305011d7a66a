"""What `up`, `demo` and `dashboard` check and set up before anything runs."""

import os
import socket
import stat
from urllib.request import proxy_bypass_environment

import httpx
import pytest

from support.launching import Launched, alive, free_ports
from vouch.access.tokens import authenticate
from vouch.cli.main import main
from vouch.errors import UsageError
from vouch.launch.addresses import LOOPBACK, Address
from vouch.launch.airflow_home import AirflowHome
from vouch.launch.demo.home import claim_demo_home, empty_demo, furnish_demo, ignore_outside_settings
from vouch.launch.up import Entrances, sole_launcher


@pytest.fixture
def taken_port():
    with socket.create_server((LOOPBACK, 0)) as server:
        yield server.getsockname()[1]


def up(ws, airflow_port=None, dashboard_port=None, api_port=None):
    first, second, third = free_ports(3)
    ports = ["--airflow-port", str(airflow_port or first), "--dashboard-port", str(dashboard_port or second)]
    return main(["up", "--home", str(ws.home), *ports, "--api-port", str(api_port or third)])


@pytest.mark.parametrize("server", ["airflow", "dashboard", "api"])
def test_a_port_in_use_is_named_before_anything_starts(ws, taken_port, server, capsys):
    assert up(ws, **{f"{server}_port": taken_port}) == 2

    said = capsys.readouterr().err
    assert f"Port {taken_port} is in use" in said and f"--{server}-port" in said
    assert not (ws.home / "airflow").exists() and not (ws.home / "logs").exists()


def test_two_servers_cannot_share_a_port(ws, capsys):
    (port,) = free_ports(1)
    assert up(ws, port, port) == 2
    assert "cannot share a port" in capsys.readouterr().err


def test_a_wrong_catalogue_is_refused_before_anything_starts(bench, capsys):
    bench.add_source("odd", bench.folder, kind="folder", tier="gold")
    assert up(bench.ws) == 2
    assert "odd" in capsys.readouterr().err
    assert not (bench.ws.home / "logs").exists()


def test_a_model_that_cannot_be_loaded_stops_the_start_with_the_cause(ws, monkeypatch, capsys):
    monkeypatch.setenv("VOUCH_EMBEDDING_MODEL", str(ws.home / "no-such-model"))
    assert up(ws) == 1
    assert "no-such-model does not exist" in capsys.readouterr().err


def test_a_workspace_is_up_only_once(ws, capsys):
    with sole_launcher(ws.home):
        assert up(ws) == 2
    assert "already running" in capsys.readouterr().err


def test_airflow_keeps_private_secrets_and_ignores_the_users_own_airflow(ws, monkeypatch):
    monkeypatch.setenv("AIRFLOW__DATABASE__SQL_ALCHEMY_CONN", "sqlite:///theirs.db")
    monkeypatch.setenv("AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_ALL_ADMINS", "true")
    first, again = (AirflowHome(ws.home, ws.settings, Address(LOOPBACK, 8080), "") for _ in range(2))

    assert (first.password, first.env) == (again.password, again.env)
    assert {stat.S_IMODE(path.stat().st_mode) for path in first.folder.iterdir()} == {0o600}
    assert str(ws.home) in first.env["AIRFLOW__DATABASE__SQL_ALCHEMY_CONN"]
    assert "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_ALL_ADMINS" not in first.env


def test_the_dashboard_alone_prints_a_link_that_signs_in(ws, tmp_path):
    (port,) = free_ports(1)
    with Launched(tmp_path / "said", "dashboard", "--home", ws.home, "--port", port) as launched:
        address, _, token = launched.entrances["dashboard"].partition("/?token=")
        assert httpx.get(address, trust_env=False).is_success
        assert authenticate(ws, token).local
        assert launched.listening() == {(LOOPBACK, port)}
        descendants = launched.descendants()
        next(child for child in descendants if "streamlit" in child.cmdline()).kill()
        assert launched.process.wait() == 1

    assert "`dashboard` was killed" in launched.said()
    assert alive(descendants) == []


def test_the_link_and_password_are_shown_on_a_terminal_and_kept_out_of_logs(ws):
    entrances = Entrances(
        ws.home, "http://127.0.0.1:1/?token=made-up-link", "http://127.0.0.1:2", "admin", "made-up-word"
    )
    shown, logged = ("\n".join(entrances.describe(is_terminal)) for is_terminal in (True, False))
    note = ws.home / "sign-in.txt"
    assert "made-up-link" in shown and "made-up-word" in shown and note.read_text() == f"{shown}\n"
    assert "made-up" not in logged and str(note) in logged
    assert stat.S_IMODE(note.stat().st_mode) == 0o600


def test_the_demo_leaves_a_real_workspace_alone(ws, capsys):
    catalogue = ws.catalogue_path.read_text()
    assert main(["demo", "--home", str(ws.home), "--fresh"]) == 2
    assert "not the demo's workspace" in capsys.readouterr().err
    assert ws.catalogue_path.read_text() == catalogue


def test_the_demo_ignores_variables_that_point_at_real_data(monkeypatch):
    for name in ("HOME", "DATABASE_URL", "BLOB_URL", "NLI_MODEL", "AIRFLOW_PORT"):
        monkeypatch.setenv(f"VOUCH_{name}", "theirs")
    ignore_outside_settings()
    assert {name for name, value in os.environ.items() if value == "theirs"} == {
        "VOUCH_NLI_MODEL",
        "VOUCH_AIRFLOW_PORT",
    }


@pytest.mark.parametrize("given", ["", "intranet.example", "*"])
def test_tasks_reach_airflow_directly_on_any_address(ws, monkeypatch, given):
    monkeypatch.setenv("no_proxy", given)
    monkeypatch.setenv("NO_PROXY", given)
    direct = AirflowHome(ws.home, ws.settings, Address("192.0.2.7", 8080), "").env["no_proxy"]
    hosts = ["192.0.2.7:8080", "127.0.0.1", "localhost", given or "localhost"]
    assert all(proxy_bypass_environment(host, {"no": direct}) for host in hosts)
    assert proxy_bypass_environment("public.example", {"no": direct}) == (given == "*")


def test_a_second_demo_keeps_its_addresses_and_edits_until_it_starts_over(tmp_path):
    home = claim_demo_home(tmp_path / "demo")
    site = furnish_demo(home, set())
    (home / "sources.yml").write_text("sources: []")

    assert furnish_demo(claim_demo_home(home), set()) == site
    assert (home / "sources.yml").read_text() == "sources: []"
    with socket.create_server((site.host, site.port)):
        with pytest.raises(UsageError, match="--fresh"):
            furnish_demo(home, set())
        empty_demo(home)
        moved = furnish_demo(home, set())
    assert moved != site and moved.url in (home / "sources.yml").read_text()
