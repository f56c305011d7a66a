"""The doctor's checks of settings, store, models, suites and channels. A new one is a function and a line in CHECKS."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from vouch.catalogue import replication
from vouch.catalogue.entries import Catalogue
from vouch.catalogue.parser import parse_catalogue
from vouch.errors import DeliveryError, ModelError, StoreError, UsageError, VouchError
from vouch.gates.suites import GATES, load_actions, load_suite, suite_files
from vouch.health.doctor.results import Result, Verdict, counted
from vouch.health.doctor.sources import check_sources
from vouch.health.notifications.channels import channels_of, mail_server
from vouch.models.engine import Task
from vouch.models.loader import LazyEngine
from vouch.records import sha256
from vouch.search.indexer import index_key, pending_changes
from vouch.settings import Settings, load_settings, read_config_text
from vouch.store import audit
from vouch.store.backend import is_embedded
from vouch.store.backup import ledger_files
from vouch.store.health import deliveries, integrity
from vouch.store.migrations import stored_revision
from vouch.store.postgres.requirements import SOUND_PGVECTOR, faulty_pgvector
from vouch.workspace import Workspace, existing_home

_LEAST_FREE_BYTES, _AMPLE_FREE_BYTES = 100 << 20, 2 << 30
_RESTORE = "Keep a copy of the workspace, then `vouch restore` the last backup into a new home."


@dataclass(frozen=True)
class Options:
    offline: bool = False
    include_disabled: bool = False
    load_models: bool = False


class _NeedsError(Exception):
    """A check cannot run, because of a fault that another check reports."""


class _Subject:
    """Each part is set by the check that opens it. Asking for one that failed skips the check that asked."""

    def __init__(self, home: Path, options: Options) -> None:
        self.home, self.options = home, options

    @cached_property
    def settings(self) -> Settings:
        raise _NeedsError("valid settings")

    @cached_property
    def catalogue(self) -> Catalogue:
        raise _NeedsError("a valid catalogue")

    @cached_property
    def ws(self) -> Workspace:
        raise _NeedsError("a sound store")


def examine(home: Path | None, options: Options) -> Iterator[tuple[str, Result]]:
    """Each check's name and result, as it finishes. Raises UsageError if there is no workspace."""
    subject = _Subject(existing_home(home), options)
    try:
        for name, check in CHECKS.items():
            yield name, _attempt(check, subject)
        try:
            yield from check_sources(subject.ws, subject.catalogue, options.offline, options.include_disabled)
        except _NeedsError as need:
            yield "sources", Result(Verdict.SKIPPED, f"It needs {need}.")
    finally:
        with suppress(_NeedsError):
            subject.ws.store.close()


def _attempt(check: Callable[[_Subject], Result], subject: _Subject) -> Result:
    try:
        return check(subject)
    except _NeedsError as need:
        return Result(Verdict.SKIPPED, f"It needs {need}.")
    except (VouchError, OSError) as error:
        return Result(Verdict.FAILED, f"{str(error).rstrip('.')}.", "Put that right, and run `vouch doctor` again.")


def _settings(subject: _Subject) -> Result:
    try:
        subject.settings = load_settings(subject.home)
    except UsageError as error:
        return Result(Verdict.FAILED, str(error), "Correct or remove it; a setting that is left out has a default.")
    if now := subject.settings.now:
        detail = f"The clock is fixed at {now:%Y-%m-%d %H:%M} UTC, so fetched sources never fall due again."
        return Result(Verdict.WARNING, detail, "Unset `now`, unless this is a replay.")
    return Result(Verdict.OK, "They are valid.")


def _catalogue(subject: _Subject) -> Result:
    path, allow_private_hosts = subject.home / "sources.yml", subject.settings.allow_private_hosts
    if subject.settings.database_url:
        # This machine's copy may be behind the shared text. A store that fails has a check of its own.
        with suppress(StoreError, UsageError), closing((ws := Workspace(subject.home, subject.settings)).store):
            replication.exchange(ws)
            if conflict := replication.conflict(ws):
                return Result(Verdict.FAILED, conflict, "Until then, this machine reads by the shared catalogue.")
    try:
        subject.catalogue = parse_catalogue(read_config_text(path), path, allow_private_hosts)
    except OSError as error:
        return Result(Verdict.FAILED, f"{path} cannot be read: {error.strerror}.", "Restore it, or run `vouch init`.")
    except UsageError as error:
        return Result(Verdict.FAILED, str(error), "Nothing is fetched until then.")
    sources = subject.catalogue.sources
    if not sources:
        return Result(Verdict.WARNING, "It lists no sources.", "Run `vouch sources add URL` or `vouch init --starter`.")
    return Result(Verdict.OK, f"{counted(len(sources), 'source')}, {sum(each.enabled for each in sources)} enabled.")


