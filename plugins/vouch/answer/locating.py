"""Say whether the store holds an answer, before any is given."""

from dataclasses import dataclass
from typing import Literal

from vouch.answer.asking import ask
from vouch.records import User
from vouch.workspace import Workspace

Locality = Literal["retrieved", "inferred", "generated"]


@dataclass(frozen=True)
class Part:
    question: str
    locality: Locality
    confidence: float | None
    documents: tuple[str, ...] = ()
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Location:
    locality: Locality
    confidence: float | None
    parts: tuple[Part, ...]


def locate(ws: Workspace, question: str, user: User | None = None, kind: str | None = None) -> Location:
    answer = ask(ws, question, user)
    part = Part(question, "generated", None)
    if answer.status == "answered":
        part = Part(question, "retrieved", answer.sentences[0].confidence)
    return Location(part.locality, part.confidence, (part,))
