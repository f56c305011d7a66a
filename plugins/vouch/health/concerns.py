"""Pure rules that turn a workspace's state into errors and warnings, each with advice."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Literal

from vouch.quality.standing import Standing
from vouch.records import Tier, User
from vouch.store.gates.drift import Drift
from vouch.store.health.ageing import AgedPage
from vouch.store.health.deliveries import Delivery
from vouch.store.health.problems import FailedStep, QueueGroup
from vouch.store.withdrawal.withdrawals import StoredReceipt
from vouch.text.plurals import counted, first_few

# A day, and room for a change of the clocks and a slow run.
_SILENT_AT_MOST = timedelta(hours=30)
_LOST_NAMED = 5
_RESUMING = {
    "withdraw": "vouch withdraw {} --reason REASON",
    "purge": "vouch withdraw {} --reason REASON --purge",
    "reinstate": "vouch reinstate {}",
    "quarantine": "vouch sources quarantine {} --since TIME",
    "release": "vouch sources release {}",
}


@dataclass(frozen=True)
class Concern:
    """`code` is stable, for scripts. `advice` puts commands and settings in backticks. `sources` are those meant."""

    code: str
    severity: Literal["error", "warning", "info"]
    summary: str
    advice: str
    sources: tuple[str, ...] = ()


@dataclass(frozen=True)
class SourceState:
    """`reachable` is None before the first fetch. `due_on` may have passed, and is None if it is never due again.

    With `in_outage`, our own network cut the last fetch off, and `reachable` tells of the one before.
    """

    id: str
    tier: Tier
    enabled: bool
    reachable: bool | None
    last_error: str | None
    cause: str | None
    advice: str | None
    last_fetched_at: datetime | None
    due_on: date | None
    backlog: int
    in_outage: bool
    stale: bool

    @property
    def status(self) -> str:
        if not self.enabled:
            return "disabled"
        if self.reachable is None:
            return "not fetched"
        if not self.reachable:
            return "failing"
        return "stale" if self.stale else "reachable"


@dataclass(frozen=True)
class TierReach:
    """Of the enabled sources. Those that have not been fetched are neither reachable nor failing."""

    tier: Tier
    enabled: int
    reachable: int
    failing: int


def reach_by_tier(sources: Sequence[SourceState]) -> Iterator[TierReach]:
    for tier in Tier:
        if states := [source.reachable for source in sources if source.enabled and source.tier is tier]:
            yield TierReach(tier, len(states), states.count(True), states.count(False))


def of_catalogue(error: str | None, user: User) -> Iterator[Concern]:
    if error:
        # The message quotes the file, whose entries may be restricted.
        detail = error if user.local else "`vouch health` names the entry."
        advice = f"Nothing is fetched, and what it restricts or blocks is closed, until it is put right. {detail}"
        yield Concern("catalogue", "error", "sources.yml has a mistake", advice)


def of_uncommitted(uncommitted: bool) -> Iterator[Concern]:
    if uncommitted:
        advice = "They are in force already. Have them reviewed, and `git commit` them."
        yield Concern("uncommitted", "info", "sources.yml has changes that are not committed", advice)


def of_team_project(broken_count: int) -> Iterator[Concern]:
    if broken_count:
        advice = "Serving and the shipped marts go on. The Metrics page shows the cause. So does `vouch dbt build`."
        summary = f"The team's dbt project has {counted(broken_count, 'failure')}"
        yield Concern("team_project", "warning", summary, advice)


def of_deliveries(
    unsent: Sequence[Delivery], own_channels: Sequence[str], is_shared: bool, now: datetime
) -> Iterator[Concern]:
    """Where machines share the store, the one that sends may have channels that this one's settings lack."""
    by_error = defaultdict(list)
    for delivery in unsent:
        is_still_tried = is_shared and delivery.tried_at and now - delivery.tried_at <= _SILENT_AT_MOST
        if delivery.error and (delivery.channel in own_channels or is_still_tried):
            by_error[delivery.error].append(delivery)
    for error, alike in by_error.items():
        waiting, channels = {(each.kind, each.key) for each in alike}, sorted({each.channel for each in alike})
        summary = f"{counted(len(waiting), 'message')} not delivered to {first_few(channels)}"
        yield Concern("delivery", "warning", summary, f"{error} Each run tries again. So does `vouch health --send`.")


