"""The decisions that put a new version in service, which then gets its summary and tags as an added one does."""

from vouch.records import Content, Document, User
from vouch.vetting import review
from vouch.wiki.describing import describe_pending
from vouch.workspace import Workspace


def approve(
    ws: Workspace,
    user: User,
    reference: str,
    *,
    version: int | None = None,
    remark: str | None = None,
    evidence_outdated: bool = False,
) -> Document:
    document = review.approve(ws, user, reference, version=version, remark=remark, evidence_outdated=evidence_outdated)
    describe_pending(ws, [document.id])
    return document


def edit(
    ws: Workspace, user: User, reference: str, edited: Content, *, version: int | None = None, remark: str | None = None
) -> Document:
    document = review.edit(ws, user, reference, edited, version=version, remark=remark)
    describe_pending(ws, [document.id])
    return document
