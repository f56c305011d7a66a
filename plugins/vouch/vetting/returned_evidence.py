"""Find the claims whose contrary evidence has returned to service, however it left."""

from vouch.errors import NotFoundError
from vouch.records import Span, Verdict
from vouch.store.documents import versions
from vouch.store.vetting import lost_evidence
from vouch.vetting.subject import stored_subject
from vouch.workspace import Workspace


def contested_again(ws: Workspace) -> set[int]:
    """The ids of the versions with a claim that lost its contrary evidence, and has more against it now."""
    with ws.store.read() as db:
        if not (marked := lost_evidence.marked_claims(db)):
            return set()
        if (fingerprint := lost_evidence.fingerprint(db, marked)) == lost_evidence.last_checked(db):
            return set()
        claimants = [versions.get(db, version_id) for version_id in marked]
    from vouch.vetting.factcheck import FactChecker  # A run with nothing new never loads numpy.

    checker, due = FactChecker(ws), set()
    for version in claimants:
        verdicts = marked[version.id]
        try:
            probed = checker.probe(stored_subject(ws, version), list(verdicts))
        except NotFoundError:  # It was purged since the list was read.
            continue
        contested = [claim for claim in probed if claim.verdict in (Verdict.CONTRADICTED, Verdict.DISPUTED)]
        if any(claim.verdict is not verdicts.get(Span(claim.start, claim.end)) for claim in contested):
            with ws.store.read() as db:
                due |= {version.id, *lost_evidence.fallbacks_of(db, version.document_id)}
    if not due:
        with ws.store.write() as db:
            lost_evidence.note_checked(db, fingerprint)
    return due
