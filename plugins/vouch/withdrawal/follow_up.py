"""The work that follows a change of service. Every step can be repeated, and one that fails stops no other."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack

from vouch.catalogue.overlaps import require_no_closure
from vouch.errors import StoreError, VouchError
from vouch.records import User
from vouch.search.indexer import index_documents
from vouch.store.withdrawal import withdrawals
from vouch.vetting import rejudge as rejudge_claims
from vouch.withdrawal import receipts
from vouch.withdrawal.receipts import Act, Receipt
from vouch.workspace import Workspace

Step = Callable[[Workspace, Act], None]


def settle(ws: Workspace, user: User, act: Act, steps: Sequence[Step], outcome: str) -> Receipt:
    """`outcome` says what holds even if a step fails."""
    failures = []
    for step in steps:
        try:
            step(ws, act)
        except (VouchError, OSError) as failure:
            failures.append(str(failure))
    receipt = receipts.close(ws, user, act, finished=not failures)
    if failures:
        causes = " ".join(dict.fromkeys(failures))
        raise VouchError(f"{outcome}, but the work is not finished. {causes} Repeat the command to resume it.")
    return receipt


def rewrite_wiki_folder(ws: Workspace, _: Act) -> None:
    from vouch.wiki.folder import rewrite_folder

    rewrite_folder(ws)


def bring_into_service(ws: Workspace, act: Act) -> None:
    from vouch.documents.descriptions import describe_pending

    rejudge_claims.bring_into_service(ws, set(act.effects.documents))
    if act.action == "reinstate":
        describe_pending(ws, [act.subject])


def rejudge(ws: Workspace, act: Act) -> None:
    """Evidence that returns has left no trace in the claims, so the receipt names those to check."""
    with ws.store.read() as db:
        require_no_closure(db)
    effects = act.effects
    # An attempt that was cut short may have released a hold, and not yet have indexed the document.
    index_documents(ws, effects.rejudged)
    checked = rejudge_claims.rejudge(ws, effects.rejudged if act.action in ("reinstate", "release") else ())
    effects.rejudged = sorted({*effects.rejudged, *checked})
    effects.released = sorted({*effects.released, *(document for document, freed in checked.items() if freed)})


def recompile(ws: Workspace, _: Act) -> None:
    """If a publish is under way, the next one closes the gaps that the act left in its articles."""
    from vouch.documents.descriptions import describe_pending
    from vouch.wiki.publishing import publish

    with ws.store.read() as db:
        if not withdrawals.any_article(db):
            return
    with ExitStack() as held:
        try:
            held.enter_context(ws.store.lock("wiki", wait_s=0))
        except StoreError:
            return
        describe_pending(ws)
        publish(ws, brief=True)
