"""Stage 3: score a text's bias, and point at the phrases behind the scores."""

import re
from dataclasses import asdict

from vouch.records import Bias, Finding, Stage, StageResult
from vouch.vetting.bias.language import ENGLISH, language_of
from vouch.vetting.subject import Subject
from vouch.workspace import Workspace

_CUES = {
    "loaded_framing": r"idiot\w*|corrupt|vile|disgusting|pathetic|crooks?|traitors?|clowns|brainwashed|liars?",
    "uncited_authority": r"(?:experts|scientists|doctors) (?:agree|say)|studies (?:show|prove)",
    "fear_urgency": r"act now|before it is too late|be (?:furious|afraid)|catastrophe",
    "false_dilemma": r"either you [^.]{1,60} or you",
    "absolute_claim": r"every(?:one|body) knows|without a doubt",
}


def rules(ws: Workspace) -> str:
    """The version of the rules and models."""
    return "bias/0"


def assess(ws: Workspace, subject: Subject) -> StageResult:
    text = subject.content.text
    if (language := language_of(text)) != ENGLISH:
        finding = Finding(Stage.BIAS, "unassessed", 0, 0, f"The bias models do not know this language ({language}).")
        return StageResult((finding,), asdict(Bias(language=language)))
    findings = [
        Finding(Stage.BIAS, code, *found.span(), "Slanted wording.")
        for code, pattern in _CUES.items()
        for found in re.finditer(rf"\b(?:{pattern})\b", text, re.I)
    ]
    score = min(1.0, 12 * len(findings) / (len(text.split()) + 20))
    return StageResult(tuple(findings[:40]), asdict(Bias(score, 0.0, score, score, 1 - score, language=ENGLISH)))
