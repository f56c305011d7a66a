"""Two workspaces in a team's own Airflow, in which Vouch is not installed."""

import json
import subprocess

import pytest

from support.plain_airflow import plain_airflow
from support.texts import LIGHTHOUSE
from vouch.launch.dag_files import write_dag_files

pytestmark = pytest.mark.airflow
OTHER = """
from vouch_airflow import all_dags

all_dags(
    {"ingest": "0 6 * * 1", "upkeep": None},
    workspace="/nowhere/on/this/machine",
    prefix="legal",
    python="/nowhere/bin/python",
    pool="small",
    queue="usual",
    model_queue="large",
    settings={"time_zone": "Asia/Tokyo", "embedding_workers": 3},
)
"""


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    made = plain_airflow(tmp_path_factory.mktemp("plain"))
    absent = "import importlib.util as u; assert not any(map(u.find_spec, ['vouch', 'torch', 'dbt', 'streamlit']))"
    subprocess.run([made, "-I", "-c", absent], check=True)
    return made


@pytest.fixture
def dags(bench, tmp_path):
    written = write_dag_files(bench.set(airflow_prefix="support").ws, tmp_path / "dags")
    (written.file.parent / "legal_dags.py").write_text(OTHER)
    return written.file


def test_a_second_writing_keeps_the_teams_edits(dags, ws):
    dags.write_text("# Ours.")
    (dags.parent / "vouch_airflow/operators.py").write_text("# Of an older release.")
    assert not write_dag_files(ws, dags.parent).created
    assert dags.read_text() == "# Ours." and "class" in (dags.parent / "vouch_airflow/operators.py").read_text()


def test_its_tasks_run_in_vouchs_environment_with_secrets_assets_and_lineage(airflow, python, dags, bench, site, capfd):
    login = {"auth": {"kind": "bearer", "secret": "light"}, "readers": "everyone"}
    bench.add_source("light", site.serve_page("/light", LIGHTHOUSE), **login)
    dags.write_text(dags.read_text().replace("    prefix=", '    connections={"webhook_url": "chat"},\n    prefix='))
    site.serve("/api/v1/lineage")
    variables = {
        "AIRFLOW_CONN_VOUCH.SUPPORT.LIGHT": json.dumps({"conn_type": "generic", "password": "made-up-token"}),
        "AIRFLOW_CONN_CHAT": json.dumps({"conn_type": "generic", "password": site.serve("/made-up-hook")}),
        "OPENLINEAGE_URL": site.url,
    }
    with airflow.elsewhere(python, dags.parent, variables) as own:
        described = own.describe()
        runs = [own.run(bench.ws, f"support_{name}", is_named=True) for name in ("ingest", "publish", "health")]

    assert described["import_errors"] == {} and len(described["dags"]) == 14
    legal = described["dags"]["legal_ingest"]
    assert (legal["timetable"]["expression"], legal["timetable"]["timezone"]) == ("0 6 * * 1", "Asia/Tokyo")
    assert {name for name, task in legal["tasks"].items() if task["queue"] == "large"} == {
        *("serve_first_pages", "sanitise", "bias", "fact_check", "index_share", "index")
    }
    assert {task["pool"] for task in legal["tasks"].values()} == {"small"}
    for prefix in ("legal", "support"):
        (awaited,) = described["dags"][f"{prefix}_publish"]["timetable"]["asset_condition"]["objects"]
        assert (awaited["name"], awaited["uri"]) == (f"{prefix}_records", f"vouch://{prefix}/store/records")

    assert [run["state"] for run in runs] == ["success"] * 3
    assert bench.document("/light").served_version == 1
    assert runs[0]["events"]["support_served_documents"]["documents"] == 1
    requests = {each.path: each for each in site.requests}
    assert requests["/light"].headers["Authorization"] == "Bearer made-up-token"
    assert b"Vouch digest" in requests["/made-up-hook"].body

    sent = [each.body.decode() for each in site.requests if each.path == "/api/v1/lineage"]
    reached = {"sources/light"}
    for event in map(json.loads, sent):
        if reached & {each["name"] for each in event["inputs"] if each["namespace"] == "vouch://support"}:
            reached |= {each["name"] for each in event["outputs"]}
    assert {"store/served", "parquet/documents", "marts/provenance"} <= reached
    said = "".join([*sent, *capfd.readouterr()])
    assert "made-up-" not in said and f"{site.url}/light" not in said
