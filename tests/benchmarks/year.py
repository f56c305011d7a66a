"""A year of Vouch in one process: `python tests/benchmarks/year.py [FOLDER]`. Exits 1 if a target is missed.

Every day has an ingest, and the publishers write once a week. The wiki and the marts are built after each of those
days in months 1 and 12, whose runs are the ones compared, and otherwise before each quarterly review.
"""

import os
import socket
import statistics
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from sqlalchemy import select

from benchmarks.year_web import QUARTER_DAYS, VERDICTS, publishers
from support.bench import OPERATOR, START, Bench
from support.site import Site
from vouch.answer.asking import ask
from vouch.answer.feedback import flag
from vouch.backup.archive import archive_old_versions
from vouch.catalogue.checklist import read_answers
from vouch.catalogue.editor import editing
from vouch.catalogue.sync import Author, sync
from vouch.pipeline import review
from vouch.records import Role, Tier, User
from vouch.sources import quarterly
from vouch.store.tables.operations import step_runs
from vouch.vetting.queue import queue

HOSTS, MOST_GROWTH, MOST_REVIEWS_A_WEEK = 9, 2, 5
OUR_OUTAGE = range(128, 133)
# The first day is left out: it loads the models and takes in everything at once.
MEASURED = {"month 1": range(7, 29, 7), "month 12": range(343, 365, 7)}


class Host(Site):
    """Keeps its port while it refuses connections, which is how an outage of our own looks from inside."""

    def go_dark(self):
        self.__exit__()
        self.socket = socket.socket()
        self.server_bind()

    def come_back(self):
        self.server_activate()
        self.__enter__()


