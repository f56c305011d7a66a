"""Recognise the files of a folder that have moved, so that each keeps its history and the decisions made on it."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from vouch.intake.attempts import Attempt, Part
from vouch.intake.visit import Visit
from vouch.store.documents import addresses, documents, versions
from vouch.store.intake.fetches import KnownDocument
from vouch.store.withdrawal import withdrawals
from vouch.store.withdrawal.tombstones import tombstone_url
from vouch.text.words import words

# Git takes half for a rename. Pages made from one template share that much, and must not inherit a withdrawal.
_SHARED_PAIRS = 0.75
# Each new file is compared with each lost one, so past this many only equal text is followed.
_MOST_COMPARED = 200


class Moves:
    """`present` holds the address of every file that the folder has now."""

    def __init__(self, visit: Visit, present: Collection[str]) -> None:
        self._visit, self._present = visit, present
        self._postponed: list[Attempt] = []

    def follow_paths(self) -> None:
        """Files that are back at an earlier address, or at the same place in a folder that has moved."""
        visit = self._visit
        for alias, document in list(visit.known.items()):
            if _file(alias) in self._present and alias != document.url and document.state != "purged":
                if self._is_lost(document):
                    self._move(document, alias)
                else:
                    with visit.ws.store.write() as db:
                        addresses.release(db, visit.source.id, alias)
                    visit.forget(alias)
        for url in [url for url in self._present if self._is_new(url)]:
            for old in (root + url.removeprefix(self._root) for root in self._earlier_roots):
                for document in [*visit.documents_at(old), *visit.documents_at(tombstone_url(old))]:
                    key = document.url.partition("#")[2]
                    if self._is_lost(visit.known.get(document.url, document)):
                        self._move(document, f"{url}#{key}" if key else url)
                if not self._is_new(url):
                    break

    def follow_text(self, attempt: Attempt) -> Iterator[Attempt]:
        """A new file with a lost one's text is that file. One that is only like it waits for `follow_edited`."""
        if not attempt.parts or not self._is_new(attempt.url) or not self._lost_by_hash:
            yield attempt
            return
        parts = tuple(self._as(attempt, part, self._with_equal_text(part)) for part in attempt.parts)
        if self._is_new(attempt.url) and not parts[0].key and self._most_alike(parts[0]):
            self._postponed.append(attempt)
        else:
            yield replace(attempt, parts=parts)

    def follow_edited(self) -> Iterator[Attempt]:
        """Call last, when every file with equal text has had its turn."""
        for attempt in self._postponed:
            (part,) = attempt.parts
            yield replace(attempt, parts=(self._as(attempt, part, self._most_alike(part)),))

    def forget_lost(self) -> None:
        """A withdrawn file that was deleted must not be taken for a like one that is written later."""
        visit = self._visit
        if lost := [each.url for each in self._lost() if each.tombstoned and visit.remembers(each.url)]:
            with visit.ws.store.write() as db:
                for url in lost:
                    withdrawals.forget_validators(db, visit.source.id, [url])

    def _as(self, attempt: Attempt, part: Part, document: KnownDocument | None) -> Part:
        if document is None or part.problem:
            return part
        self._move(document, f"{attempt.url}#{part.key}" if part.key else attempt.url)
        return replace(part, renamed=True)

    def _move(self, document: KnownDocument, url: str) -> None:
        with self._visit.ws.store.write() as db:
            addresses.move(db, self._visit.source.id, document.id, url)
        self._visit.note_move(document, url)

    def _with_equal_text(self, part: Part) -> KnownDocument | None:
        return next(filter(self._is_still_lost, self._lost_by_hash.get(part.content.content_hash, ())), None)

    def _most_alike(self, part: Part) -> KnownDocument | None:
        own = _word_pairs(part.content.text) if self._just_lost else frozenset()
        shares = {each: len(own & pairs) / max(len(own), len(pairs)) for each, pairs in self._just_lost.items()}
        alike = [each for each, share in shares.items() if share >= _SHARED_PAIRS and self._is_still_lost(each)]
        return max(alike, key=shares.__getitem__, default=None)

    def _is_new(self, url: str) -> bool:
        return not self._visit.documents_at(url) and not self._visit.is_tombstoned(url)

    def _is_lost(self, document: KnownDocument) -> bool:
        return _file(document.url) not in self._present

    def _is_still_lost(self, document: KnownDocument) -> bool:
        return self._is_lost(self._visit.known.get(document.url, document))

    def _lost(self) -> list[KnownDocument]:
        known = dict.fromkeys(self._visit.known.values())
        return [each for each in known if each.has_text and each.state != "purged" and self._is_still_lost(each)]

    @cached_property
    def _last_fetched(self) -> dict[str, tuple[int, str]]:
        with self._visit.ws.store.read() as db:
            return addresses.last_fetched(db, self._visit.source.id)

    @cached_property
    def _lost_by_hash(self) -> dict[str, list[KnownDocument]]:
        found: dict[str, list[KnownDocument]] = {}
        # Of several with one text, the tombstone is the one that must not be left behind.
        for document in sorted(self._lost(), key=lambda each: (not each.tombstoned, each.state == "gone")):
            found.setdefault(self._last_fetched[document.id][1], []).append(document)
        return found

    @cached_property
    def _just_lost(self) -> dict[KnownDocument, frozenset[int]]:
        """Those that the last visit still found."""
        visit = self._visit
        lost = [each for each in self._lost() if each.state != "gone" and visit.remembers(each.url)]
        with visit.ws.store.read() as db:
            return {
                each: _word_pairs(versions.content_of(db, self._last_fetched[each.id][0]).text)
                for each in (lost if len(lost) <= _MOST_COMPARED else ())
                if documents.state_of(db, each.id) != "purged"
            }

    @property
    def _root(self) -> str:
        return _as_folder(self._visit.source.url)

    @cached_property
    def _earlier_roots(self) -> list[str]:
        """Not those above or below today's: the source was widened or narrowed, and its files have not moved."""
        with self._visit.ws.store.read() as db:
            roots = map(_as_folder, addresses.source_urls(db, self._visit.source.id))
        return [root for root in roots if not root.startswith(self._root) and not self._root.startswith(root)]


def _file(url: str) -> str:
    """A message's address is its mailbox's, with a fragment."""
    return url.partition("#")[0]


def _as_folder(url: str) -> str:
    return url.rstrip("/") + "/"


def _word_pairs(text: str) -> frozenset[int]:
    return frozenset(map(hash, pairwise(["", *words(text), ""])))
