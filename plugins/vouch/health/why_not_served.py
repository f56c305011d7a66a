"""Explain why an address is not served, and what to do about it. Nothing is requested."""

from dataclasses import dataclass, replace
from pathlib import Path

from vouch.access.roles import require
from vouch.catalogue.entries import Catalogue, Kind, Source
from vouch.catalogue.scope import is_blocked, refusal
from vouch.catalogue.sync import stored_sources, sync
from vouch.catalogue.urls import canonical, host_of, normal
from vouch.errors import UsageError
from vouch.health.advice import advise
from vouch.records import Document, Reason, Role, Status, Tier, User
from vouch.store import Connection
from vouch.store.access import restrictions
from vouch.store.catalogue import sources
from vouch.store.documents import documents
from vouch.store.health import address_history, problems
from vouch.store.withdrawal import withdrawals
from vouch.workspace import Workspace

MAX_ADDRESS_CHARS = 4_000
_REASONS = {
    Reason.INJECTION: "it addresses an AI reader",
    Reason.BIAS: "its wording scored as biased",
    Reason.CONTRADICTED: "a verified source contradicts it",
    Reason.DRASTIC_CHANGE: "it differs by more than half from the version before",
    Reason.UNDOES_EDIT: "it is the text that an operator's edit replaced",
    Reason.REMOVED_BEFORE: "an operator withdrew or rejected the same text at another address",
    Reason.UNASSESSED: "it is in a language that the models do not know",
    Reason.UNTRUSTED: "untrusted text always needs an operator",
    Reason.OPERATOR: "an operator decided so",
}


@dataclass(frozen=True)
class Explanation:
    """`cause` is a stable code. `served` may hold beside a cause, as when an earlier version stays in service."""

    cause: str
    why: str
    next_step: str | None
    source: str | None = None
    document: str | None = None
    served: bool = False


def explain(ws: Workspace, user: User, reference: str) -> list[Explanation]:
    """One for each source that holds the address or could. A source closed to the user is as if it did not exist."""
    require(user, Role.REVIEWER)
    if len(reference) > MAX_ADDRESS_CHARS:
        raise UsageError(f"That has {len(reference):,} characters. Give an address of at most {MAX_ADDRESS_CHARS:,}.")
    reference = reference.strip().encode(errors="replace").decode().replace("\0", "")
    catalogue, urls = sync(ws, strict=False), _addresses(reference)
    with ws.store.read() as db:
        visible = problems.visible_source_ids(db, user)
        known = {key: source for key, source in stored_sources(db).items() if key in visible}
        if found := documents.find(db, user, reference, *urls):
            return [_about(each, _of_document(db, user, each, known[each.source])) for each in found]
        if not urls:
            raise UsageError("That is neither a document's id nor an address. Give a whole URL, or a file's path.")
        return _of_address(db, urls, catalogue, [source for source in known.values() if source.kind != Kind.ADDED])


def _about(document: Document, explanation: Explanation) -> Explanation:
    return replace(explanation, source=document.source, document=document.id, served=bool(document.served_version))


def _addresses(reference: str) -> list[str]:
    """People paste addresses without their scheme, and paths."""
    if "://" in reference:
        spellings = [reference]
    elif reference.startswith(("/", "./", "../")):
        spellings = [Path(reference).absolute().as_uri()]
    else:
        spellings = [f"{scheme}://{reference}" for scheme in ("https", "http") if "." in reference.partition("/")[0]]
    return [canonical(url) for url in spellings if normal(url)]


def _of_address(db: Connection, urls: list[str], catalogue: Catalogue, known: list[Source]) -> list[Explanation]:
    if any(is_blocked(url, catalogue.blocked) for url in urls):
        return [_blocked()]
    if covering := [source for source in known if any(refusal(source, url, ()) is None for url in urls)]:
        return [replace(_unfetched(db, source, urls), source=source.id) for source in covering]
    host = host_of(urls[0])
    if near := next((source for source in known if host and host_of(source.url) == host), None):
        why = f"The source {near.id} reads this host, but the address is outside its scope."
        return [Explanation("out_of_scope", why, "Add it under that source's `allow:` in sources.yml.", near.id)]
    step = "Add a source with `vouch sources add`, or only this document with `vouch add`."
    return [Explanation("out_of_scope", "No source covers this address.", step)]


def _blocked() -> Explanation:
    step = "If that is wrong, take its host from `blocked:` in sources.yml, or change the tier of the blocked source."
    return Explanation("blocked", "The address is blocked in sources.yml, so it is neither requested nor served.", step)


