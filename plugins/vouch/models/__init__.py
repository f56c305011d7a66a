"""All inference. Importing this loads no model and none of the libraries that run one."""

from vouch.models.engine import Task
from vouch.models.loading import LazyEngine
from vouch.models.tasks import Embedder, Nli, Reader, Reading, Reranker
from vouch.settings import Settings

__all__ = ["Embedder", "Models", "Nli", "Reader", "Reading", "Reranker"]


class Models:
    """The four models of a workspace. Each loads at its first use, once a process, and any thread may call it."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.embedder = self.embedder_named(settings.embedding_model)
        self.nli = Nli(LazyEngine(Task.NLI, settings.nli_model, settings))
        self.reranker = Reranker(LazyEngine(Task.RERANKER, settings.reranker_model, settings))
        self.reader = Reader(LazyEngine(Task.READER, settings.reader_model, settings))

    def embedder_named(self, name: str) -> Embedder:
        """For weights that were trained on one model, whichever one the workspace searches with."""
        return Embedder(LazyEngine(Task.EMBEDDING, name, self._settings))
