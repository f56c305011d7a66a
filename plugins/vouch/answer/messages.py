"""Read a message: what the asker states, the questions in it, and the words in them that point elsewhere."""

import re
from dataclasses import dataclass

from vouch.answer.questions import as_question
from vouch.text.names import NAME, subjects_in
from vouch.text.sentences import split_sentences
from vouch.text.words import terms, words

_WH = r"(?:what|which|whom|whose|who|when|where|why|how)"
_AUXILIARY = r"(?:is|are|was|were|do|does|did|can|could|should|would|will|has|have|had)"
_REQUEST = re.compile(
    rf"(?:(?:and|also|so|but|please),? )?(?:(?:(?:in|on|at|for|to|from|by) )?{_WH}|{_AUXILIARY}"
    r"|tell|show|give|list|name|explain|describe|define|compare)\b",
    re.IGNORECASE,
)
_JOINT = re.compile(
    rf"(?:[,;]? and(?: also)?,?|;|, also,?) (?=(?:(?:in|on|at|for|to|from|by) )?{_WH}\b"
    rf"|{_AUXILIARY} (?:it|he|she|they|there)\b)|, and (?={_AUXILIARY} (?:the|an?|i|we)\b)",
    re.IGNORECASE,
)
_QUESTION_END = re.compile(rf"(?<=\?) (?=(?:and |also,? )?(?:{_WH}|{_AUXILIARY})\b)", re.IGNORECASE)
_LEAD = re.compile(rf"^(?:and|also|so|but),? (?={_WH}\b|{_AUXILIARY}\b)", re.IGNORECASE)
_PREAMBLE = re.compile(
    rf"^(?:please,? )?(?:(?:can|could) you (?:please )?(?=tell me |explain |describe |give |show ))?"
    rf"(?:(?:tell me|do you know),? (?={_WH}\b)|(?:give|show) me )?",
    re.IGNORECASE,
)
_OPENING = re.compile(rf"(?:\w+ )?{_WH}\b(?:(?: \w+){{0,3}}? {_AUXILIARY}\b)?", re.IGNORECASE)
_PRONOUN = re.compile(
    r"\b(?:he|she|him|his|her|it|its|they|them|their|that(?= \w+\?|\?)|there(?=\?)"
    r"|(?:this|these|those)(?! (?:week|month|quarter|year|morning|evening|days|who|with)))\b"
)
_PERSONAL = frozenset({"he", "she", "him", "his", "her"})
_POSSESSIVE = frozenset({"his", "her", "its", "their"})
# The "it" of "is it safe to", "does it rain" and "what time is it" stands for nothing.
_EMPTY_IT = re.compile(r"\bit\b.* (?:to|that|when|if|whether) \w|\bit (?:rain|snow)|\btime is it\b")
_FRAGMENT = re.compile(r"(?:(?:and )?(?:what|how) about|and (?:in|for|on|at|the|with))\b", re.IGNORECASE)
_PAIR = re.compile(rf"(?<= )({NAME}) and ({NAME})")
_TOGETHER = re.compile(r"\b(?:between|both|together|common|differ\w*|same|share|apart|meet|marry|married|each other)\b")
_FILLERS = frozenset(terms("tell go else explain continue elaborate please really example again detail ok one"))
MAX_TERMS_OF_A_FOLLOW_UP = 3


@dataclass(frozen=True)
class Message:
    statements: tuple[str, ...]
    questions: tuple[str, ...]


@dataclass(frozen=True)
class Pronoun:
    word: str
    before: str
    after: str

    @property
    def is_personal(self) -> bool:
        return self.word in _PERSONAL

    def replaced_by(self, name: str) -> str:
        # "Her" owns something only where a noun follows it.
        owns = self.word in _POSSESSIVE and (self.word != "her" or bool(terms(" ".join(words(self.after)[:1]))))
        if owns:
            return f"{self.before}{name}'s{self.after}"
        form = f"in {name}" if self.word == "there" else name
        return self.before + form + self.after


