"""The quarterly review. dbt holds the rules; this keeps their proposals, words them, and carries them out."""

from vouch.upkeep.quarterly.deciding import apply, dismiss
from vouch.upkeep.quarterly.records import Action, Admission, Gap, Proposal, Report
from vouch.upkeep.quarterly.reporting import last_report
from vouch.upkeep.quarterly.reviewing import review

__all__ = ["Action", "Admission", "Gap", "Proposal", "Report", "apply", "dismiss", "last_report", "review"]
