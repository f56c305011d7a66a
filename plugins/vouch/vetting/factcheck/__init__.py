"""Stage 4: compare a text's claims with what other verified sources say."""

from vouch.vetting.factcheck.checker import FactChecker, rules

__all__ = ["FactChecker", "rules"]
