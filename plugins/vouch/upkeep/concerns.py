"""From the state of a workspace to what an operator should be told. Nothing here reads or writes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from vouch.records import Reason, Tier, User
from vouch.store.health import FailedStep
from vouch.text.counting import counted

_NAMED_AT_MOST = 5


@dataclass(frozen=True)
class Concern:
    """`code` is stable, for scripts. `advice` puts commands and settings in backticks."""

    code: str
    severity: Literal["error", "warning", "info"]
    summary: str
    advice: str


@dataclass(frozen=True)
class SourceState:
    """`reachable` is None before the first fetch. `due_on` may have passed, and is None if it is never due again."""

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

    @property
    def status(self) -> str:
        return (
            {None: "not fetched", False: "failing", True: "reachable"}[self.reachable] if self.enabled else "disabled"
        )


def of_catalogue(error: str | None, user: User) -> Iterator[Concern]:
    if error:
        # The message quotes the file, whose entries may be restricted.
        detail = error if user.local else "`vouch health` names the entry."
        advice = f"Nothing is fetched, and restricted sources are closed, until it is put right. {detail}"
        yield Concern("catalogue", "error", "sources.yml has a mistake", advice)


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
        yield Concern("step", "error", f"The last run failed at: {_named(list(dict.fromkeys(steps)))}", error)
    if set_aside:
        advice = "They are not served. Fix the cause, then `vouch run --retry`."
        yield Concern("gate", "error", f"Gates set {counted(set_aside, 'version')} aside", advice)


def of_schedule(sources: Sequence[SourceState], today: date) -> Iterator[Concern]:
    if missed := [source.due_on for source in sources if source.due_on and source.due_on < today]:
        summary = f"Fetching is {counted((today - min(missed)).days, 'day')} overdue"
        advice = f"No run has taken {counted(len(missed), 'due source')}. Start `vouch up`, or `vouch run` once."
        yield Concern("overdue", "warning", summary, advice)


def of_queue(held: Mapping[Reason, int]) -> Iterator[Concern]:
    if held:
        reasons = ", ".join(f"{reason.replace('_', ' ')} ({count:,})" for reason, count in sorted(held.items()))
        summary = f"{counted(sum(held.values()), 'document')} to review"
        yield Concern("review", "warning", summary, f"Reasons: {reasons}. `vouch review` takes you through them.")


def of_sources(sources: Sequence[SourceState]) -> Iterator[Concern]:
    enabled = [source for source in sources if source.enabled]
    failing = defaultdict(list)
    for source in enabled:
        if source.reachable is False:
            failing[source.advice].append(source)
    for advice, alike in failing.items():
        summary = f"Cannot fetch {_named([source.id for source in alike])}"
        errors = {source.last_error for source in alike}
        yield Concern(
            "unreachable", "warning", summary, f"{errors.pop()} {advice}" if len(errors) == 1 else f"{advice}"
        )
    if not sources:
        yield Concern("no_sources", "info", "There are no sources yet", "List some in `sources.yml`, then `vouch run`.")
    if waiting := [source.id for source in enabled if source.reachable is None]:
        advice = "The next scheduled run takes every new source, and so does `vouch run`."
        yield Concern("unfetched", "info", f"Not fetched yet: {_named(waiting)}", advice)
    if behind := [source for source in enabled if source.backlog]:
        summary = f"A backlog of {counted(sum(source.backlog for source in behind), 'document')}"
        advice = f"Daily runs work it off. To go faster, raise `max_documents` for {_named([s.id for s in behind])}."
        yield Concern("backlog", "info", summary, advice)


def _named(names: Sequence[str]) -> str:
    more = len(names) - _NAMED_AT_MOST
    return ", ".join(names[:_NAMED_AT_MOST]) + (f" and {more} more" if more > 0 else "")