class Year:
    def __init__(self, folder, hosts):
        self.bench, self.hosts, self.day = Bench(folder), hosts, 0
        self.ws, self.cast = self.bench.ws, {each.id: each for each in publishers()}
        self.reviewed, self.false_alarms, self.times, self.missed = Counter(), Counter(), defaultdict(list), []
        self.dismissed = set()

    def live(self, day):
        self.day = day
        self.bench.day(day)
        for host in self.hosts:
            host.requests.clear()
            if day in (OUR_OUTAGE.start, OUR_OUTAGE.stop):
                (host.go_dark if day == OUR_OUTAGE.start else host.come_back)()
        self.publish()
        month = next((name for name, days in MEASURED.items() if day in days), None)
        wall_s, cpu_s = time.perf_counter(), sum(os.times()[:4])
        self.bench.run(None if month or not day else "wiki" if day % QUARTER_DAYS == 0 else "index", force=False)
        if month:
            self.times[month].append((time.perf_counter() - wall_s, sum(os.times()[:4]) - cpu_s))
        if day % 7 == 6:
            self.clear_queue()
            self.ask_questions()
        if day and day % QUARTER_DAYS == 0:
            archive_old_versions(self.ws)
            self.review_quarter(day // QUARTER_DAYS)
        if day in (0, 28) or day % QUARTER_DAYS == 0:
            print(f"day {day}: {len(self.bench.documents())} documents; MB on disk: {self.disk()}", flush=True)

    def publish(self):
        arriving = [each for each in self.cast.values() if each.added_on == self.day]
        references = [each.articles[0] for each in list(self.cast.values())[:13] if each.articles]
        for each in self.cast.values():
            if each in arriving or (self.day % 7 == 0 and self.day > each.added_on):
                each.write(self.day, references and references[self.day // 7 % len(references)])
                self.serve(each)
        if arriving:
            with editing(self.ws, Author(OPERATOR.name)) as editor:
                editor.add([self.entry(each) for each in arriving])

    def serve(self, each):
        host = self.hosts[each.number % HOSTS]
        for path in ("feed", str(len(each.articles) - 1)):
            host.routes[f"/{each.id}/{path}"] = lambda request, path=path: each.reply(
                path, self.day, host.url, request.headers.get("If-None-Match")
            )

    def entry(self, each):
        scope = f"{self.hosts[each.number % HOSTS].url}/{each.id}/"
        entry = {"id": each.id, "url": scope + ("feed" if each.kind == "feed" else "0"), "allow": [scope]}
        entry |= {name: getattr(each, name) for name in ("kind", "tier", "frequency", "category")} | {"enabled": True}
        until = str((START + timedelta(days=self.day + 30)).date())
        return entry | ({"probation_until": until} if each.script == "probation" else {})

    def clear_queue(self):
        for document in queue(self.ws, OPERATOR):
            self.reviewed[self.day // 7] += 1
            if self.cast[document.source].articles[int(document.url.rpartition("/")[2])].bad:
                review.reject(self.ws, OPERATOR, document.id, "Not sound.")
            else:
                self.false_alarms[str(document.reason)] += 1
                review.approve(self.ws, OPERATOR, document.id)

    def ask_questions(self):
        week = self.day // 7
        if week % 2:
            name = list(self.cast.values())[week * 7 % 61].articles[0].name
            ask(self.ws, f"When was the {name} opened?" if week % 4 == 1 else f"Who owns the {name}?")
        for each in self.cast.values():
            if each.script == "flagged" and week - each.begins // 7 in (5, 7, 9, 11):
                served = [doc.id for doc in self.bench.documents() if doc.source == each.id and doc.served_version]
                flag(self.ws, User(f"reader{week}", Role.READER), served[-1:])

    def review_quarter(self, number):
        promotable = self.promotable()
        report = quarterly.review(self.ws)
        made = {each.source: str(each.action) for each in report.undecided}
        due = {c.id: VERDICTS[c.script] for c in self.cast.values() if c.quarter == number and c.script in VERDICTS}
        # A source with a failed fetch in the quarter may be promoted, and need not be.
        due |= {c.id: "promote" for c in promotable if c.id in made or c.last_failed_on < max(0, self.day - 90)}
        wrong = {name: (made.get(name), due.get(name)) for name in {*made, *due} if made.get(name) != due.get(name)}
        self.missed += [
            f"quarter {number}, {name}: got {got}, wanted {wanted}" for name, (got, wanted) in wrong.items()
        ]
        print(
            f"quarter {number}: {dict(Counter(made.values()))}, {len(due)} due, differences {wrong};"
            f" {sum(gap.gap_count for gap in report.gaps)} gaps, {len(report.untrusted)} untrusted admitted"
        )
        for proposal in report.undecided:
            if proposal.action == "promote" and self.cast[proposal.source].number % 4:
                quarterly.dismiss(self.ws, OPERATOR, proposal.source, "Not a primary source.")
                self.dismissed.add(proposal.source)
            else:
                checklist = read_answers(Tier.VERIFIED, ["all"], [])
                quarterly.apply(self.ws, OPERATOR, proposal.source, checklist=checklist)

    def promotable(self):
        """Standard sources, other than newspapers, that have been sound for two months and five fetches."""
        standard = [self.cast[s.id] for s in sync(self.ws).sources if s.tier is Tier.STANDARD and s.enabled]
        return [
            each
            for each in standard
            if each.category != "news"
            and each.id not in self.dismissed
            and self.day - each.added_on >= (125 if each.frequency == "monthly" else 60)
            and not (each.script in VERDICTS and each.quarter == self.day // QUARTER_DAYS)
        ]

    def disk(self):
        sizes = Counter()
        for path in self.ws.home.rglob("*"):
            if path.is_file():
                sizes[path.relative_to(self.ws.home).parts[0].partition("-")[0]] += path.stat().st_size / 1e6
        return {"all": round(sizes.total(), 1)} | {name: round(size, 1) for name, size in sizes.most_common(4)}

    def summarise(self):
        weekly = [self.reviewed[week] for week in range(52)]
        print(f"review items a week: mean {statistics.mean(weekly):.1f}, most {max(weekly)}, {sum(weekly)} in all")
        print(f"of those, approved: {dict(self.false_alarms)}")
        if statistics.mean(weekly) >= MOST_REVIEWS_A_WEEK:
            self.missed.append("the review load")
        with self.ws.store.read() as db:
            steps = db.execute(select(*step_runs.c["step", "started_at", "duration_s"])).all()
        cpu_s = {}
        for month, days in MEASURED.items():
            wall_s, cpu_s[month] = (statistics.median(each) for each in zip(*self.times[month], strict=True))
            spent = defaultdict(list)
            for step, at, duration_s in steps:
                if (at - START).days in days:
                    spent[step].append(duration_s)
            by_step = {step: round(statistics.median(each), 2) for step, each in spent.items()}
            print(f"{month}: the daily run takes {wall_s:.1f} s, and {cpu_s[month]:.1f} s of CPU; by step {by_step}")
        if cpu_s["month 12"] > MOST_GROWTH * cpu_s["month 1"]:
            self.missed.append("the daily run's growth")


def main():
    with ExitStack() as stack:
        folder = Path(sys.argv[1] if sys.argv[1:] else stack.enter_context(tempfile.TemporaryDirectory()))
        year = Year(folder, [stack.enter_context(Host(f"127.0.0.{n + 1}")) for n in range(HOSTS)])
        stack.callback(year.ws.store.close)
        for day in range(365):
            year.live(day)
        year.summarise()
    print(*(f"MISSED: {each}" for each in year.missed), sep="\n")
    return bool(year.missed)


if __name__ == "__main__":
    sys.exit(main())
