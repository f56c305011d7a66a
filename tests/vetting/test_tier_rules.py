import pytest

from support.texts import BREAD, CANAL
from vouch.records import Assessment, Bias, Effect, Finding, Stage, Tier
from vouch.settings import Settings
from vouch.vetting.tier_rules import Case, changed_share, decide

FRENCH = Assessment((Finding(Stage.BIAS, "unassessed", 0, 0, ""),), Bias(language="fr"))


def flagged(stage, effect):
    return Assessment((Finding(stage, "code", 0, 1, "", effect),))


def by_tier(assessment, **more):
    decisions = [decide(Case(tier, assessment, **more), Settings()) for tier in list(Tier)[:3]]
    return [f"{d.outcome} {d.reason or d.warning or ''}".strip() for d in decisions]


@pytest.mark.parametrize(
    ("assessment", "more", "expected"),
    [
        (Assessment(), {}, ["admit", "admit", "hold untrusted"]),
        (flagged(Stage.SANITISE, Effect.REJECT), {}, ["reject injection"] * 3),
        (flagged(Stage.SANITISE, Effect.HOLD), {}, ["hold injection"] * 3),
        (flagged(Stage.SANITISE, Effect.MASK), {}, ["admit", "admit", "hold untrusted"]),
        (Assessment(bias=Bias(0.71)), {}, ["admit bias", "hold bias", "reject bias"]),
        (Assessment(bias=Bias(0.7)), {}, ["admit", "admit", "hold untrusted"]),
        (Assessment(bias=Bias(0.6)), {"served_bias": 0.1}, ["hold bias"] * 3),
        (Assessment(bias=Bias(0.45)), {"served_bias": 0.0}, ["admit", "admit", "hold untrusted"]),
        (flagged(Stage.FACT_CHECK, Effect.HOLD), {}, ["hold contradicted"] * 3),
        (flagged(Stage.FACT_CHECK, Effect.HOLD), {"admitted_before": True}, ["admit", "admit", "hold untrusted"]),
        (Assessment(), {"changed_share": 0.6}, ["hold drastic_change"] * 3),
        (Assessment(), {"undoes_edit": True}, ["hold undoes_edit"] * 3),
        (FRENCH, {"languages": ("en",)}, ["admit", "hold unassessed", "hold untrusted"]),
        (FRENCH, {"languages": ("fr-CA",)}, ["admit", "admit", "hold untrusted"]),
    ],
)
def test_the_tier_rules(assessment, more, expected):
    assert by_tier(assessment, **more) == expected


def test_nothing_blocked_is_admitted():
    assert decide(Case(Tier.BLOCKED, Assessment()), Settings()).outcome == "reject"


def test_moved_paragraphs_are_a_small_change_and_another_text_is_a_large_one():
    assert changed_share(BREAD, "\n\n".join(reversed(BREAD.split("\n\n")))) < 0.1
    assert changed_share(BREAD, CANAL) > 0.9
