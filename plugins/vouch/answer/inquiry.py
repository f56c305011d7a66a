"""What one message may draw on: the documents that its asker may read, and their memory."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from vouch.answer.lookup import Lookup, look_up
from vouch.memory import recall
from vouch.memory.retrieval import statements_of
from vouch.records import Citation, Sentence, User
from vouch.search.hits import Hit
from vouch.search.query import MAX_QUERY_CHARS
from vouch.search.retrieval import NO_FILTERS
from vouch.store import memories
from vouch.store.search.searchable import Filters
from vouch.workspace import Workspace


@dataclass
class Inquiry:
    """It ends with the message, so no answer is ever cached."""

    ws: Workspace
    user: User | None
    filters: Filters = NO_FILTERS
    remembers: bool = True
    lookups: dict[str, Lookup] = field(default_factory=dict)

    def look_up(self, question: str) -> Lookup:
        # A name put in for a pronoun must not take a question past the limit that it met as typed.
        question = question[:MAX_QUERY_CHARS]
        if question not in self.lookups:
            self.lookups[question] = look_up(self.ws, question, self.user, self.filters)
        return self.lookups[question]

    def version_ids(self, shown: Iterable[Citation | Hit]) -> list[int]:
        seen = (each.match.served for lookup in self.lookups.values() for each in lookup.passages)
        ids = {(served.document_id, served.version): served.version_id for served in seen}
        return [ids[each.document, each.version] for each in shown]

    def recall(self, question: str) -> list[Sentence]:
        """Memories are of no kind, so a filter leaves them out."""
        uses_memory = self.remembers and self.filters == NO_FILTERS
        return list(recall(self.ws, question[:MAX_QUERY_CHARS], self.user)) if uses_memory else []

    def memories(self) -> list[str]:
        """What the asker has told Vouch in private. Shared memories name nobody."""
        if self.user is None or not self.remembers or self.filters != NO_FILTERS:
            return []
        with self.ws.store.read() as db:
            kept = [memory for memory in memories.owned(db, self.user) if memory.confirmed and not memory.shared]
        return [statement for memory in kept for statement in statements_of(memory)]
