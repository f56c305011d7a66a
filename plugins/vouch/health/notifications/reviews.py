"""Announce the monthly bias review and the quarterly review. dbt defines every number; this only words them."""

from vouch.errors import VouchError
from vouch.health.notifications.digest import ANYONE
from vouch.health.notifications.outbox import announce
from vouch.sources import quarterly
from vouch.text.plurals import counted
from vouch.warehouse.builds import read_mart
from vouch.warehouse.metrics import visible_sources
from vouch.workspace import Workspace

_NAMED_AT_MOST = 10


def review_bias(ws: Workspace) -> dict[str, int]:
    """From the last publish. Topics are only counted, since their names are the words of documents."""
    if (base := read_mart(ws, "base_bias")) is None:
        raise VouchError("The bias review reads the marts, which have not been built yet. Run `vouch run`.")
    rising = read_mart(ws, "bias_drift", among={"source_id": visible_sources(ws, ANYONE), "status": ["rising"]}) or []
    topics = [row["status"] for row in read_mart(ws, "topic_diversity") or []]
    counts = {
        "documents": sum(row["document_count"] for row in base),
        "high_bias": sum(row["high_bias_count"] for row in base),
        "rising_sources": len(rising),
        "single_source_topics": topics.count("single_source"),
        "few_source_topics": topics.count("few_sources"),
    }
    leanings = ", ".join(f"{row['leaning']} {row['document_share']:.0%}" for row in base)
    lines = [
        f"The monthly bias review found bias rising in {counted(len(rising), 'source')}.",
        *(
            f"- {row['source_id']}: from {row['baseline_bias_score']:.2f} to {row['recent_bias_score']:.2f}"
            for row in rising[:_NAMED_AT_MOST]
        ),
        f"Served with high bias: {counts['high_bias']:,} of {counts['documents']:,}. Leanings: {leanings or 'none'}.",
        f"Topics on one source: {counts['single_source_topics']:,} of {len(topics):,}. "
        f"On only a few: {counts['few_source_topics']:,}.",
        "The Metrics page has the marts base_bias, bias_drift and topic_diversity.",
    ]
    announce(ws, "bias_review", f"{ws.today():%Y-%m}", "\n".join(lines))
    return counts


def review_quarter(ws: Workspace) -> dict[str, int]:
    report = quarterly.review(ws, ANYONE)
    message = (
        f"The quarterly review has {counted(len(report.undecided), 'proposal')} and "
        f"{counted(len(report.gaps), 'gap')}.\nNothing has changed yet. Apply or dismiss them on the Quarterly page."
    )
    announce(ws, "quarterly_review", f"{ws.today():%Y-%m}", message)
    return {"proposals": len(report.undecided), "gaps": len(report.gaps)}
