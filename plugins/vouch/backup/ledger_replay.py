"""Apply a ledger to a workspace that has just been restored. Of several ledgers, the strictest holds."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from vouch import withdrawal
from vouch.access.accounts import revoke_user
from vouch.access.users import local_operator
from vouch.backup.ledger_catalogue import REASON, tighten
from vouch.catalogue.sync import follow_groups
from vouch.errors import VouchError
from vouch.records import Decision, Outcome, Reason, Role, Status, User, Version
from vouch.search.indexer import index_documents
from vouch.store import Connection, audit
from vouch.store.access import users
from vouch.store.backup import carried, ledger
from vouch.store.backup.carried import Stop, key
from vouch.store.backup.ledger import Ledger
from vouch.store.catalogue import sources
from vouch.store.documents import documents, versions
from vouch.store.search import passages
from vouch.store.vetting import decisions
from vouch.store.withdrawal import vacuum
from vouch.store.withdrawal import withdrawals as rows
from vouch.vetting import system_decisions
from vouch.workspace import Workspace


@dataclass
class Replay:
    """`applied` counts the changes by kind, and `notes` says what the operator has to finish."""

    ws: Workspace
    user: User = field(default_factory=local_operator)
    applied: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    @contextmanager
    def acting(self, took_effect: Callable[[], bool]) -> Iterator[None]:
        """The work that follows an act may need a model. The restore fails only if the act itself did."""
        try:
            yield
        except VouchError as error:
            if not took_effect():
                raise
            self.notes.append(f"{error} `vouch health` shows what is left.")


def replay(ws: Workspace, ledgers: Sequence[Ledger]) -> Replay:
    done = Replay(ws)
    with ws.store.read() as db:
        before = ledger.current(db, "", ws.now())
    for later in ledgers:
        _end_access(done, later)
        changed, notes = tighten(ws, done.user, before, later)
        done.applied["restricted_sources"] += changed
        done.notes += notes
        _remove(done, before, later)
        _forget(done, later)
        _stop(done, {name: stop for name, stop in later.stopped.items() if before.stopped.get(name) != stop})
        _quarantine(done, later)
    _reinstate(done, before, ledgers)
    done.applied = +done.applied
    return done


def _leave_groups(db: Connection, in_force: set[str]) -> None:
    for account in users.list_accounts(db):
        own, claimed = (
            tuple(group for group in groups if key(group, account.name) in in_force)
            for groups in (account.groups, account.claimed_groups)
        )
        if (own, claimed) != (account.groups, account.claimed_groups):
            users.put_account(db, replace(account, groups=own, claimed_groups=claimed))
            follow_groups(db)


def _end_access(done: Replay, later: Ledger) -> None:
    ws, ranks = done.ws, list(Role)
    with ws.store.write() as db:
        accounts = [each for each in users.list_accounts(db) if not each.revoked_at]
        roles = {each: later.accounts.get(ledger.account_key(each)) for each in accounts}
        for account, role in roles.items():
            if role and ranks.index(role) < ranks.index(account.role):
                users.put_account(db, replace(account, role=role))
                done.applied["demoted_users"] += 1
        _leave_groups(db, set(later.memberships or ()))
    for account in (account for account, role in roles.items() if role is None):
        revoke_user(ws, done.user, account.name)
        done.applied["revoked_users"] += 1
    with ws.store.write() as db:
        in_force = set(later.tokens)
        if ended := sorted(token_id for name, token_id in ledger.token_ids(db).items() if name not in in_force):
            ledger.end_tokens(db, ended, ws.now())
            audit.append(db, ws.now(), done.user.name, "token.revoke", done.user.name, tokens=ended)
    done.applied["revoked_tokens"] += len(ended)


def _forget(done: Replay, later: Ledger) -> None:
    with done.ws.store.write() as db:
        kept = set(later.memories)
        forgotten = [memory_id for name, memory_id in ledger.memory_ids(db).items() if name not in kept]
        ledger.erase_memories(db, forgotten)
    if forgotten:
        vacuum.scrub(done.ws.store, keywords=False)
    done.applied["forgotten_memories"] += len(forgotten)


def _remove(done: Replay, before: Ledger, later: Ledger) -> None:
    ws, waiting = done.ws, dict(later.carried)
    for document_id, removed in later.removed.items():
        if (state := _state(done, document_id)) is None:
            waiting |= dict.fromkeys([document_id, *removed.texts], removed.state)
            done.applied["kept_out"] += document_id not in before.carried
        elif state not in ("purged", removed.state):
            with done.acting(lambda: _state(done, document_id) == removed.state):  # noqa: B023 - Called at once.
                withdrawal.withdraw(ws, done.user, document_id, REASON, purge=removed.state == "purged")
            done.applied[removed.state] += 1
    with ws.store.write() as db:
        final = {name for name, verdict in carried.verdicts(db).items() if verdict == "purged"}
        carried.put(db, {name: verdict for name, verdict in waiting.items() if name not in final})


def _reinstate(done: Replay, before: Ledger, ledgers: Sequence[Ledger]) -> None:
    returned = {each for later in ledgers for each in later.reinstated}.intersection(before.removed)
    for document_id in sorted(returned.difference(*(later.removed for later in ledgers))):
        with done.acting(lambda: True):
            withdrawal.reinstate(done.ws, done.user, document_id, REASON)
            done.applied["reinstated"] += 1


def _stop(done: Replay, stops: Mapping[str, Stop]) -> None:
    ws = done.ws
    with ws.store.write() as db:
        carried.put(db, stops)
        document_ids = [each for each in ledger.documents_with(db, stops) if documents.state_of(db, each) != "purged"]
        for document_id in document_ids:
            for version, stop in _to_stop(versions.of_document(db, document_id), stops):
                decision = Decision(Outcome(stop), Reason.OPERATOR)
                system_decisions.close_stage(ws, db, version, decision)
                decisions.record(db, version, decision, ws.now(), done.user.name if stop == "reject" else None, REASON)
                if passages.served_version_id(db, document_id) == version.id:
                    passages.unserve(db, document_id, ws.now())
                done.applied["rejected" if stop == "reject" else "held"] += 1
    with done.acting(lambda: True):
        index_documents(ws, document_ids)


def _to_stop(history: Sequence[Version], stops: Mapping[str, Stop]) -> Iterator[tuple[Version, Stop]]:
    """From the newest version back to the first that may be served."""
    for version in reversed(history):
        stop = stops.get(key(version.document_id, version.content_hash))
        if stop and (version.status is Status.ADMITTED or (version.status, stop) == (Status.HELD, "reject")):
            yield version, stop
        elif version.status is Status.ADMITTED:
            return


def _quarantine(done: Replay, later: Ledger) -> None:
    ws = done.ws
    with ws.store.read() as db:
        source_ids = [each for each in sources.entries(db) if key(each) in later.quarantines]
    for source_id in source_ids:
        since, halted_since = (
            min(later.quarantines[key(source_id)], ws.now()),
            withdrawal.quarantined_since(ws, source_id),
        )
        if halted_since and halted_since <= since:
            continue
        try:
            withdrawal.quarantine(ws, done.user, source_id, since, REASON)
        except VouchError as error:  # The backup's catalogue may be wrong, and the versions must leave all the same.
            with ws.store.write() as db:
                state = rows.quarantine_of(db, source_id) or rows.Quarantine(since, was_enabled=False)
                arrived = rows.arrived_since(db, source_id, since)
                rows.quarantine(db, source_id, replace(state, since=since), arrived, ws.now())
            done.notes.append(f"Repeat `vouch sources quarantine {source_id} --since {since.isoformat()}`. {error}")
        done.applied["quarantined_sources"] += 1


def _state(done: Replay, document_id: str) -> documents.State | None:
    with done.ws.store.read() as db:
        known = any(each.id == document_id for each in documents.find(db, done.user, document_id))
        return documents.state_of(db, document_id) if known else None
