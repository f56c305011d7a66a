"""Vouch's codes as words and badges, the same on every page."""

from ui.text import Html, Tone, badge
from vouch.records import Reason, Status, Tier

_TIER_TONES: dict[Tier, Tone] = {
    Tier.VERIFIED: "good",
    Tier.STANDARD: "info",
    Tier.UNTRUSTED: "warn",
    Tier.BLOCKED: "bad",
}
_STATUS_TONES: dict[Status, Tone] = {
    Status.ADMITTED: "good",
    Status.UNDECIDED: "muted",
    Status.HELD: "warn",
    Status.REJECTED: "bad",
    Status.WITHDRAWN: "bad",
    Status.GONE: "muted",
    Status.FAILED: "bad",
}
_REASONS: dict[str, str] = {Reason.INJECTION: "instruction to an AI", Reason.UNASSESSED: "unknown language"}


def in_words(code: str) -> str:
    return code.replace("allow_", "allow-").replace("_", " ").capitalize()


def reason_words(reason: str | None) -> str:
    return _REASONS.get(reason, reason.replace("_", " ")) if reason else "held"


def window_name(days: int) -> str:
    return "24 hours" if days == 1 else f"{days} days"


def tier_badge(tier: Tier) -> Html:
    return badge(tier, _TIER_TONES[tier])


def severity_badge(severity: str) -> Html:
    """Of an expectation that failed."""
    return badge(severity, "bad" if severity == "critical" else "warn")


def status_badge(status: Status, reason: str | None = None, *, quarantined: bool = False) -> Html:
    if quarantined:
        return badge("quarantined", "bad")
    if reason is None:
        return badge(status, _STATUS_TONES[status])
    # Admitted text has a reason only when something, such as a block, keeps it out of service.
    return badge(f"{status}: {reason_words(reason)}", "bad" if status is Status.ADMITTED else _STATUS_TONES[status])
