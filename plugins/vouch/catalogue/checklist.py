"""The checklist of criteria for each trust tier."""

from collections.abc import Iterable, Mapping

from vouch.errors import UsageError
from vouch.records import Tier

CHECKLISTS: dict[Tier, dict[str, str]] = {
    Tier.VERIFIED: {
        "official": "It is the official publisher of its subject",
        "authoritative": "It is recognised as an authority",
        "reviewed": "It is peer-reviewed, or ten years established",
        "primary": "It is a primary source",
        "free": "It is free to read",
        "https": "It is served over HTTPS",
        "current": "It was updated within two years, or is a classic",
        "citable": "It can be cited",
    },
    Tier.STANDARD: {
        "established": "It is three years established",
        "edited": "It is edited",
        "transparent": "It is open about its authors and funding",
        "corrections": "It publishes corrections",
        "cited": "Others cite it",
        "named": "It is not anonymous",
        "independent": "It does not sell what it makes claims about",
    },
}


def needed(tier: Tier) -> int:
    """Verified meets all of its checklist, and standard most."""
    count = len(CHECKLISTS.get(tier, ()))
    return count // 2 + 1 if tier is Tier.STANDARD else count


def is_met(tier: Tier, answers: Mapping[str, bool]) -> bool | None:
    """None while unanswered questions could still change the result."""
    given = [answers.get(name) for name in CHECKLISTS.get(tier, ())]
    if given.count(True) >= needed(tier):
        return True
    return None if len(given) - given.count(False) >= needed(tier) else False


def read_answers(tier: Tier, meets: Iterable[str], lacks: Iterable[str]) -> dict[str, bool]:
    """Each item is a comma-separated list of names. `all` means every criterion not named."""
    questions = CHECKLISTS.get(tier, {})
    yes, no = ({name.strip().lower() for item in items for name in item.split(",")} - {""} for items in (meets, lacks))
    if (yes or no) and not questions:
        raise UsageError(f"The {tier} tier has no checklist. Choose `--tier verified` or `--tier standard`.")
    if unknown := sorted((yes | no) - {"all", *questions}):
        raise UsageError(f"The {tier} checklist has no {unknown[0]!r}; choose from {', '.join(questions)}, all.")
    if both := sorted(yes & no):
        raise UsageError(f"{both[0]!r} is given as both met and lacking. Choose one.")
    rest = dict.fromkeys(questions, "all" in yes) if "all" in yes | no else {}
    return rest | {name: name in yes for name in questions if name in yes | no}