def read_message(text: str) -> Message:
    """`text` is on one line. One that has no question in it is taken whole as the question."""
    pieces = _QUESTION_END.split(text)
    # A piece that opens like a heading, a table or code has no sentences, and is one itself.
    sentences = [each for piece in pieces for each in [span.of(piece) for span in split_sentences(piece)] or [piece]]
    has_question_mark = any(each.endswith("?") for each in sentences)

    def asks(sentence: str) -> bool:
        # Beside a real question, "When it rains, the road floods." is a statement, but "List the tolls." still asks.
        requests = _REQUEST.match(sentence) and not (has_question_mark and _OPENING.match(sentence))
        return sentence.endswith("?") or bool(requests)

    asked = list(filter(asks, sentences))
    if not asked:
        return Message((), (as_question(text),) if text else ())
    questions = [as_question(part) for sentence in asked for part in _parts(_PREAMBLE.sub("", _LEAD.sub("", sentence)))]
    return Message(tuple(each for each in sentences if each not in asked), tuple(dict.fromkeys(questions)))


def loose_pronoun(question: str, *, follows: bool = False) -> Pronoun | None:
    """A pronoun with nothing before it in the question to stand for. `follows` says that other sentences precede it."""
    found = _PRONOUN.search(question)
    if not found:
        return None
    pronoun = Pronoun(found[0], question[: found.start()], question[found.end() :])
    opening = _OPENING.match(pronoun.before)
    leading = terms(pronoun.before[opening.end() if opening else 0 :])
    # In "who designed it" and "how do I install it", the one word before the pronoun is the verb.
    verb_only = len(leading) == 1 and re.search(
        rf"(?i)\b(?:(?:{_WH}) \w+ |(?:i|we|you|to|about) (?:\w+ )?)$", pronoun.before
    )
    if (set(leading) - _FILLERS and not verb_only) or subjects_in(pronoun.before):
        return None
    # As in "in her report, what did Oake propose?".
    if subjects_in(pronoun.after.partition(",")[2]):
        return None
    if pronoun.is_personal or pronoun.word in _POSSESSIVE:
        return pronoun
    if pronoun.word == "it" and _EMPTY_IT.search(question):
        return None
    if follows:
        return pronoun
    # "How do they make cheese?" is about nobody in particular.
    has_object = pronoun.word == "they" and len(terms(pronoun.after)) > 1
    says_enough = subjects_in(question) or len(terms(question)) > MAX_TERMS_OF_A_FOLLOW_UP
    return None if has_object or says_enough else pronoun


def is_fragment(question: str) -> bool:
    """Such as "why?", "tell me more" and "what about the other one?"."""
    has_subject = subjects_in(question.partition(" ")[2]) or re.search(r"\b(?:[A-Z]{2,}|I|my)\b", question)
    return bool(_FRAGMENT.match(question)) or not (set(terms(question)) - _FILLERS or has_subject)


def one_for_each_name(question: str) -> list[str]:
    """The question asked of each of two names that "and" joins, unless it is about the two together."""
    pair = _PAIR.search(question)
    if not pair or _TOGETHER.search(question):
        return []
    return [question[: pair.start()] + name + question[pair.end() :] for name in pair.groups()]


def _parts(sentence: str) -> list[str]:
    parts = _JOINT.split(sentence)
    if len(parts) == 1 or not _REQUEST.match(parts[0]):
        return [sentence]
    if re.fullmatch(_WH, parts[0], re.IGNORECASE):
        # "When and where was she born?"
        shared = re.search(rf" {_AUXILIARY} .*", parts[1], re.IGNORECASE)
        return [parts[0] + shared[0], *parts[1:]] if shared else [sentence]
    if len(parts) == 2 and re.fullmatch(rf"{_WH}\W*", parts[1], re.IGNORECASE):
        # "When was it built, and why?"
        shared = re.search(rf" {_AUXILIARY} .*", parts[0], re.IGNORECASE)
        return [parts[0], parts[1].rstrip("?.") + shared[0]] if shared else [sentence]
    return parts if all(len(words(part)) > 2 for part in parts) else [sentence]
