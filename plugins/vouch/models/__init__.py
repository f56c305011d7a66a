"""All inference. Importing this loads no model and none of the libraries that run one."""

from vouch.models.defaults import VETTING_EMBEDDER, is_vetting_embedder
from vouch.models.engine import Task
from vouch.models.loader import LazyEngine
from vouch.models.ner import Ner
from vouch.models.tasks import Embedder, Nli, Reader, Reading, Reranker
from vouch.settings import Settings

__all__ = ["Embedder", "Models", "Ner", "Nli", "Reader", "Reading", "Reranker"]


class Models:
    """The models of a workspace. Each loads at its first use, once a process, and any thread may call it."""

    def __init__(self, settings: Settings) -> None:
        own = {task: LazyEngine(task, getattr(settings, f"{task}_model"), settings) for task in Task}
        self.engines = list(own.values())
        self.embedder = Embedder(own[Task.EMBEDDING])
        self.nli = Nli(own[Task.NLI])
        self.reranker = Reranker(own[Task.RERANKER])
        self.reader = Reader(own[Task.READER])
        self.ner = Ner(own[Task.NER])
        self.vetting_embedder = self.embedder
        if not is_vetting_embedder(settings.embedding_model):
            self.engines.append(LazyEngine(Task.EMBEDDING, VETTING_EMBEDDER, settings))
            self.vetting_embedder = Embedder(self.engines[-1])

    def embedder_named(self, name: str) -> Embedder:
        return self.vetting_embedder if name == VETTING_EMBEDDER else self.embedder
