"""The gates' stored results. They hold counts over whole batches, and name no source or document."""

from vouch.access.roles import require
from vouch.records import Role, User
from vouch.store.files.published import Published
from vouch.store.gates import gate_reports
from vouch.store.gates.gate_reports import Report
from vouch.workspace import Workspace

FAILED_AT_MOST = 20


def read_reports(ws: Workspace, user: User) -> list[Report]:
    require(user, Role.REVIEWER)
    with ws.store.read() as db:
        return gate_reports.reports(db, FAILED_AT_MOST)


def read_data_docs(ws: Workspace, user: User) -> bytes:
    require(user, Role.REVIEWER)
    return data_docs(ws).path.read_bytes()


def data_docs(ws: Workspace) -> Published:
    return Published(ws.home / "data_docs" / "index.html", ws.shared_files, "data_docs")
