"""Run a review: build the marts, and keep what they propose."""

import json

from vouch.access.roles import require
from vouch.access.users import local_operator
from vouch.catalogue.entries import Source
from vouch.catalogue.parser import parse_entry
from vouch.catalogue.sync import sync
from vouch.errors import UsageError
from vouch.json_form import to_json
from vouch.records import Role, Tier, User
from vouch.sources.quarterly import validity
from vouch.sources.quarterly.records import Report
from vouch.sources.quarterly.report import report_of
from vouch.store.catalogue import proposals
from vouch.warehouse import builds
from vouch.warehouse.parquet import export_tables
from vouch.workspace import Workspace


def review(ws: Workspace, user: User | None = None) -> Report:
    """Replaces the open proposals, and changes nothing in sources.yml. The report is what `user` may see."""
    user = user or local_operator()
    require(user, Role.REVIEWER)
    with ws.store.lock(validity.LOCK):
        sources = {source.id: source for source in sync(ws).sources}
        export_tables(ws)
        builds.build(ws)
        builds.swap(ws)
        records = {row["source_id"]: row for row in builds.read_mart(ws, "source_quarters") or ()}
        rows, now = validity.current_rows(ws) or {}, ws.now()
        with ws.store.write() as db:
            proposals.begin_review(db, now)
            decided = proposals.everything(db)
            for source_id, row in rows.items():
                source = sources.get(source_id)
                if source is None or (row["needs_https"] and not may_be_verified(ws, source)):
                    continue
                if not any(validity.silences(earlier, row, now) for earlier in decided):
                    facts = json.loads(to_json(records[source_id] | row))
                    proposals.add(db, source_id, row["proposed_action"], now, validity.entry_hash(source), facts)
    return report_of(ws, user, now)


def may_be_verified(ws: Workspace, source: Source) -> bool:
    """The catalogue allows plain HTTP on private hosts, so it has the last word."""
    # sources.yml refuses an empty list of readers.
    entry = source.as_entry() | {"tier": Tier.VERIFIED, "readers": source.readers or "everyone"}
    try:
        parse_entry(json.dumps(entry), ws.home, ws.settings.allow_private_hosts)
    except UsageError:
        return False
    return True
