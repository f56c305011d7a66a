"""Add, list, confirm and forget memories. An owner's actions leave no audit row: it would say whose a memory was."""

import re
import secrets
from collections.abc import Iterable
from dataclasses import replace

from vouch.access.roles import allows
from vouch.catalogue.sync import sync
from vouch.errors import ConflictError, ForbiddenError, NotFoundError, StoreError, UsageError
from vouch.intake.invisible import strip_invisible
from vouch.memory.redact import shareable
from vouch.memory.retrieval import TURN_TAGS, embeddings_of, statements_of
from vouch.records import Role, Sentence, User
from vouch.store import Connection, audit, memories
from vouch.store.access import serving
from vouch.store.memories import Memory, SharedMemory
from vouch.store.search import usage
from vouch.store.withdrawal import vacuum
from vouch.workspace import Workspace

MAX_MEMORY_CHARS = 1_000
MAX_TURN_CHARS = 20_000
MAX_MEMORIES = 5_000
_ID = re.compile(r"[0-9a-f]{16}")
_NOT_FOUND = "You have no memory with that id. `vouch memory list` shows yours."


def remember(ws: Workspace, user: User, text: str, *, shared: bool = False, by_assistant: bool = False) -> Memory:
    """Of a shared memory only the redacted text is kept. Saying the same again only renews its date."""
    _require_person(user)
    text = preview_shared(ws, user, text) if shared else _tidy(text, MAX_MEMORY_CHARS)
    memory = Memory(
        _new_id(), text, shared, confirmed=not by_assistant, tags=(), created_at=ws.now(), by_assistant=by_assistant
    )
    return _keep(ws, user, memory)


def preview_shared(ws: Workspace, user: User, text: str) -> str:
    """What others would read. Nothing is kept, and what could not be shared is refused here too."""
    _require_person(user)
    return shareable(ws, user, _tidy(text, MAX_MEMORY_CHARS))


def save_turn(ws: Workspace, user: User, question: str, sentences: Iterable[Sentence], *, door: str) -> Memory:
    """Keep the user's message and the spans that its answer cited.

    The answer's own words are not kept. They may repeat a source or a memory, and would outlive its erasure.
    """
    _require_person(user)
    citations = tuple(dict.fromkeys(cited for sentence in sentences for cited in sentence.citations))
    text = _tidy(question, MAX_TURN_CHARS)
    turn = Memory(_new_id(), text, shared=False, confirmed=True, tags=TURN_TAGS, created_at=ws.now())
    kept = _keep(ws, user, replace(turn, citations=citations))
    with ws.store.write() as db:
        usage.count_save(db, ws.today(), door)
    return kept


def list_memories(ws: Workspace, user: User) -> list[Memory]:
    """The user's own, newest first, with those that they shared."""
    sync(ws, strict=False)
    with ws.store.read() as db:
        return _with_citations(db, user, memories.owned(db, user))


def list_shared(ws: Workspace) -> list[SharedMemory]:
    """What anybody shared. Any user may read it."""
    with ws.store.read() as db:
        return memories.common(db)


def confirm(ws: Workspace, user: User, id: str) -> Memory:
    """Make what an assistant wrote count as the user's own word."""
    sync(ws, strict=False)
    with ws.store.write() as db:
        memories.confirm(db, user, _checked(id))
        if not (found := memories.owned(db, user, id=id)):
            raise NotFoundError(_NOT_FOUND)
        return _with_citations(db, user, found)[0]


def forget(ws: Workspace, user: User, id: str) -> None:
    """Erase one of the user's memories. An admin may also erase a shared one, without learning whose it was."""
    with ws.store.write() as db:
        found = bool(memories.remove_owned(db, user, _checked(id)))
        if not found and allows(user, Role.ADMIN) and (found := memories.remove_common(db, id)):
            audit.append(db, ws.now(), user.name, "memory.remove", id)
    if not found:
        # This may be the second try of an erasure that a reader held up.
        vacuum.scrub(ws.store, keywords=False, patience_s=0)
        raise NotFoundError(_NOT_FOUND)
    _erase(ws)


def forget_all(ws: Workspace, user: User) -> int:
    """Erase all of the user's memories, shared ones and hidden turns included. Returns how many."""
    with ws.store.write() as db:
        count = memories.remove_owned(db, user)
    _erase(ws)
    return count


def _erase(ws: Workspace) -> None:
    if vacuum.within_reach(ws.store) and not vacuum.scrub(ws.store, keywords=False):
        raise StoreError(
            "Forgotten, and no longer readable through Vouch, but a program that is reading the store keeps old pages "
            "in vouch.db and its log. They go with the next `memory forget`, or when every program has closed it."
        )


def _keep(ws: Workspace, user: User, memory: Memory) -> Memory:
    embedding = embeddings_of(ws, [memory])[0] if statements_of(memory) else None
    with ws.store.write() as db:
        # A question may be asked twice, so only a statement is matched with those kept already.
        for same in () if memory.tags == TURN_TAGS else memories.owned(db, user, text=memory.text):
            if (same.shared, same.tags) == (memory.shared, memory.tags):
                if not memory.confirmed:
                    return same
                # The later of two answers leads, so going back to an earlier statement must renew it.
                memories.remove_owned(db, user, same.id)
                memory = replace(same, confirmed=True, created_at=memory.created_at)
        if memories.count_owned(db, user) >= MAX_MEMORIES:
            raise ConflictError(f"You have {MAX_MEMORIES:,} memories, which is the limit. Forget some first.")
        memories.add(db, user, memory, embedding)
    return memory


def _with_citations(db: Connection, user: User, found: list[Memory]) -> list[Memory]:
    spans = memories.spans_of(db, user)
    texts = serving.served_texts(db, list({version_id for each in found for version_id, _ in spans[each.id]}), user)

    def citing(memory: Memory) -> Memory:
        cited = [(texts[version_id], span) for version_id, span in spans[memory.id] if version_id in texts]
        citations = (text.cite(span) for text, span in cited if not text.hides(span))
        return replace(memory, citations=tuple(citations))

    return [citing(memory) for memory in found]


def _require_person(user: User) -> None:
    if user.service:
        raise ForbiddenError(f"{user.name} is a service that many people share, so it has no memory. Use your token.")


def _new_id() -> str:
    """Random, so that it shows neither when a memory was made nor how many there are."""
    return secrets.token_hex(8)


def _checked(id: str) -> str:
    if not _ID.fullmatch(id):
        raise NotFoundError(_NOT_FOUND)
    return id


def _tidy(text: str, max_chars: int) -> str:
    if len(text) > max_chars:
        raise UsageError(f"The text has {len(text):,} characters. Shorten it to at most {max_chars:,}.")
    seen = " ".join(strip_invisible(text)[0].split())
    if not any(map(str.isalnum, seen)):
        raise UsageError("There is nothing to remember. Give a short statement that stands alone.")
    return seen