def _workspace(subject: _Subject) -> Result:
    step = "Give this user write access to it, and check that its disk is neither full nor read-only."
    try:
        with tempfile.TemporaryFile(dir=subject.home, buffering=0) as trial:
            trial.write(b"vouch")
    except OSError as error:
        return Result(Verdict.FAILED, f"{subject.home} cannot be written: {error.strerror}.", step)
    for path in (subject.home / name for name in ("vouch.db", "blobs", "locks")):
        if path.exists() and not os.access(path, os.W_OK):
            return Result(Verdict.FAILED, f"{path} cannot be written.", step)
    return Result(Verdict.OK, f"{subject.home} can be written.")


def _disk(subject: _Subject) -> Result:
    free_bytes = shutil.disk_usage(subject.home).free
    detail = f"{free_bytes / 2**30:,.2f} GiB free."
    if free_bytes >= _AMPLE_FREE_BYTES:
        return Result(Verdict.OK, detail)
    verdict = Verdict.FAILED if free_bytes < _LEAST_FREE_BYTES else Verdict.WARNING
    return Result(verdict, detail, "Make room, or move the workspace to a larger disk.")


def _store(subject: _Subject) -> Result:
    settings, home = subject.settings, subject.home
    # Opening it would create an empty store, and hide the loss.
    if not settings.database_url and not (home / "vouch.db").exists() and (home / "blobs").exists():
        return Result(Verdict.FAILED, "vouch.db is missing, though raw bytes were stored here.", _RESTORE)
    try:
        ws = Workspace(home, settings)
        with closing(ws.store), ws.store.read() as db:
            revision, damage = stored_revision(db), integrity.damage(db)
            pgvector = None if is_embedded(db) else faulty_pgvector(db)
    except StoreError as error:
        lost = "the database is lost" if settings.database_url else "the file is damaged"
        return Result(Verdict.FAILED, str(error), f"If {lost}, `vouch restore` a backup into a new home.")
    if damage:
        return Result(Verdict.FAILED, f"It is damaged: {'; '.join(damage)}.", _RESTORE)
    subject.ws = ws  # Only now, since the rows of a damaged store may hold anything.
    detail = f"Format {revision}, with no damage found."
    if pgvector:
        step = f"Install pgvector {SOUND_PGVECTOR} or later there, then run `REINDEX TABLE meanings` in this database."
        return Result(Verdict.WARNING, f"{detail} But the server's pgvector {pgvector} has faults in vacuuming.", step)
    return Result(Verdict.OK, detail)


def _audit(subject: _Subject) -> Result:
    with subject.ws.store.read() as db:
        chain = audit.verify(db)
    if chain.problem:
        step = "Find out who wrote to the store outside Vouch, and compare it with a backup."
        return Result(Verdict.FAILED, f"The chain is broken: {chain.problem}.", step)
    return Result(Verdict.OK, f"An unbroken chain of {counted(chain.entries, 'entry', 'entries')}.")


def _raw_bytes(subject: _Subject) -> Result:
    ws = subject.ws
    ws.blobs.has(sha256(b""))  # Tries `blob_url` even while nothing is stored.
    with ws.store.read() as db:
        kept = integrity.kept_raw_hashes(db)
    if absent := [raw_hash for raw_hash in kept if not ws.blobs.has(raw_hash)]:
        with ws.store.read() as db:  # A purge may have removed them since.
            kept = integrity.kept_raw_hashes(db)
    if missing := [kept[raw_hash] for raw_hash in absent if raw_hash in kept]:
        detail = f"{len(missing):,} of {counted(len(kept), 'file')} missing, such as that of document {missing[0]}."
        return Result(Verdict.FAILED, detail, "Check `blob_url`, or copy the `blobs` folder back from a backup.")
    return Result(Verdict.OK, f"{counted(len(kept), 'file')}, none missing.")


def _ledger(subject: _Subject) -> Result:
    if failure := ledger_files.failure(subject.ws.store):
        return Result(Verdict.WARNING, failure, "Put that right, and back up again.")
    return Result(Verdict.OK, "No backup's ledger is known to be behind.")