def _unfetched(db: Connection, source: Source, urls: list[str]) -> Explanation:
    fetch_state, run = sources.fetch_states(db)[source.id], f"`vouch run --source {source.id} --force`"
    if not source.enabled:
        step = f"Enable it with `vouch sources enable {source.id}`." if fetch_state.listed else "Add the source again."
        return Explanation(
            "disabled", f"Its source is {'disabled' if fetch_state.listed else 'no longer listed'}.", step
        )
    if cause := address_history.last_cause(db, source.id, urls):
        return Explanation("failed", f"The last attempt failed: {cause.replace('_', ' ')}.", advise(source.kind, cause))
    if fetch_state.last_fetched_at is None:
        return Explanation("never_fetched", "Its source has not been fetched yet.", f"Fetch it now with {run}.")
    if fetch_state.last_error:
        why = f"Its source's last fetch failed. {fetch_state.last_error}"
        return Explanation("never_fetched", why, "`vouch health` gives the cause and advice.")
    if fetch_state.backlog:
        why = f"Its source has a backlog of {fetch_state.backlog:,}, which may hold it."
        return Explanation("never_fetched", why, f"Work off more of it with {run}.")
    why = f"It is within scope, but the {source.kind} did not lead to it when last fetched."
    return Explanation("never_fetched", why, f"Fetch again with {run}, or take it in with `vouch add`.")


def _of_document(db: Connection, user: User, document: Document, source: Source) -> Explanation:
    stored, key = address_history.availability_of(db, document.id), document.id
    kept = f" Version {document.served_version} stays in service." if document.served_version else ""
    because = _REASONS.get(document.reason or Reason.OPERATOR)
    if document.reason is Reason.BLOCKED or source.tier is Tier.BLOCKED:
        return _blocked()
    if stored.state == "purged":
        return Explanation("purged", "It was withdrawn and its text erased, which is final.", None)
    if stored.set_aside_by and stored.state == "active":
        why = f"It broke a check of the {stored.set_aside_by} gate.{kept}"
        return Explanation("set_aside", why, "See the failed gate on the Health page, and retry it there.")
    match document.status:
        case Status.WITHDRAWN if stored.state == "active":
            why = (
                f"Version {document.version} arrived while its source was suspect, and a quarantine took it out.{kept}"
            )
            step = "Other text from the source will replace it. After a false alarm, release the source's quarantine."
            return Explanation(
                "withdrawn", why, step if withdrawals.quarantine_of(db, source.id) else step.partition(" After")[0]
            )
        case Status.WITHDRAWN:
            return Explanation(
                "withdrawn",
                "An operator withdrew it.",
                f"Reinstate it to put it back. `vouch reinstate {key}` does that.",
            )
        case Status.GONE:
            step = "It returns if its source offers it again. If it has moved, add the new address."
            return Explanation("gone", "It is no longer at its source.", step)
        case Status.FAILED:
            step = advise(source.kind, address_history.last_cause(db, source.id, [document.url]))
            return Explanation("failed", f"It has never been read. {document.last_error or ''}".strip(), step)
        case Status.HELD:
            step = f"Decide on the Review page. Or use `vouch review approve {key}`."
            return Explanation("held", f"Version {document.version} waits for review, because {because}.{kept}", step)
        case Status.REJECTED:
            step = f"Read it with `vouch docs show {key}`. `vouch review approve {key}` releases it."
            return Explanation("rejected", f"Version {document.version} was rejected, because {because}.{kept}", step)
    if document.served_version != document.version:
        why = f"Version {document.version} has not finished vetting and indexing.{kept}"
        return Explanation("undecided", why, "`vouch run` takes it up again.")
    if stored.duplicate_of and (originals := documents.find(db, user, stored.duplicate_of)):
        why = f"It is served, but is a copy of {originals[0].url}, and search shows only one of them."
        return Explanation("duplicate", why, "To have this one shown, withdraw the other.")
    stale = f" Its last fetch failed. {document.last_error}" if document.last_error else ""
    readers = " Only its source's `readers:` may read it." if source.readers else ""
    if covering := restrictions.covering(db, [key]).get(key):
        names = ", ".join(sorted(filter(None, covering))) or "a wrong entry of sources.yml"
        readers = f" It is also in the scope of {names}. Only those whom all its restrictions admit may read it."
    return Explanation("served", f"Version {document.served_version} is served.{readers}{stale}", None)
