"""The interactive `vouch review`: one item at a time, one key a decision."""

import os
import shlex
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

import typer

from vouch.cli.assessments import line, show_claim, show_findings
from vouch.cli.common import console, plain, say
from vouch.cli.documents import show_outcome
from vouch.errors import UsageError, VouchError
from vouch.intake.extraction import extract_file
from vouch.pipeline import review
from vouch.records import Content, Document, Reason, Status, User
from vouch.text.blocks import unwrap
from vouch.text.diff import word_diff
from vouch.vetting.dry_run import typed
from vouch.vetting.queue import Item, open_item, queue
from vouch.workspace import Workspace

_PREVIEW_CHARS = 900
_DIFF_STYLES = {"same": "dim", "removed": "red strike", "added": "green"}
_KEYS = {
    "a": "approve",
    "o": "evidence is outdated",
    "c": "correct it",
    "e": "edit",
    "r": "reject",
    "s": "skip",
    "v": "view all",
    "u": "undo the last",
    "q": "quit",
}


def go_through(ws: Workspace, user: User, source_id: str | None, reason: Reason | None) -> None:
    waiting = [document.id for document in queue(ws, user, source_id, reason)]
    position, decided = 0, list[Document]()
    while position < len(waiting):
        item = open_item(ws, user, waiting[position])
        if item is None or not item.waits:
            position += 1
            continue
        _show(item, f"{position + 1} of {len(waiting)}")
        key = _ask(item, can_undo=bool(decided))
        if key == "q":
            break
        try:
            if key == "u":
                last = decided.pop()
                show_outcome(review.undo(ws, user, last.id, last_decision=last.last_decision))
                position = waiting.index(last.id)
            elif key == "s":
                position += 1
            elif document := _act(ws, user, item, key):
                show_outcome(document)
                show_outdated(document)
                if document.status is not Status.HELD:
                    decided.append(document)
        except VouchError as error:
            say(error, "red")
    left = len(queue(ws, user, source_id, reason))
    say(f"\n{len(decided)} decided, {left} still waiting." if waiting else "Nothing waits for review.")


def show_outdated(document: Document) -> None:
    for each in document.outdated if isinstance(document, review.Approved) else ():
        line("outdated", f"“{unwrap(each.quote)}” in {each.url}")


def read_edit(ws: Workspace, path: Path) -> Content:
    """Without an opening heading the edit has no title, and keeps the document's, not the file's name."""
    content = extract_file(path, ws.settings)
    return replace(content, title=typed(content.text).title)


def _show(item: Item, place: str) -> None:
    document = item.document
    console().rule(plain(f"{place} · {document.source} · {document.reason}"))
    say(document.title, "bold")
    say(f"{document.url}\n{document.tier}, version {document.version}, dated {item.dated:%Y-%m-%d}\n", "dim")
    line("held" if document.status is Status.HELD else "in service", item.advice.why)
    show_findings(item.findings, item.content.text)
    for claim in item.claims:
        show_claim(claim)
    for each in item.corrections:
        line("correction", f"{each.wrong} → {each.right}")
    say()
    if item.served_text is None:
        shown = plain(item.content.text)
    else:
        runs = word_diff(item.served_text, item.content.text)
        shown = plain("").join(plain(text, _DIFF_STYLES[change]) for change, text in runs)
    console().print(shown[:_PREVIEW_CHARS] + ("…" if len(shown) > _PREVIEW_CHARS else ""), end="\n\n")
    line("advice", item.advice.advice, "bold")


def _ask(item: Item, can_undo: bool) -> str:
    applies = {"o": bool(item.claims), "c": bool(item.corrections), "u": can_undo}
    keys = {key: label for key, label in _KEYS.items() if applies.get(key, True)}
    while True:
        key = str(typer.prompt("  ".join(f"[{key}] {label}" for key, label in keys.items()))).strip().lower()[:1]
        if key == "v":
            with (terminal := console()).pager():
                terminal.print(plain("\n\nHidden: ".join([item.content.text, *item.content.hidden])))
                for link in item.content.links:
                    terminal.print(plain(f'Link "{link.span.of(item.content.text)}": {link.url}'))
        elif key in keys:
            return key


def _act(ws: Workspace, user: User, item: Item, key: str) -> Document | None:
    document_id, last = item.document.id, item.document.last_decision
    if key == "r":
        return review.reject(ws, user, document_id, typer.prompt("Reason"), last_decision=last)
    if key == "c":
        return review.edit(ws, user, document_id, typed(item.corrected_text), last_decision=last)
    if key != "e":
        return review.approve(ws, user, document_id, last_decision=last, evidence_outdated=key == "o")
    edited = _edited(ws, item.content.text)
    if edited.text == item.content.text:
        say("Nothing was changed.")
        return None
    return review.edit(ws, user, document_id, edited, last_decision=last)


def _edited(ws: Workspace, text: str) -> Content:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "edit.md"
        path.write_text(text, encoding="utf-8")
        try:
            subprocess.run([*shlex.split(editor), str(path)], check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            raise UsageError(f"The editor `{editor}` failed ({error}). Name another in EDITOR.") from None
        return read_edit(ws, path)