def of_drift(warnings: Sequence[Drift]) -> Iterator[Concern]:
    """`warnings` are newest first."""
    by_source: defaultdict[str, dict[str, Drift]] = defaultdict(dict)
    for warning in warnings:
        by_source[warning.source_id].setdefault(warning.measure, warning)
    for source_id, latest in by_source.items():
        found = " ".join(f"On {each.checked_at:%Y-%m-%d}: {each.summary}" for each in latest.values())
        advice = f"{found} Drift holds nothing back. Read what arrived, and quarantine it if the site was taken over."
        yield Concern("drift", "warning", f"The source {source_id} has drifted from its usual pattern", advice)


def of_schedule(
    last_ingest_at: datetime | None, sources: Sequence[SourceState], now: datetime, today: date
) -> Iterator[Concern]:
    """A stopped scheduler explains whatever is overdue."""
    if last_ingest_at and now - last_ingest_at > _SILENT_AT_MOST:
        advice = (
            f"The daily ingest last ran {counted((now - last_ingest_at).days, 'day')} ago. "
            "Start `vouch up` or your Airflow's scheduler, and check that vouch_ingest is not paused."
        )
        yield Concern("scheduler", "error", "The scheduler has stopped", advice)
    elif missed := [source.due_on for source in sources if source.due_on and source.due_on < today]:
        summary = f"Fetching is {counted((today - min(missed)).days, 'day')} overdue"
        advice = f"No run has taken {counted(len(missed), 'due source')}. Start `vouch up`, or `vouch run` once."
        yield Concern("overdue", "warning", summary, advice)


def of_injections(by_source: Mapping[str, int]) -> Iterator[Concern]:
    for source_id, count in by_source.items():
        summary = f"The verified source {source_id} addresses AI readers in {counted(count, 'page')}"
        advice = "It is not served. The site may be compromised: read its held and rejected pages in Review."
        yield Concern("injection", "error", summary, advice)


def of_pipeline(failures: Sequence[FailedStep], set_aside: int) -> Iterator[Concern]:
    # One cause, such as a wrong setting, can fail every step after it.
    steps_by_error = defaultdict(list)
    for failure in failures:
        steps_by_error[failure.error].append(failure.step.replace("_", " "))
    for error, steps in steps_by_error.items():
        yield Concern("step", "error", f"The last run failed at: {first_few(list(dict.fromkeys(steps)))}", error)
    if set_aside:
        advice = "They are not served. Fix the cause, and retry them. `vouch run --retry` does that."
        yield Concern("gate", "error", f"Gates set {counted(set_aside, 'version')} aside", advice)


def of_unfinished(receipts: Sequence[StoredReceipt]) -> Iterator[Concern]:
    """`receipts` are newest first. A later act on the same subject takes an unfinished one's place."""
    for last in {receipt.subject: receipt for receipt in reversed(receipts)}.values():
        if last.finished_at is None:
            advice = f"Unless it is still running, repeat it: `{_RESUMING[last.action].format(last.subject)}`."
            yield Concern("unfinished", "error", f"Not finished: {last.action} {last.subject}", advice)


def of_quarantines(enabled_since: Mapping[str, bool]) -> Iterator[Concern]:
    for source_id, is_enabled in enabled_since.items():
        state = "It is fetched again, and what it sent while suspect stays out." if is_enabled else "It is not fetched."
        advice = f"{state} End the quarantine once it is clean. `vouch sources end-quarantine {source_id}` does that."
        severity: Literal["info", "warning"] = "info" if is_enabled else "warning"
        yield Concern("quarantine", severity, f"The source {source_id} is in quarantine", advice, (source_id,))


