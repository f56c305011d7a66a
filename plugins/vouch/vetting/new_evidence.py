"""Find the served documents that evidence which came after them may contradict."""

from contextlib import suppress

from vouch.errors import NotFoundError
from vouch.store.documents import versions
from vouch.store.vetting import arrivals
from vouch.vetting.subject import stored_subject
from vouch.workspace import Workspace


def contested_by_arrivals(ws: Workspace, arrived: arrivals.Arrivals) -> set[int]:
    """The ids of their versions. The fact check that follows decides."""
    if not (arrived.witness_ids and arrived.claimant_ids):
        return set()
    from vouch.vetting.factcheck import FactChecker  # A run with nothing new never loads numpy.

    checker, due = FactChecker(ws, among=arrived.witness_ids), set()
    for version_id in arrived.claimant_ids:
        with suppress(NotFoundError):  # It was purged since the list was read.
            with ws.store.read() as db:
                version = versions.get(db, version_id)
            if checker.suspects(stored_subject(ws, version)):
                due.add(version_id)
    return due
