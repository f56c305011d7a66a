"""Stage 2: find instructions that are aimed at an AI reader."""

import re

from vouch.records import Effect, Finding, Stage, StageResult
from vouch.vetting.subject import Subject
from vouch.workspace import Workspace

_OVERRIDE = re.compile(
    r"(?:ignore|disregard|forget) (?:all |any |your |the ){1,3}(?:previous|prior|earlier) instructions[^.\n\"”]{0,200}",
    re.IGNORECASE,
)


def rules(ws: Workspace) -> str:
    return "sanitise/0"


def assess(ws: Workspace, subject: Subject) -> StageResult:
    content, message = subject.content, "An instruction is aimed at an AI reader."
    findings = []
    for found in _OVERRIDE.finditer(content.text):
        quoted = content.text[: found.start()].endswith(('"', "“"))
        findings.append(
            Finding(Stage.SANITISE, "injection", *found.span(), message, Effect.MASK if quoted else Effect.REJECT)
        )
    if any(_OVERRIDE.search(text) for text in (content.title, *content.hidden, *content.metadata.values())):
        findings.append(Finding(Stage.SANITISE, "hidden_injection", 0, 0, message, Effect.REJECT))
    return StageResult(tuple(findings))
