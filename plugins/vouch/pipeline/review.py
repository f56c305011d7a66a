"""Approve, reject, edit and undo. Each then summarises and tags what entered service, and updates `wiki/`."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from vouch.documents.descriptions import describe_pending
from vouch.records import Document
from vouch.store.search import passages
from vouch.store.vetting import outdated
from vouch.vetting import operator_decisions
from vouch.wiki.folder import rewrite_folder
from vouch.workspace import Workspace

P = ParamSpec("P")
D = TypeVar("D", bound=Document)


def _followed_up(decide: Callable[Concatenate[Workspace, P], D]) -> Callable[Concatenate[Workspace, P], D]:
    @wraps(decide)
    def decide_and_follow_up(ws: Workspace, /, *arguments: P.args, **options: P.kwargs) -> D:
        served_before, marked_before = _service(ws)
        document = decide(ws, *arguments, **options)
        served, marked = _service(ws)
        if served_before - served or marked != marked_before:
            rewrite_folder(ws)
        describe_pending(ws, [document.id])
        return document

    return decide_and_follow_up


def _service(ws: Workspace) -> tuple[set[int], list[tuple[int, int]]]:
    with ws.store.read() as db:
        return set(passages.served_version_ids(db)), outdated.marked_places(db)


Approved = operator_decisions.Approved
approve = _followed_up(operator_decisions.record_approval)
reject = _followed_up(operator_decisions.record_rejection)
edit = _followed_up(operator_decisions.record_edit)
undo = _followed_up(operator_decisions.record_undo)
preview_outdated = operator_decisions.preview_outdated