def of_unvetted(count: int) -> Iterator[Concern]:
    if count:
        advice = "They are not served until a run has taken them through the stages. `vouch run` starts one."
        yield Concern("unvetted", "warning", f"{counted(count, 'fetched document')} not yet vetted", advice)


def of_answers(stood: Sequence[Standing]) -> Iterator[Concern]:
    """The summary goes into the digest, so the document's address is in the advice."""
    lost = [each for each in stood if each.change]
    for each in lost[:_LOST_NAMED]:
        summary = f"No longer answered rightly: “{each.question.text}” {each.change}"
        advice = " ".join(filter(None, [each.why, f"See {each.document.url}" if each.document else None]))
        yield Concern("answers", "warning", summary, advice)
    if more := len(lost[_LOST_NAMED:]):
        summary = f"No longer answered rightly: {counted(more, 'more question')}"
        yield Concern("answers", "warning", summary, "The Quality page has them all.")


def of_queue(queue: Sequence[QueueGroup]) -> Iterator[Concern]:
    held = Counter[str]()
    for group in queue:
        held[group.reason] += group.count
    if held:
        reasons = ", ".join(f"{reason.replace('_', ' ')} ({count:,})" for reason, count in sorted(held.items()))
        summary = f"{counted(sum(held.values()), 'document')} to review"
        yield Concern("review", "warning", summary, f"Reasons: {reasons}. `vouch review` takes you through them.")


def of_aged_pages(pages: Sequence[AgedPage]) -> Iterator[Concern]:
    by_source = defaultdict[str, Counter[str]](Counter)
    for page in pages:
        by_source[page.source].update(sign for sign in ("contradicted", "superseded", "overdue") if getattr(page, sign))
    if by_source:
        listed = [
            f"{id}: {', '.join(f'{n:,} {sign}' for sign, n in counts.items())}" for id, counts in by_source.items()
        ]
        advice = f"{'; '.join(listed)}. `vouch health --json` and the mart `aged_pages` list them."
        yield Concern("aged", "info", f"{counted(len(pages), 'served page')} may be out of date", advice)


def of_sources(sources: Sequence[SourceState]) -> Iterator[Concern]:
    enabled = [source for source in sources if source.enabled]
    if cut_off := [source.id for source in enabled if source.in_outage]:
        remedy = (
            f"No host answered, so it counts against none of {counted(len(cut_off), 'source')}. "
            "Check the network, DNS and proxy where it fetches. Then `vouch run --force`."
        )
        yield Concern("outage", "warning", "Vouch's own network was down at the last fetch", remedy)
    failing = defaultdict(list)
    for source in enabled:
        if source.reachable is False:
            failing[source.advice].append(source)
    for advice, alike in failing.items():
        summary = f"Cannot fetch {first_few([source.id for source in alike])}"
        errors = {source.last_error for source in alike}
        shared_error = errors.pop() if len(errors) == 1 else None
        yield Concern(
            "unreachable",
            "warning",
            summary,
            " ".join(filter(None, [shared_error, advice])),
            tuple(source.id for source in alike),
        )
    if stale := [source.id for source in enabled if source.stale]:
        advice = "Not read for over twice their frequency. What was admitted is still served, and may be out of date."
        yield Concern("stale", "warning", f"Stale: {first_few(stale)}", advice, tuple(stale))
    if not sources:
        yield Concern(
            "no_sources",
            "info",
            "There are no sources yet",
            "Add one on the Sources page, or in `sources.yml`. Then `vouch run`.",
        )
    if waiting := [source.id for source in enabled if source.reachable is None and not source.in_outage]:
        advice = "The next scheduled run takes every new source. So does `vouch run`."
        yield Concern("unfetched", "info", f"Not fetched yet: {first_few(waiting)}", advice, tuple(waiting))
    if behind := [source for source in enabled if source.backlog]:
        summary = f"A backlog of {counted(sum(source.backlog for source in behind), 'document')}"
        advice = f"Daily runs work it off. To go faster, raise `max_documents` for {first_few([s.id for s in behind])}."
        yield Concern("backlog", "info", summary, advice)
