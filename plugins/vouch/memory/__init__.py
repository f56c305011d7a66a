"""Private and shared memory: keeping it, forgetting it, and answering from it."""

from vouch.memory.memories import (
    MAX_MEMORIES,
    MAX_MEMORY_CHARS,
    confirm,
    forget,
    forget_all,
    list_memories,
    list_shared,
    preview_shared,
    remember,
    save_turn,
)
from vouch.memory.retrieval import recall
from vouch.store.memories import Memory, SharedMemory

__all__ = [
    "MAX_MEMORIES",
    "MAX_MEMORY_CHARS",
    "Memory",
    "SharedMemory",
    "confirm",
    "forget",
    "forget_all",
    "list_memories",
    "list_shared",
    "preview_shared",
    "recall",
    "remember",
    "save_turn",
]
