"""The demo on two Celery workers, one of which dies in the middle of a stage and takes its disk with it."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from datetime import UTC, datetime
from types import SimpleNamespace

import fsspec
import httpx
import psutil
import pytest

from cluster.deployment import Deployment, compose_config, wait_for
from faults.state import differences, tables_of
from support.bench import Bench
from support.texts import BREAD, CANAL
from support.traces import traces
from vouch.launch.airflow_api import AirflowApi
from vouch.launch.demo.home import claim_demo_home, furnish_demo, questions
from vouch.launch.demo.site import serving
from vouch.pipeline.run import run
from vouch.store.files.folders import Files
from vouch.warehouse.builds import read_mart
from vouch.workspace import open_workspace

pytestmark = [pytest.mark.postgresql, pytest.mark.airflow]
WORKERS = "worker.1", "worker.2"
VETTED = "documents", "versions", "texts", "findings", "decisions", "claims", "evidence", "served", "passages"
_RUNNING = "select pid from task_instance where task_id = 'fact_check' and state = 'running' and pid is not null"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    demo = claim_demo_home(folder / "embedded")
    site = furnish_demo(demo, reserved_ports=set())
    (folder / "vouch.env").write_text("VOUCH_ALLOW_PRIVATE_HOSTS=true\nVOUCH_HOST_DELAY_S=0\n")
    with ExitStack() as stack:
        stack.enter_context(serving(site, datetime.now(UTC)))
        deployment = stack.enter_context(Deployment(folder, compose_config(folder, LOST_WORKER_S="20")))
        _bring_up(deployment, demo / "sources.yml")
        password = deployment.environment("airflow")["AIRFLOW_PASSWORD"]
        airflow = stack.enter_context(closing(AirflowApi(deployment.url("airflow"), "admin", password)))
        killed = _kill_the_worker_that_checks_facts(deployment)

        embedded = open_workspace(demo)
        stack.callback(embedded.store.close)
        run(embedded, until="wiki")
        runs = {dag: _first_run(airflow, dag) for dag in ("vouch_ingest", "vouch_publish")}

        patch = stack.enter_context(pytest.MonkeyPatch.context())
        settings = deployment.environment("api")
        for name in (name for name in settings if name.startswith("AWS_")):
            patch.setenv(name, settings[name])
        where = {"database_url": settings["VOUCH_DATABASE_URL"], "blob_url": settings["VOUCH_BLOB_URL"]}
        ws = open_workspace(deployment.disk("dashboard") / "vouch", **where)
        stack.callback(ws.store.close)
        yield SimpleNamespace(
            deployment=deployment, airflow=airflow, runs=runs, killed=killed, embedded=embedded, ws=ws
        )


def _bring_up(deployment, catalogue):
    deployment.start_servers()
    deployment.wait_healthy("postgres", "redis", "s3")
    deployment.complete("init")
    for name in ("airflow", "dag-processor", *WORKERS, "api", "dashboard"):
        deployment.start(name)
    deployment.wait_healthy("dashboard")
    # As the manual says: the catalogue is put on one machine, and the next command there shares it.
    shutil.copy(catalogue, deployment.disk("dashboard") / "vouch")
    deployment.vouch("dashboard", "sources", "list")
    deployment.wait_healthy("airflow", *WORKERS)
    deployment.start("scheduler")


def _kill_the_worker_that_checks_facts(deployment):
    def in_airflow(query):
        return deployment.postgres.execute(query, deployment.postgres.url("airflow"))

    def checking():
        assert not in_airflow("select 1 from task_instance where state = 'failed'"), "a task failed"
        # With the stage's lock, the worker is past its imports and at work.
        if deployment.postgres.execute("select 1 from pg_locks where locktype = 'advisory'"):
            return in_airflow(_RUNNING)
        return None

    (pid,), *_ = wait_for(checking, "the fact check", pause_s=0.1)
    ancestors = {process.pid for process in psutil.Process(pid).parents()}
    (victim,) = [name for name in WORKERS if deployment.containers[name].pid in ancestors]
    deployment.kill(victim)
    shutil.rmtree(deployment.disk(victim))
    return victim


def _first_run(airflow, dag):
    def ended():
        with suppress(httpx.HTTPError):
            return [each for each in airflow.runs(dag) if each.ended]

    return wait_for(ended, dag, pause_s=1)[-1]


def test_the_lost_task_is_tried_again_and_both_dags_succeed(cluster):
    assert {dag: each.state for dag, each in cluster.runs.items()} == dict.fromkeys(cluster.runs, "success")
    tries = cluster.airflow.tries(cluster.runs["vouch_ingest"])
    assert max(each.number for each in tries if each.task_id == "fact_check") == 2
    for shared in ("sanitise", "bias", "fact_check", "index_share"):
        assert [each.state for each in tries if each.task_id == shared] == ["success"] * len(WORKERS)


def test_documents_and_decisions_are_those_of_an_embedded_run(cluster):
    found, wanted = tables_of(cluster.ws, *VETTED), tables_of(cluster.embedded, *VETTED)
    assert {outcome for _, _, outcome, _, _ in wanted["decisions"]} == {"admit", "hold", "reject"}
    assert differences(found, wanted) == {}


def test_the_wiki_is_the_same_and_is_only_in_the_blob_store(cluster):
    def pages(files):
        # Entities are numbered as they are met, which follows the order that parallel fetches happen to end in.
        return sorted(re.sub(r"entity-\d+", "", files.read(f"wiki/{name}").decode()) for name in files.names("wiki"))

    shared = pages(cluster.ws.shared_files)
    assert len(shared) > 1 and shared == pages(Files(str(cluster.embedded.home)))
    assert not list(cluster.deployment.folder.glob("*/vouch/wiki"))


def test_machines_that_ran_no_task_serve_answers_and_marts(cluster):
    deployment = cluster.deployment
    token = deployment.vouch("dashboard", "users", "add", "visitor")["token"]
    headers = {"Authorization": f"Bearer {token}"}
    with httpx.Client(base_url=deployment.url("api"), headers=headers, trust_env=False, timeout=120) as api:
        answer = api.post("/api/ask", json={"question": questions()[0]}).raise_for_status().json()
    assert answer["status"] == "answered" and "turbines" in answer["sentences"][0]["citations"][0]["quote"]

    assert "tidal-trust" in {row["source_id"] for row in read_mart(cluster.ws, "source_health")}


def test_airflow_shows_logs_that_were_written_on_another_disk(cluster):
    ingest = cluster.runs["vouch_ingest"]
    # Not an earlier task's: the lost worker may have been uploading that one's log.
    for log_path in ("review/logs/1", "index/logs/1"):
        log = cluster.airflow._get(f"/dags/{ingest.dag_id}/dagRuns/{ingest.id}/taskInstances/{log_path}")
        assert "Counts: " in str(log["content"])


def test_the_health_checks_tell_the_living_from_the_dead_and_all_listen_on_loopback(cluster):
    deployment = cluster.deployment
    names = [*WORKERS, "scheduler", "dag-processor", "api"]
    with ThreadPoolExecutor() as pool:
        healthy = dict(zip(names, pool.map(deployment.is_healthy, names), strict=True))
    assert healthy == {name: name != cluster.killed for name in names}
    assert deployment.listening() == {"127.0.0.1"}


def test_the_blob_store_refuses_a_request_without_its_key(cluster):
    assert httpx.get(f"{cluster.deployment.url('s3')}/vouch/wiki/index.md", trust_env=False).status_code == 403


def test_a_purge_on_one_machine_reaches_the_blob_store_and_no_disk_holds_text(cluster):
    deployment, files = cluster.deployment, cluster.ws.shared_files
    url = re.search(r"\((http://[^)]+)\)", files.read("wiki/topic-1.md").decode())[1]
    before = cluster.ws.blobs.hashes()

    deployment.vouch("api", "withdraw", url, "--reason", "asked to", "--purge")

    assert cluster.ws.blobs.hashes() < before
    assert not any(f"({url})".encode() in files.read(f"wiki/{name}") for name in files.names("wiki"))
    assert traces(cluster.embedded.home, "Oakhollow")
    for name in deployment.containers.keys() - {"s3"}:
        assert traces(deployment.disk(name), "Oakhollow") == []


def test_a_folder_in_s3_is_followed_and_the_blob_store_is_never_read(cluster, tmp_path):
    store, bench = fsspec.filesystem("s3", skip_instance_cache=True), Bench(tmp_path)
    store.mkdir("team")
    store.pipe({"team/docs/a b.md": BREAD.encode(), "team/docs/c.md": CANAL.encode(), "team/docs/own/d.md": b"Ours."})
    bench.set(backup_url="s3://team/docs/own").add_source("s3", "s3://team/docs", "folder", readers="everyone")
    bench.run("review")
    store.rm("team/docs/c.md")
    bench.day(1).run("review")
    assert [(each.url, each.status) for each in bench.documents()] == [
        ("s3://team/docs/a%20b.md", "admitted"),
        ("s3://team/docs/c.md", "gone"),
    ]
