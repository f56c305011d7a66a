"""Prometheus metrics for `/metrics`. Every label is one of a few fixed words: no text, no ids and no user names."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from vouch.answer.answers import Answer

_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)
_TENTHS = tuple(tenth / 10 for tenth in range(1, 11))


class Metrics:
    def __init__(self) -> None:
        self.registry = own = CollectorRegistry()
        ProcessCollector(registry=own)
        self.requests = Counter("vouch_requests", "HTTP requests.", ["route", "status"], registry=own)
        self.request_seconds = Histogram(
            "vouch_request_seconds", "Time to reply, queueing included.", ["route"], buckets=_SECONDS, registry=own
        )
        self.retrieval_seconds = Histogram(
            "vouch_retrieval_seconds", "Time to search, locate or ask.", ["operation"], buckets=_SECONDS, registry=own
        )
        self.relevance = Histogram("vouch_search_relevance", "A search's best score.", buckets=_TENTHS, registry=own)
        self.saves = Counter("vouch_saved_turns", "Chat turns saved to memory.", registry=own)
        self.queued = Gauge("vouch_queue_length", "Requests under way or waiting.", ["queue"], registry=own)
        self._answers = Counter("vouch_answers", "Answers given.", ["door", "status"], registry=own)
        self._sentences = Counter("vouch_sentences", "Sentences of answers.", ["origin"], registry=own)
        self._confidence = Histogram("vouch_answer_confidence", "Answers' confidence.", buckets=_TENTHS, registry=own)

    def count(self, answer: Answer, door: str) -> None:
        self._answers.labels(door, answer.status).inc()
        for sentence in answer.sentences:
            self._sentences.labels(sentence.origin).inc()
        if answer.sentences and (confidence := answer.sentences[0].confidence) is not None:
            self._confidence.observe(confidence)
