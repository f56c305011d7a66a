"""The texts that may give evidence: those in service, and those admitted earlier in this pass."""

from collections import OrderedDict, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from vouch.records import Span
from vouch.store import marks
from vouch.store.catalogue import editions
from vouch.store.database import chunks
from vouch.store.vetting import contested, evidence, outdated
from vouch.store.vetting.evidence import Witness
from vouch.vetting.factcheck.index import Lookup, Segment, pack
from vouch.vetting.factcheck.pages import Page
from vouch.workspace import Workspace

# Raise this when passages or their keys change.
_TERM_RULES = "6"
_TEXTS_AT_A_TIME = 200
# Room for 500 long pages or 20,000 short ones. A page counts as its length, within these bounds.
_ROOM_CHARS, _LEAST_CHARS, _MOST_CHARS = 50_000_000, 2_500, 100_000


class Pool:
    """Nothing is read or indexed until a subject needs a source other than its own."""

    def __init__(self, ws: Workspace, among: frozenset[int] | None = None, of_any_tier: bool = False) -> None:
        """Only the versions `among` give evidence. With `of_any_tier`, the caller answers for who may read them."""
        self._ws, self._among, self._of_any_tier = ws, among, of_any_tier
        self._promised: defaultdict[str, set[int]] = defaultdict(set)
        self._state: tuple[object, ...] = ()
        self._served: tuple[int, list[Witness]] = -1, []
        self._segments: dict[str, tuple[list[int], Segment]] = {}
        self._outdated: dict[int, list[Span]] = {}
        self._sources: dict[str, list[int]] = {}
        self._by_origin: dict[str, list[int]] = {}
        self.witnesses: dict[int, Witness] = {}
        self._pages: OrderedDict[int, Page] = OrderedDict()
        self._kept_chars = 0

    def promise(self, source_id: str, version_id: int) -> None:
        self._promised[source_id].add(version_id)

    def turn_to(self, source_id: str | None, about: str = "") -> bool:
        """Gather the witnesses for a subject from this source, or from none, and say whether there are any.

        Of several versions of a manual, that one speaks which the text `about` names, or else the newest.
        """
        promised = [ids for other, ids in self._promised.items() if other != source_id]
        with self._ws.store.read() as db:
            generation = marks.generation(db)
            silent = () if self._of_any_tier else editions.choose(db, about, None, source_id).other_sources
            state = source_id, generation, sum(map(len, promised)), silent
            if state != self._state:
                if self._served[0] != generation:
                    self._served = generation, evidence.served_witnesses(db, self._among, of_any_tier=self._of_any_tier)
                found = [witness for witness in self._served[1] if witness.source_id != source_id]
                # Only a stored subject may rest on text that is not yet served: the others quote it to the asker.
                if source_id is not None and self._among is None:
                    found += evidence.coming_witnesses(db, source_id, set().union(*promised))
                self._seat(
                    {witness.document_id: witness for witness in found if witness.source_id not in silent}.values()
                )
                self._outdated = outdated.outdated_spans(db, list(self.witnesses))
                if self._of_any_tier:
                    for version_id, spans in contested.contested_spans(db, list(self.witnesses)).items():
                        self._outdated[version_id] += spans
                self._state = state
        return bool(self.witnesses)

    def lookup(self, keys: Iterable[str]) -> Lookup:
        for source_id, ids in self._sources.items():
            if source_id not in self._segments or self._segments[source_id][0] != ids:
                self._segments[source_id] = ids, Segment(self._packed(ids), str(self._ws.home))
        return Lookup([self._segments[source_id][1] for source_id in self._sources], keys)

    def page(self, version_id: int) -> Page:
        if version_id not in self._pages:
            self._pages[version_id] = self._read_page(version_id)
            self._kept_chars += _size_chars(self._pages[version_id])
            while self._kept_chars > _ROOM_CHARS:
                self._kept_chars -= _size_chars(self._pages.popitem(last=False)[1])
        self._pages.move_to_end(version_id)
        return self._pages[version_id]

    def copies(self, origins: Iterable[str]) -> set[int]:
        """The witnesses that have one of these content hashes or originals."""
        return {version_id for origin in origins for version_id in self._by_origin.get(origin, ())}

    def is_outdated(self, version_id: int, span: Span) -> bool:
        return any(map(span.overlaps, self._outdated.get(version_id, ())))

    def _seat(self, witnesses: Iterable[Witness]) -> None:
        """In the order of deciding, so that ties fall the same way whatever order things arrived in."""
        self.witnesses = {w.version_id: w for w in sorted(witnesses, key=lambda w: (w.source_id, w.url))}
        self._sources, self._by_origin = defaultdict(list), defaultdict(list)
        for witness in self.witnesses.values():
            self._sources[witness.source_id].append(witness.version_id)
            self._by_origin[witness.content_hash].append(witness.version_id)
            self._by_origin[witness.original_id].append(witness.version_id)

    def _packed(self, version_ids: Sequence[int]) -> Iterator[tuple[int, bytes]]:
        for ids in chunks(version_ids, _TEXTS_AT_A_TIME):
            with self._ws.store.read() as db:
                known = evidence.load_terms(db, _TERM_RULES, ids)
                missing = [id_ for id_ in ids if id_ not in known]
                texts = evidence.masked_texts(db, missing)
            if fresh := {id_: pack(*texts.get(id_, ("", ""))) for id_ in missing}:
                with self._ws.store.write() as db:
                    evidence.save_terms(db, _TERM_RULES, fresh)
            known |= fresh
            yield from ((id_, known[id_]) for id_ in ids)

    def _read_page(self, version_id: int) -> Page:
        with self._ws.store.read() as db:
            title, text = evidence.masked_texts(db, [version_id]).get(version_id, ("", ""))
        return Page(title, text, self.witnesses[version_id].url)


def _size_chars(page: Page) -> int:
    return min(max(len(page.text), _LEAST_CHARS), _MOST_CHARS)
