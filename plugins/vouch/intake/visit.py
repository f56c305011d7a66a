"""The context in which one source is fetched: its known documents, the web client and the parsers."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from vouch.catalogue.entries import Source
from vouch.catalogue.scope import refusal
from vouch.records import Content, sha256
from vouch.store.documents import addresses
from vouch.store.intake import fetches
from vouch.store.intake.fetches import KnownDocument, UrlState
from vouch.store.withdrawal.tombstones import tombstone_url
from vouch.workspace import Workspace

if TYPE_CHECKING:
    from vouch.intake.web.client import Web

# Given what was last fetched and what came now, with equal text: whether an instruction was hidden beside that text.
TamperCheck = Callable[[Content, Content], bool]
TRIAL = "trial"  # The run of a source that is only being tried.
_RESUMED_WITHIN = timedelta(days=2)


class Visit:
    """One source in one run, with what the store knew of it when the visit began."""

    def __init__(
        self,
        ws: Workspace,
        source: Source,
        blocked: tuple[str, ...],
        run_id: str,
        web: Callable[[], "Web"],
        is_tampered: TamperCheck | None = None,
    ) -> None:
        self.ws, self.source, self.blocked, self.run_id, self.web = ws, source, blocked, run_id, web
        self.is_tampered = is_tampered
        self.recipe = sha256(
            json.dumps([source.ignore, source.allow, source.kind, source.url, *["render"] * source.render])
        )[:16]
        with ws.store.read() as db:
            self.known = fetches.known_documents(db, source.id)
            self._states: Mapping[str, UrlState] = fetches.states_of(db, source.id)
        # The addresses of the documents at each address, or in the file there.
        self._within: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._aliases: defaultdict[str, set[str]] = defaultdict(set)
        for url, document in self.known.items():
            self._know(url, document)

    @cached_property
    def purged_by_hash(self) -> dict[str, str]:
        with self.ws.store.read() as db:
            return addresses.purged_by_hash(db)

    @cached_property
    def already_read(self) -> set[str]:
        """The addresses that a recent visit read before it was cut off."""
        with self.ws.store.read() as db:
            return fetches.read_in_unfinished_visits(db, self.source.id, self.ws.now() - _RESUMED_WITHIN)

    @property
    def is_trial(self) -> bool:
        return self.run_id == TRIAL

    def note_move(self, document: KnownDocument, url: str) -> None:
        if document.state != "purged":
            document = replace(document, url=url)
        for alias in {url, *self._aliases[document.id]}:
            self._know(alias, document)

    def forget(self, alias: str) -> None:
        self._aliases[self.known.pop(alias).id].discard(alias)

    def _know(self, url: str, document: KnownDocument) -> None:
        self.known[url] = document
        self._aliases[document.id].add(url)
        self._within[url][url] = self._within[url.partition("#")[0]][url] = None

    def documents_at(self, url: str) -> list[KnownDocument]:
        """The document at an address, or all the parts of the file there."""
        return [self.known[each] for each in self._within.get(url, ()) if each in self.known]

    def is_tombstoned(self, url: str) -> bool:
        document = self.known.get(url) or self.known.get(tombstone_url(url))
        return document is not None and document.tombstoned

    def may_request(self, url: str) -> bool:
        return refusal(self.source, url, self.blocked) is None

    def remembers(self, url: str) -> bool:
        """Whether an earlier run has tried this address."""
        return url in self._states

    def state_of(self, url: str) -> UrlState:
        """What is remembered of `url`; its validators lapse with the source's `url`, `kind`, `allow` or `ignore`."""
        state = self._states.get(url, UrlState())
        return state if state.recipe == self.recipe else UrlState(recipe=self.recipe, from_listing=state.from_listing)
