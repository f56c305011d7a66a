"""Stage 4: compare a text's claims with what other verified sources say."""

from vouch.vetting.factcheck.checker import FactChecker, rules, stale_versions

__all__ = ["FactChecker", "rules", "stale_versions"]
