"""Fetch a failed source again before it is next due."""

from functools import partial

from vouch.access.roles import require
from vouch.errors import ConflictError
from vouch.intake.attempts import Cause
from vouch.pipeline.run import new_run_id
from vouch.records import Role, User
from vouch.sources.changes import source_history
from vouch.store import audit
from vouch.store.catalogue import sources
from vouch.store.catalogue.sources import FetchState
from vouch.store.health import problems
from vouch.store.intake import fetches
from vouch.vetting.tampering import is_tampered
from vouch.workspace import Workspace


def retry_source(
    ws: Workspace, user: User, source_id: str, *, confirm_loss: bool = False, fetch: bool = True
) -> FetchState:
    """Fetch it now; what it brings is vetted in the next run.

    With `confirm_loss`, a folder that lost all its documents is believed, and they leave service.
    Without `fetch` it is only made due. So it is with a shared store,
    since this machine may lack the workers' network and folders.
    """
    from vouch.intake.fetcher import fetch_sources

    require(user, Role.ADMIN)
    listing = source_history(ws, user, source_id, most_fetches=0).listing
    source_id = listing.source.id
    if listing.status != "failing":
        raise ConflictError(f"{source_id} is {listing.status}, not failing. See `vouch sources show {source_id}`.")
    with ws.store.write() as db:
        if confirm_loss:
            if problems.last_causes(db, user).get(source_id) != Cause.EMPTIED:
                raise ConflictError(f"{source_id} has not lost its documents. See `vouch sources show {source_id}`.")
            fetches.confirm_loss(db, source_id)
        sources.ask_retry(db, source_id)
        audit.append(db, ws.now(), user.name, "source.loss_confirmed" if confirm_loss else "source.retried", source_id)
    if fetch and not ws.settings.database_url:
        with ws.store.lock("ingest"):
            fetch_sources(ws, [source_id], new_run_id(), is_tampered=partial(is_tampered, ws))
    with ws.store.read() as db:
        return sources.fetch_states(db)[source_id]
