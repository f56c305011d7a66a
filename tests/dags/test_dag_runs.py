import json
import sqlite3
from contextlib import closing

import pytest

from support.texts import BREAD, LIGHTHOUSE, ORCHARD
from vouch.pipeline import steps
from vouch.warehouse import builds

pytestmark = pytest.mark.airflow


def not_successful(run):
    return {name: state for name, state, _ in run["tasks"] if state != "success"}


def headlines(site):
    return [json.loads(each.body)["text"].partition("\n")[0] for each in site.requests if each.path == "/hook"]


def test_ingest_serves_what_it_admits_and_publish_builds_the_marts(airflow, bench, site, other_site):
    login = {"auth": {"kind": "bearer", "secret": "light"}, "readers": "everyone"}
    bench.add_source("light", site.serve_page("/light", LIGHTHOUSE), **login)
    bench.add_source("unset", f"{site.url}/unset", **login | {"auth": {"kind": "bearer", "secret": "unset"}})
    bench.add_source("dead", f"{site.url}/nowhere")
    bench.add_source("forum", other_site.serve_page("/bread", BREAD), tier="untrusted", enabled=True)

    connection = json.dumps({"conn_type": "generic", "password": "made-up-token"})
    ingest = airflow.run(bench.ws, "vouch_ingest", {"AIRFLOW_CONN_VOUCH_LIGHT": connection})

    assert (ingest["state"], not_successful(ingest)) == ("success", {})
    assert [each.headers["Authorization"] for each in site.requests if each.path == "/light"] == [
        "Bearer made-up-token"
    ]
    assert [name for name, *_ in ingest["tasks"]].count("fetch") == 2, "one task for each host"
    assert bench.document("/light").served_version == 1
    assert (bench.document("/bread").status, bench.document("/bread").served_version) == ("held", None)

    assert ingest["events"]["vouch_served_documents"]["documents"] == 1
    assert ingest["events"]["vouch_records"]["decisions"] == 2

    publish = airflow.run(bench.ws, "vouch_publish")

    assert (publish["state"], not_successful(publish)) == ("success", {})
    assert {row["source_id"] for row in builds.read_mart(bench.ws, "source_health")} == set(bench.sources)
    assert publish["events"]["vouch_warehouse"]["source_health"] == 4
    assert airflow.run(bench.ws, "vouch_ingest")["events"] == {}, "nothing was due, so nothing changed"
    assert {state for _, state, _ in airflow.run(bench.ws, "vouch_quality")["tasks"]} == {"skipped", "success"}


def test_force_and_source_fetch_one_source_that_is_not_due(airflow, bench, site):
    bench.add_source("light", site.serve_page("/light", LIGHTHOUSE))
    bench.add_source("bread", site.serve_page("/bread", BREAD))
    bench.run()

    run = airflow.run(bench.ws, "vouch_ingest", force=True, source="bread")

    assert run["state"] == "success"
    assert (len(site.statuses("/light")), len(site.statuses("/bread"))) == (1, 2)


def test_a_gate_stops_a_broken_row_and_fails_the_run_while_the_rest_is_served(airflow, bench, site):
    bench.add_folder("notes", {"sound.md": LIGHTHOUSE, "broken.md": ORCHARD})
    (group,) = steps.plan_fetch(bench.ws)
    steps.fetch(bench.ws, "earlier", group)
    with closing(sqlite3.connect(bench.ws.home / "vouch.db")) as db, db:
        broken = bench.document("broken.md").id
        db.execute("update versions set scan_hash = 'not a hash' where document_id = ?", [broken])

    run = airflow.run(bench.ws, "vouch_ingest", {"VOUCH_WEBHOOK_URL": site.serve("/hook")})

    assert run["state"] == "failed"
    assert headlines(site) == ["Vouch: The task gate_allow_list of vouch_ingest failed"]
    # Nothing was due, so the mapping was empty; the stages ran all the same.
    assert not_successful(run) == {"fetch": "skipped", "gate_allow_list": "failed", "nothing_failed": "upstream_failed"}
    assert ["gate_allow_list", "failed", 1] in run["tasks"], "a retry would pass and hide the failure"
    assert bench.document("sound.md").served_version == 1
    assert (bench.document("broken.md").status, bench.document("broken.md").served_version) == ("undecided", None)


def test_the_periodic_dags_do_their_work(airflow, bench, ws, site, tmp_path, capfd):
    bench.add_folder("forum", {"bread.md": BREAD}, tier="untrusted", enabled=True)
    bench.add_folder("notes", {"light.md": LIGHTHOUSE})
    bench.set(backup_url=str(tmp_path / "backups")).run()
    secrets = {"VOUCH_WEBHOOK_URL": site.serve("/hook")}

    def succeeds(dag_id):
        run = airflow.run(ws, dag_id, secrets)
        assert (run["state"], not_successful(run)) == ("success", {}), dag_id

    for dag_id in ("vouch_quarterly_review", "vouch_monthly_review", "vouch_health"):
        succeeds(dag_id)
    # The workspace gets an Airflow of its own, in which the run of one DAG is years old.
    (ws.home / "airflow").mkdir()
    with closing(sqlite3.connect(ws.home / "airflow/airflow.db")) as own:
        with closing(sqlite3.connect(airflow.home.folder / "airflow.db")) as db:
            db.backup(own)
        own.execute("update dag_run set start_date = '2020-01-01 09:00:00.000000' where dag_id = 'vouch_health'")
        own.commit()
        succeeds("vouch_upkeep")
        kept = {dag_id for (dag_id,) in own.execute("select dag_id from dag_run")}
    assert "vouch_health" not in kept and "vouch_monthly_review" in kept

    quarterly, monthly, digest = headlines(site)
    assert quarterly.startswith("Vouch: The quarterly review has 0 proposals")
    assert monthly == "Vouch: The monthly bias review found bias rising in 0 sources"
    assert digest == "Vouch digest: 1 to review"
    assert (ws.home / "data_docs/index.html").exists() and len(list((tmp_path / "backups").glob("*.tar.gz"))) == 1
    assert "/hook" not in "".join(capfd.readouterr())
