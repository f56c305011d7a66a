"""Each step of a publish on a machine that has seen none of the others."""

from contextlib import closing
from itertools import count

import pytest

from vouch.gates import reports
from vouch.pipeline import maintenance, steps
from vouch.warehouse import builds
from vouch.workspace import open_workspace

pytestmark = pytest.mark.postgresql


def test_every_step_may_run_on_another_machine(bench, tmp_path):
    numbers = count()

    def elsewhere(work):
        ws = open_workspace(tmp_path / f"machine-{next(numbers)}", blob_url=str(tmp_path / "bucket"))
        with closing(ws.store):
            return work(ws)

    bench.add_folder("notes", {"kettle.md": "# Kettle\n\nThe kettle is descaled on the first Monday of each month."})
    bench.run()
    for step in (steps.export_tables, steps.build_marts, maintenance.build_data_docs):
        elsewhere(lambda ws, step=step: step(ws, "run"))
    assert elsewhere(builds.read_contents) is None, "a build is not in service until it is swapped in"

    elsewhere(lambda ws: steps.swap_warehouse(ws, "run"))

    assert [row["source_id"] for row in elsewhere(lambda ws: builds.read_mart(ws, "source_health"))] == ["notes"]
    assert elsewhere(lambda ws: reports.data_docs(ws).fetch())
