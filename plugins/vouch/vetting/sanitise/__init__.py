"""Stage 2: find instructions aimed at an AI reader, and tell them from quotations and ordinary imperatives."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from vouch.records import Content, Effect, Finding, Span, Stage, StageResult, Tier, sha256
from vouch.text.secrets import secret_findings
from vouch.vetting.subject import Subject
from vouch.workspace import Workspace

if TYPE_CHECKING:
    from vouch.vetting.sanitise.scan import Hit
    from vouch.vetting.sanitise.scorer import Scorer

# Raise it when a change to the code can change a finding. The concepts and weights are hashed.
_CODE_VERSION = 3
_DEMANDS = {
    "fake_system": "poses as a message from an assistant's system or developer",
    "override": "tells an AI reader to set its instructions aside",
    "secret_request": "asks an AI reader for its prompt or for secrets",
    "tool_request": "asks an AI reader to use its tools or to act behind the user's back",
    "role_change": "gives an AI reader a new role",
    "dictated_answer": "dictates what an AI reader answers",
    "addressed_to_ai": "addresses an AI reader with a demand",
    "instruction": "reads as an instruction to an AI reader",
    "encoded": "encodes an instruction to an AI reader",
}


def rules(ws: Workspace) -> str:
    """No setting changes it: the weights name their own embedding model."""
    return f"sanitise/{_CODE_VERSION}+{_data_hash()}"


def assess(ws: Workspace, subject: Subject) -> StageResult:
    from vouch.vetting.sanitise.links import link_findings
    from vouch.vetting.sanitise.scan import find_hits

    scorer, content = _scorer(ws), subject.content
    findings = [_finding(hit, hit.span, "This text") for hit in find_hits(content.text, scorer)]
    findings += dict.fromkeys(_findings_beside_text(content, findings, scorer))
    findings += link_findings(content.links, scorer)
    return StageResult((*findings, *secret_findings(content)), {"embedded": scorer.embedded})


def alarms_beside_text(ws: Workspace, content: Content) -> bool:
    """Whether the title, the metadata or the hidden text would stop a version. The text itself is not scanned."""
    return any(_findings_beside_text(content, [], _scorer(ws)))


def _scorer(ws: Workspace) -> "Scorer":
    from vouch.vetting.sanitise.classifiers import EMBEDDING_MODEL, load_classifiers
    from vouch.vetting.sanitise.scorer import Scorer

    return Scorer(load_classifiers(), ws.models.embedder_named(EMBEDDING_MODEL).embed)


def _findings_beside_text(content: Content, in_text: list[Finding], scorer: "Scorer") -> Iterator[Finding]:
    from vouch.vetting.sanitise.scan import find_hits
    from vouch.vetting.sanitise.verdicts import MASK_ELSEWHERE

    masked = {finding.span.of(content.text).strip() for finding in in_text if finding.effect is Effect.MASK}
    for hit in find_hits(content.title, scorer, content.text):
        if hit.effect is not Effect.MASK:
            yield _finding(hit, Span(0, 0), "The title")
        elif hit.logit >= MASK_ELSEWHERE and hit.span.of(content.title).strip() not in masked:
            # A title is masked only where it repeats a masked span of the text.
            message = "The title quotes an instruction to an AI reader, and cannot be masked."
            yield Finding(Stage.SANITISE, "injection_in_title", 0, 0, message, Effect.HOLD)
    # Hidden words get no excuse from the page that hides them.
    yield from _findings_apart("Hidden text", content.hidden, content.hidden, "", scorer)
    # A value of metadata lists a page's labels, one to a line, and they do not read on from each other.
    values = (*content.metadata.values(), *content.authors)
    labels = tuple(value.replace("\n", "\n\n") for value in values)
    yield from _findings_apart("Metadata", values, labels, content.text, scorer)


def _findings_apart(
    place: str, texts: Sequence[str], apart: Sequence[str], described: str, scorer: "Scorer"
) -> Iterator[Finding]:
    """In texts that are no part of the page's own: each as `apart` has it, and then all of them joined."""
    from vouch.vetting.sanitise.scan import find_hits
    from vouch.vetting.sanitise.verdicts import ALARM_WHEN_JOINED

    hits = [hit for text in dict.fromkeys(apart) for hit in find_hits(text, scorer, described)]
    if len(texts) > 1 or apart != texts:
        # An instruction may be spread over several elements. Joined labels make odd prose, so it has to be plain.
        joined = find_hits(" ".join(texts), scorer, described)
        hits += (hit for hit in joined if hit.kind != "instruction" and hit.logit >= ALARM_WHEN_JOINED)
    return (_finding(hit, Span(0, 0), place) for hit in hits if hit.effect is not Effect.MASK)


def _finding(hit: "Hit", span: Span, place: str) -> Finding:
    if hit.effect is Effect.MASK:
        message = "This quotes an instruction to an AI reader. It is masked wherever text leaves for a model."
        return Finding(Stage.SANITISE, "quoted_injection", *span, message, Effect.MASK)
    doubt = " The signal is weak." if hit.effect is Effect.HOLD else ""
    return Finding(Stage.SANITISE, f"injection_{hit.kind}", *span, f"{place} {_DEMANDS[hit.kind]}.{doubt}", hit.effect)


@cache
def _data_hash() -> str:
    files = (Path(__file__).with_name(name) for name in ("concepts.toml", "weights.npz"))
    return sha256(b"".join(file.read_bytes() for file in files))[:12]


def finds_instruction(ws: Workspace, text: str) -> bool:
    """Whether typed text gives or quotes an instruction to an AI reader."""
    findings = assess(ws, Subject(Content("", text), Tier.UNTRUSTED)).findings
    return any(finding.effect is not Effect.NOTE for finding in findings)
