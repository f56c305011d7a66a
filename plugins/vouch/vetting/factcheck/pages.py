"""A text as the fact check reads it."""

from datetime import datetime

from vouch.records import Span
from vouch.text.masks import MASK
from vouch.text.sentences import split_sentences


class Page:
    def __init__(self, title: str, text: str, published_at: datetime | None) -> None:
        self.title, self.text, self.published_at = title, text, published_at
        self.sentences = [span for span in split_sentences(text) if MASK not in span.of(text)]

    def within(self, span: Span) -> list[Span]:
        return [sentence for sentence in self.sentences if sentence.overlaps(span)]
