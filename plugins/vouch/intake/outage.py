"""Tell an outage of our own from the failures of sources."""

from collections.abc import Sequence

from vouch.catalogue.urls import host_of
from vouch.intake.attempts import UNREACHED
from vouch.store import fetches
from vouch.store.fetches import Contact
from vouch.workspace import Workspace

_FEWEST_HOSTS = 2


def is_outage(contacts: Sequence[Contact]) -> bool:
    """Nothing remote was reached. Hosts that were down already prove nothing, and are often all that is due."""
    remote = [contact for contact in contacts if host_of(contact.url)]
    newly_lost = {host_of(contact.url) for contact in remote if contact.failure_before not in UNREACHED}
    return len(newly_lost) >= _FEWEST_HOSTS and all(contact.failure in UNREACHED for contact in remote)


def judge_run(ws: Workspace, run_id: str) -> None:
    """Each task of a run judges all of the run so far, so that the last to finish has the last word."""
    with ws.store.write() as db:
        contacts = fetches.contacts_of(db, run_id)
        lost = [contact.source_id for contact in contacts if host_of(contact.url)] if is_outage(contacts) else []
        fetches.mark_outage(db, run_id, lost)
