"""What is flushed to the disk, and when. No test can cut the power."""

import os
from pathlib import Path

import pytest
from sqlalchemy import event

from support.bench import OPERATOR
from support.texts import BREAD, LIGHTHOUSE
from vouch.backup import back_up
from vouch.pipeline import review

FULL = 2


@pytest.mark.sqlite
def test_a_decision_waits_for_the_disk_and_a_run_does_only_between_steps(bench, ws):
    flushed = []
    event.listen(
        ws.store.engine, "commit", lambda db: flushed.append(db.exec_driver_sql("PRAGMA synchronous").scalar())
    )
    bench.add_folder("office", {"light.md": LIGHTHOUSE, "bread.md": BREAD})
    bench.run()
    assert flushed[-1] == FULL and min(flushed) < FULL

    flushed.clear()
    review.reject(ws, OPERATOR, bench.document("bread.md").id, "Wrong.")
    assert set(flushed) == {FULL}


def test_files_are_flushed_before_they_are_named_and_their_folders_after(bench, ws, vouch, tmp_path, monkeypatch):
    bench.add_source("a", "https://a.example/")
    steps, rename, replace = [], os.rename, os.replace

    def noting(move):
        def moved(old, new):
            move(old, new)
            steps.append(Path(new))

        return moved

    monkeypatch.setattr(os, "fsync", lambda handle: steps.append(os.fstat(handle).st_ino))
    monkeypatch.setattr(os, "rename", noting(rename))
    monkeypatch.setattr(os, "replace", noting(replace))

    ws.blobs.put(b"raw")
    vouch("sources", "disable", "a", "--reason", "Stale.")
    back_up(ws, OPERATOR, str(tmp_path / "backup"))

    for path in (next(ws.home.glob("blobs/raw/*/*.gz")), ws.catalogue_path, tmp_path / "backup"):
        at = steps.index(path)
        assert steps[at - 1 : at + 2] == [path.stat().st_ino, path, path.parent.stat().st_ino]
