"""`--dist=loadfile`, except that some files go to one worker together, and the slow ones start first."""

from xdist.scheduler import LoadFileScheduling

# The slowest first, or they would end the run with the other workers idle. Files in one row share a costly set-up.
_SLOW = (
    ("tests/cluster/test_cluster.py",),
    ("tests/dags/",),
    ("tests/dashboard/test_metrics", "tests/dashboard/test_quarterly", "tests/sources/test_quarterly.py"),
    ("tests/launch/", "tests/installing/"),
    ("tests/dashboard/",),
    ("tests/warehouse/test_team_project.py",),
    ("tests/warehouse/test_warehouse.py",),
    ("tests/faults/",),
    ("tests/pipeline/",),
    ("tests/withdrawal/test_withdrawal", "tests/access/test_doors.py"),
    ("tests/released/", "tests/test_public_surface.py"),
)


def turn_of(nodeid):
    return next((turn for turn, paths in enumerate(_SLOW) if nodeid.startswith(paths)), len(_SLOW))


class Scheduling(LoadFileScheduling):
    def _split_scope(self, nodeid):
        return _SLOW[turn][0] if (turn := turn_of(nodeid)) < len(_SLOW) else super()._split_scope(nodeid)
