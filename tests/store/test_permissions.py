import os
import stat

import pytest

from vouch.workspace import create_workspace, open_workspace


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture(autouse=True)
def _usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.mark.parametrize(("given", "left"), [(0o755, 0o700), (0o777, 0o700), (0o750, 0o750), (0o2775, 0o2770)])
def test_opening_a_workspace_shuts_out_other_users_but_not_a_chosen_group(ws, given, left):
    ws.home.chmod(given)
    open_workspace(ws.home).store.close()
    assert mode(ws.home) == left


def test_in_a_folder_that_everyone_shares_the_files_are_closed_instead(tmp_path):
    tmp_path.chmod(0o1777)
    (tmp_path / "theirs.txt").touch()
    ws = create_workspace(tmp_path)
    ours = [*tmp_path.glob("vouch.*"), tmp_path / "blobs", tmp_path / "wiki"]
    assert len(ours) == 6 and [path.name for path in ours if mode(path) & 0o077] == []
    assert (mode(tmp_path), mode(tmp_path / "theirs.txt")) == (0o1777, 0o644)
    ws.store.close()
