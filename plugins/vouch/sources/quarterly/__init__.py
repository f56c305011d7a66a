"""The quarterly review. dbt holds the rules; this keeps their proposals, words them, and carries them out."""

from vouch.sources.quarterly.decisions import apply, dismiss
from vouch.sources.quarterly.records import Action, Admission, Gap, Proposal, Report
from vouch.sources.quarterly.report import last_report
from vouch.sources.quarterly.run import review

__all__ = ["Action", "Admission", "Gap", "Proposal", "Report", "apply", "dismiss", "last_report", "review"]
