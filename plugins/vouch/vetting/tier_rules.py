"""The tier rules: from what the stages found to a decision. Nothing here reads or writes."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from vouch.records import Assessment, Decision, Effect, Outcome, Reason, Stage, Tier
from vouch.settings import Settings
from vouch.text.words import words


@dataclass(frozen=True)
class Case:
    """`assessment` leaves out dismissed findings. What compares it with the served version is empty for a first one."""

    tier: Tier
    assessment: Assessment
    languages: tuple[str, ...] = ()
    admitted_before: bool = False
    served_bias: float | None = None
    changed_share: float = 0.0
    undoes_edit: bool = False
    removed_before: bool = False

    def has(self, stage: Stage, effect: Effect) -> bool:
        return any(finding.stage is stage and finding.effect is effect for finding in self.assessment.findings)


def decide(case: Case, settings: Settings) -> Decision:
    overall = case.assessment.bias.overall
    biased = overall is not None and overall > settings.bias_threshold
    rejections = {
        Reason.BLOCKED: case.tier is Tier.BLOCKED or case.has(Stage.ALLOW_LIST, Effect.REJECT),
        Reason.INJECTION: case.has(Stage.SANITISE, Effect.REJECT),
        Reason.BIAS: biased and case.tier is Tier.UNTRUSTED,
    }
    holds = {
        Reason.INJECTION: case.has(Stage.SANITISE, Effect.HOLD),
        Reason.UNDOES_EDIT: case.undoes_edit,
        Reason.REMOVED_BEFORE: case.removed_before,
        # Contrary evidence that arrives later puts it in the queue, and unserves nothing.
        Reason.CONTRADICTED: case.has(Stage.FACT_CHECK, Effect.HOLD) and not case.admitted_before,
        Reason.BIAS: (biased and case.tier is Tier.STANDARD) or _rose_sharply(overall, case.served_bias, settings),
        Reason.UNASSESSED: case.tier is Tier.STANDARD and _in_unlisted_language(case),
        Reason.DRASTIC_CHANGE: case.changed_share > settings.drastic_change,
        Reason.UNTRUSTED: case.tier is Tier.UNTRUSTED,
    }
    for outcome, reasons in ((Outcome.REJECT, rejections), (Outcome.HOLD, holds)):
        for reason, applies in reasons.items():
            if applies:
                return Decision(outcome, reason)
    return Decision(Outcome.ADMIT, warning=Reason.BIAS if biased else None)


def changed_share(before: str, after: str) -> float:
    """The share of the longer text that the other lacks, by word pairs, so that moved sections count as kept."""
    old, new = (Counter(pairwise(["", *words(text), ""])) for text in (before, after))
    return 1 - (old & new).total() / max(old.total(), new.total())


def _rose_sharply(overall: float | None, served: float | None, settings: Settings) -> bool:
    # A rise that ends below an even chance is no sign of bias.
    return overall is not None and served is not None and overall > 0.5 and overall - served > settings.bias_rise


def _in_unlisted_language(case: Case) -> bool:
    unassessed = any(finding.code == "unassessed" for finding in case.assessment.findings)
    listed = {language.lower().replace("_", "-").partition("-")[0] for language in case.languages}
    return unassessed and case.assessment.bias.language not in listed
