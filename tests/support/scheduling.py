"""`--dist=loadfile`, except that some files go to one worker together."""

from xdist.scheduler import LoadFileScheduling

# The first three share a costly set-up. The others are slow for their few tests, and xdist starts with the largest
# units, so on their own they would come last and leave the other workers idle.
_TOGETHER = (
    ("tests/dags/",),
    ("tests/faults/",),
    ("tests/dashboard/", "tests/sources/test_quarterly.py"),
    ("tests/launch/", "tests/installing/"),
    ("tests/warehouse/test_warehouse.py", "tests/warehouse/test_team_project.py"),
    ("tests/withdrawal/test_withdrawal", "tests/access/test_doors.py"),
)


class Scheduling(LoadFileScheduling):
    def _split_scope(self, nodeid):
        return next((paths[0] for paths in _TOGETHER if nodeid.startswith(paths)), super()._split_scope(nodeid))
