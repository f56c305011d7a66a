"""docker-compose.yml as Compose reads it. No engine is needed."""

import re
import stat

import pytest

from cluster.deployment import ROOT, compose_config

pytestmark = pytest.mark.postgresql


@pytest.fixture
def services(tmp_path):
    return compose_config(tmp_path)["services"]


def test_nothing_starts_without_secrets(tmp_path):
    with pytest.raises(ValueError, match=r"run make \.env"):
        compose_config(tmp_path, secrets=False)


def test_every_secret_is_made_afresh_and_kept_private(tmp_path):
    found = []
    for folder in (tmp_path / "one", tmp_path / "two"):
        folder.mkdir()
        settings = [
            each for service in compose_config(folder)["services"].values() for each in service["environment"].items()
        ]
        secret = re.compile(r"PASSWORD$|SECRET|FERNET|_AUTH$|_CONN|DATABASE_URL|BROKER_URL")
        found.append({value for name, value in settings if secret.search(name)})
        assert stat.S_IMODE((folder / ".env").stat().st_mode) == 0o600
    assert len(found[0]) > 9 and not found[0] & found[1]


def test_ports_are_published_on_loopback_only(services):
    published = {name: port["host_ip"] for name, service in services.items() for port in service.get("ports", ())}
    assert published == dict.fromkeys(["airflow", "api", "dashboard"], "127.0.0.1")


def test_every_lasting_service_has_a_health_check_and_the_servers_keep_their_data(services):
    assert {name for name, service in services.items() if "healthcheck" not in service} == {"init"}
    assert all(services[name]["volumes"][0]["source"] == name for name in ("postgres", "redis", "s3"))


def test_workers_start_after_the_init_step_and_share_only_the_models(services):
    assert services["worker"]["depends_on"]["init"]["condition"] == "service_completed_successfully"
    assert [volume["target"] for volume in services["worker"]["volumes"]] == ["/models"]


def test_the_image_runs_as_a_user_and_copies_only_what_exists():
    dockerfile = (ROOT / "Dockerfile").read_text()
    assert re.findall(r"^USER (\S+)", dockerfile, re.MULTILINE) == ["50000"]
    let_in = re.findall(r"^!(\S+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    assert all((ROOT / name).exists() for name in let_in)
    assert set(re.findall(r"^COPY (\w\S*)", dockerfile, re.MULTILINE)) <= set(let_in)


def test_one_service_builds_the_image_that_the_others_run(services):
    assert [name for name, service in services.items() if "build" in service] == ["init"]
    assert services["worker"]["image"] == services["init"]["image"]
