"""Take one-off material through the same stages and gates as everything else."""

from collections.abc import Mapping, Sequence
from functools import partial

from vouch.access.roles import require
from vouch.catalogue.sync import sync
from vouch.documents.descriptions import describe_pending
from vouch.errors import UsageError
from vouch.intake import one_offs
from vouch.intake.one_offs import OneOff
from vouch.pipeline import steps
from vouch.pipeline.run import new_run_id, raise_together, vet_and_index
from vouch.records import Document, NoteKind, Role, Tier, User
from vouch.store import audit
from vouch.store.documents import documents, tags
from vouch.vetting.tampering import is_tampered
from vouch.workspace import Workspace


def add(
    ws: Workspace,
    user: User,
    references: Sequence[str],
    tier: Tier | None = None,
    tagged: Sequence[str] = (),
    on_progress: steps.OnProgress = steps.quiet,
) -> list[Document]:
    """Files, pages and arXiv ids. If one of them is not allowed, none is read. An unreadable one has `last_error`."""
    require(user, Role.ADMIN)
    catalogue = sync(ws)
    wanted = [one_offs.resolve(reference, catalogue, _given(tier)) for reference in references]
    if tier is not None and any(one_off.source.id != one_offs.ADDED.id for one_off in wanted):
        raise UsageError("--tier is for files and notes. A page or paper has its source's tier.")
    return _through_the_stages(ws, user, wanted, tagged, on_progress)


def add_uploads(
    ws: Workspace, user: User, files: Mapping[str, bytes], tier: Tier | None = None, tagged: Sequence[str] = ()
) -> list[Document]:
    """Files by name, which need not be on this machine. An unreadable one has `last_error`."""
    require(user, Role.ADMIN)
    wanted = [one_offs.upload(name, data, _given(tier)) for name, data in files.items()]
    return _through_the_stages(ws, user, wanted, tagged, steps.quiet)


def add_note(
    ws: Workspace,
    user: User,
    text: str,
    kind: NoteKind = NoteKind.NOTE,
    tier: Tier | None = None,
    tagged: Sequence[str] = (),
) -> Document:
    """Any user may propose an untrusted note, which waits for review."""
    require(user, {Tier.UNTRUSTED: Role.READER, Tier.VERIFIED: Role.ADMIN}.get(_given(tier), Role.REVIEWER))
    return _through_the_stages(ws, user, [one_offs.note(text, kind, _given(tier))], tagged, steps.quiet)[0]


def _given(tier: Tier | None) -> Tier:
    if tier is Tier.BLOCKED:
        raise UsageError("Nothing can be added as blocked. Choose verified, standard or untrusted.")
    return tier or Tier.STANDARD


def _through_the_stages(
    ws: Workspace, user: User, wanted: list[OneOff], tagged: Sequence[str], on_progress: steps.OnProgress
) -> list[Document]:
    run_id = new_run_id()
    with ws.store.lock("ingest"):
        document_ids = one_offs.take_in(ws, wanted, sync(ws), run_id, partial(is_tampered, ws))
        with ws.store.write() as db:
            for document_id in document_ids:
                if documents.state_of(db, document_id) == "active":
                    tags.add(db, document_id, tagged)
                    audit.append(db, ws.now(), user.name, "add", document_id)
        raise_together(vet_and_index(ws, run_id, on_progress)[1])
    describe_pending(ws, document_ids)
    with ws.store.read() as db:
        return [document for document_id in document_ids for document in documents.find(db, user, document_id)]