def _index(subject: _Subject) -> Result:
    ws = subject.ws
    with ws.store.read() as db:
        counts = integrity.index_counts(db, ws.settings.embedding_model, index_key(ws))
    if counts.unembedded:
        return Result(Verdict.FAILED, f"There is no vector for {counted(counts.unembedded, 'passage')}.", _RESTORE)
    if counts.stray_keywords:
        detail = f"The keyword index is wrong about {counted(counts.stray_keywords, 'passage')}."
        return Result(Verdict.FAILED, detail, _RESTORE)
    if pending := pending_changes(ws):
        detail = f"It is behind the decisions on {counted(len(pending), 'document')}."
        return Result(Verdict.WARNING, detail, "Run `vouch run`, unless a run is under way.")
    return Result(
        Verdict.OK, f"{counted(counts.documents, 'document')} served, in {counted(counts.passages, 'passage')}."
    )


def _models(subject: _Subject) -> Result:
    from vouch.models.cache import is_prepared

    settings, step = subject.settings, "`vouch doctor --models` downloads what is missing and loads each one."
    names: dict[Task, str] = {task: getattr(settings, f"{task}_model") for task in Task}
    if subject.options.load_models:
        try:
            for task, name in names.items():
                LazyEngine(task, name, settings).load()
        except ModelError as error:
            cause, _, advice = str(error).partition("\n")
            return Result(Verdict.FAILED, cause, advice or "Then run `vouch doctor --models` again.")
        return Result(Verdict.OK, f"All {len(names)} load.")
    for task, name in names.items():
        if name.startswith(("/", ".", "~")) and not Path(name).expanduser().is_dir():
            return Result(Verdict.FAILED, f"The folder {name} does not exist.", f"Correct the setting `{task}_model`.")
    if settings.model_runtime == "reference":
        return Result(Verdict.SKIPPED, "The reference runtime prepares nothing.", step)
    if waiting := [task for task, name in names.items() if not is_prepared(task, name, settings.model_cache)]:
        return Result(Verdict.WARNING, f"Not prepared yet, so slow at first use: {', '.join(waiting)}.", step)
    return Result(Verdict.OK, f"All {len(names)} are prepared.")


def _language_model(subject: _Subject) -> Result:
    from vouch.models.language import probe_endpoint

    settings = subject.settings
    if not (settings.llm_url or settings.llm_model):
        return Result(Verdict.SKIPPED, "No language model is set, so answers are in the sources' own words.")
    if subject.options.offline:
        return Result(Verdict.SKIPPED, "The language model is not asked with --offline.")
    probe = probe_endpoint(settings)
    if not probe.works:
        return Result(Verdict.FAILED, probe.message, "Until it answers, answers are in the sources' own words.")
    return Result(Verdict.OK, f"{probe.message} It took {probe.duration_s:.1f} s.")


CHECKS: dict[str, Callable[[_Subject], Result]] = {
    "settings": _settings,
    "catalogue": _catalogue,
    "workspace": _workspace,
    "disk": _disk,
    "store": _store,
    "audit": _audit,
    "raw bytes": _raw_bytes,
    "ledger": _ledger,
    "index": _index,
    "gates": lambda subject: check_suites(subject.home, subject.settings),
    "alerts": lambda subject: check_channels(subject.ws, subject.options.offline),
    "models": _models,
    "llm": _language_model,
}


def check_suites(home: Path, settings: Settings) -> Result:
    if settings.expectations_folder is None:
        return Result(Verdict.OK, "They use Vouch's own suites.")
    suites = [(load_suite(path), load_actions(path)) for gate in GATES for path in suite_files(home, settings, gate)]
    expectations = sum(len(suite.expectations) for suite, _ in suites)
    return Result(Verdict.OK, f"{counted(len(suites), 'suite')} load, with {counted(expectations, 'expectation')}.")


def check_channels(ws: Workspace, offline: bool) -> Result:
    """Logs in to the mail server and sends nothing. A webhook cannot be tried without posting to it."""
    settings, channels = ws.settings, channels_of(ws.settings)
    if settings.smtp_url and not settings.email_to:
        return Result(Verdict.WARNING, "A mail server is set, but no recipient.", "Set `email_to`.")
    if not channels:
        return Result(Verdict.SKIPPED, "The digest and alerts go nowhere.", "Set `webhook_url` or `email_to`.")
    found = [f"{counted(len(channels), 'channel')}."]
    if settings.email_to and not offline:
        try:
            with mail_server(settings):
                found.append("The mail server lets Vouch in.")
        except DeliveryError as error:
            return Result(Verdict.FAILED, str(error), "Messages are kept until it works.")
    with ws.store.read() as db:
        errors = [each.error for each in deliveries.unsent(db, channels) if each.error]
    if errors:
        return Result(Verdict.WARNING, f"A message is waiting. {errors[-1]}", "`vouch health --send` tries again.")
    return Result(Verdict.OK, " ".join(found), "`vouch health --send` sends today's digest.")
