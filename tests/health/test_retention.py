import os

from support.attempts import attempts_of
from support.bench import OPERATOR
from support.texts import LIGHTHOUSE
from vouch.gates.reports import read_reports
from vouch.health.retention import trim
from vouch.pipeline import maintenance


def test_routine_records_are_forgotten_and_changes_and_failures_are_not(bench, ws, site):
    bench.add_source("light", site.serve_page("/light", LIGHTHOUSE))
    for day, status in enumerate([200, 200, 500, 200, 200]):
        site.serve_page("/light", LIGHTHOUSE, status=status)
        bench.day(day).run()
    assert trim(bench.day(399).ws)["rows_removed"] == 0 and read_reports(ws, OPERATOR)

    trim(bench.day(500).ws)

    with ws.store.read() as db:
        assert [each.outcome for each in attempts_of(db, "light")] == ["new", "failed", "unchanged"]
    assert read_reports(ws, OPERATOR) == []
    assert bench.run().documents["unchanged"] == bench.document("/light").served_version == 1


def test_old_logs_go_and_a_long_one_keeps_its_end(ws, tmp_path):
    old, new = (ws.home / "airflow/logs/dag" / run / "1.log" for run in ("old", "new"))
    outside, long = tmp_path / "outside/1.log", ws.home / "logs/scheduler.log"
    for path in (old, new, outside, long):
        path.parent.mkdir(parents=True)
        path.write_text("a line\n")
    (new.parent / "link").symlink_to(outside.parent)
    for path in (old, outside):
        os.utime(path, (1e9, 1e9))

    with long.open("ab", buffering=0) as running:
        running.write(b"a line\n" * 3_500_000 + b"before\n")
        assert trim(ws) == {"rows_removed": 0, "logs_removed": 1, "logs_shortened": 1}
        running.write(b"after\n")

    assert new.exists() and outside.exists() and not old.parent.exists()
    kept = long.read_bytes()
    assert len(kept) < 6 << 20 and kept.startswith(b"a line\n") and kept.endswith(b"a line\nbefore\nafter\n")


def test_topics_are_rebuilt_once_a_week(bench):
    assert [day for day in range(16) if maintenance.rebuild_topics(bench.day(day).ws, "run")] == [0, 7, 14]
