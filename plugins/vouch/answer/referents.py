"""Work out which known people or things a short name or a pronoun could mean."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from vouch.answer.candidates import Candidate
from vouch.answer.inquiry import Inquiry
from vouch.answer.lookup import Lookup, rate_alone
from vouch.answer.messages import Pronoun
from vouch.answer.questions import wants_explanation
from vouch.text.blocks import unwrap
from vouch.text.names import mentions, names_in, subjects_in, with_article
from vouch.text.sentences import split_sentences
from vouch.text.words import STOP_WORDS, terms, words

MAX_OPTIONS = 6
_PASSAGES_SEEN = 8
_MAX_NAME_WORDS = 3
# In a note or a memory every name matters. In a longer text, only those that it is about.
_NOTE_CHARS = 300
_QUALIFIED = re.compile(r"(.+) \([^()]+\)")
_MEASURING = frozenset(terms("many long tall high wide deep big large heavy old far often"))
_MALE = frozenset({"he", "him", "his", "mr", "brother", "father", "husband", "son", "uncle", "man"})
_FEMALE = frozenset({"she", "her", "mrs", "ms", "sister", "mother", "wife", "daughter", "aunt", "woman"})


@dataclass(frozen=True)
class Referent:
    """`question` is the asker's, with this one's full name in it."""

    name: str
    question: str


@dataclass(frozen=True)
class _Text:
    title: str
    body: str
    is_note: bool

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(words(f"{self.title} {self.body}"))

    @cached_property
    def subjects(self) -> list[str]:
        """The names in its title, and those that open its sentences."""
        sentences = [unwrap(span.of(self.body)) for span in split_sentences(self.body)]
        said = [
            name
            for sentence in sentences
            for name in names_in(sentence)
            if self.is_note
            or mentions(self.title, name)
            or (re.match(rf"(?:The |Dr\.? )?{re.escape(name)},? [a-z(]", sentence) and self._is_proper(name))
        ]
        said.sort(key=lambda name: not self._is_proper(name))
        return list(dict.fromkeys([*([self.title] if _QUALIFIED.fullmatch(self.title) else []), *said]))

    def _is_proper(self, name: str) -> bool:
        """One capitalised word is a name only if it also has its capital inside a sentence."""
        return " " in name or bool(re.search(rf"[\w,] {re.escape(name)}\b", self.body))


def namesakes(inquiry: Inquiry, lookup: Lookup) -> list[Referent]:
    """Those whom a one-word name in the question fits. Where the rest of the question picks one out, that one."""
    question = lookup.question.text
    texts = [*_passages(lookup), *(_Text("", each, is_note=True) for each in inquiry.memories())]
    for word in re.finditer(r"(?<![\w.-])[^\W\d_]{2,}(?![\w-]|\.\w)", question):
        bearers = _bearers(word, question, [text for text in texts if word[0].casefold() in text.vocabulary])
        if len(bearers) < 2:
            continue
        before, after = question[: word.start()], question[word.end() :]
        asked = set(terms(f"{before} {after}"))
        fit = {name: len(asked.intersection(terms(about))) for name, about in bearers.items()}
        # One word in common is just the thing asked for, which the sources may not give for everyone.
        best = [name for name in bearers if fit[name] == max(fit.values()) or max(fit.values()) < 2]
        if word[0].islower() and not _is_name_in_lower_case(word, list(bearers), texts):
            definite = before.endswith("the ") and not names_in(question)
            best = _those_with_answers(inquiry, lookup, best) if definite else []
        if best:
            return [Referent(name, before + name + after) for name in sorted(best)[:MAX_OPTIONS]]
    return []


def owners(inquiry: Inquiry, lookup: Lookup) -> list[Referent]:
    """The things whose pages each answer a question that names none of them, such as "how long is the main span?"."""
    question, asked = lookup.question.text, set(terms(lookup.question.text))
    if not lookup.chosen or subjects_in(question) or wants_explanation(question) or "the" not in words(question):
        return []
    found: dict[str, Candidate] = {}
    for candidate in sorted(lookup.candidates, key=lambda each: each.margin):
        name = _subject_of_page(candidate)
        if name and candidate.margin > 0 and asked - _MEASURING <= set(terms(candidate.said)):
            found[name] = candidate
    names = _longest(list(found))
    if len({tuple(terms(found[name].phrase)) for name in names}) < 2 or any(set(terms(n)) <= asked for n in names):
        return []
    names = [name for name in sorted(names) if rate_alone(inquiry.ws.models.nli, lookup, found[name])]
    spoken = {name: with_article(name, found[name].match.text) for name in names}
    return [Referent(name, _about(question, spoken[name])) for name in names] if len(names) > 1 else []


def _subject_of_page(candidate: Candidate) -> str | None:
    """The name that the statement opens with or has for its own, if the page's title has it too."""
    title = candidate.match.served.title
    titled = [name for name in _Text(title, candidate.match.text, is_note=False).subjects if mentions(title, name)]
    others = [name for name in names_in(candidate.said) if " " in name and not mentions(title, name)]
    return titled[0] if titled and (not others or mentions(candidate.said, titled[0])) else None


def _about(question: str, name: str) -> str:
    if re.search(r"\b(?:is|are|was|were) the(?: (?!\w+ed\?)\w+){1,3}\?$", question):
        return f"{question[:-1]} of {name}?"
    return f"For {name}, {question[0].lower()}{question[1:]}"


def antecedents(inquiry: Inquiry, lookup: Lookup, pronoun: Pronoun) -> list[Referent]:
    """The known people or things of whom the question could be asked."""
    asked = set(terms(lookup.question.text))
    found: dict[str, str] = {}
    for text in (*(_Text("", each, is_note=True) for each in inquiry.memories()), *_passages(lookup)):
        if not asked.intersection(terms(text.body)) and (asked or not pronoun.is_personal):
            continue
        for name in text.subjects[:1]:
            spoken = with_article(name, text.body)
            if pronoun.is_personal == _is_person(spoken, text) and not _other_gender(pronoun, text):
                found.setdefault(name, pronoun.replaced_by(spoken))
    return [Referent(name, found[name]) for name in sorted(_longest(list(found))[:MAX_OPTIONS])]


def _passages(lookup: Lookup) -> Iterator[_Text]:
    for match in (each.match for each in lookup.passages[:_PASSAGES_SEEN]):
        yield _Text(match.served.title, match.text, len(match.served.text) <= _NOTE_CHARS)


def _bearers(word: re.Match[str], question: str, texts: Sequence[_Text]) -> dict[str, str]:
    """Each full name that has the word in it, with all that is said beside it. None if the word is a name in itself."""
    short = word[0].lower()
    if not texts or short in STOP_WORDS or any(short in words(name) and " " in name for name in names_in(question)):
        return {}
    found: dict[str, str] = {}
    for text in texts:
        fitting = [name for name in text.subjects if _is_short_for(short, name)]
        stands_alone = short in (name.lower() for name in names_in(text.body))
        if words(text.title) == [short] or (stands_alone and not fitting and not text.is_note):
            return {}
        for name in fitting:
            own = [unwrap(span.of(text.body)) for span in split_sentences(text.body)]
            about = text.body if len(fitting) == 1 else " ".join(each for each in own if mentions(each, name))
            found[name] = f"{found.get(name, '')} {about}"
    # A question that has one of the full names in it, in any letter case, has said which.
    if any(set(words(name)) <= set(words(question)) for name in found):
        return {}
    return {name: found[name] for name in _longest(list(found))}


def _is_name_in_lower_case(word: re.Match[str], bearers: Sequence[str], texts: Sequence[_Text]) -> bool:
    """As "dana" is in a question typed without capitals, and "city" is not, though several names end in it."""
    if not word.string[1:].islower() or re.search(r"\b(?:the|an?) $", word.string[: word.start()]):
        return False
    common = any(re.search(rf"\b{word[0]}s?\b", text.body) for text in texts)
    given_name = all(name.lower().startswith(word[0]) for name in bearers)
    return all(map(_QUALIFIED.fullmatch, bearers)) or (given_name and not common)


def _is_short_for(short: str, name: str) -> bool:
    if qualified := _QUALIFIED.fullmatch(name):
        return words(qualified[1]) == [short]
    parts = name.lower().split()
    return 1 < len(parts) <= _MAX_NAME_WORDS and short in (parts[0], parts[-1])


def _longest(names: Sequence[str]) -> list[str]:
    """Dana Holt and Dana M. Holt are one person."""
    return [name for name in names if not any(set(words(name)) < set(words(other)) for other in names)]


def _those_with_answers(inquiry: Inquiry, lookup: Lookup, names: Sequence[str]) -> list[str]:
    """A phrase such as "the bridge" is worth asking about only if several bridges' pages each have an answer."""
    answering = []
    for name in names:
        own = [each for each in lookup.candidates if mentions(each.match.served.title, name)]
        if own and rate_alone(inquiry.ws.models.nli, lookup, max(own, key=lambda each: each.margin)):
            answering.append(name)
    return answering if len(answering) > 1 else []


def _is_person(spoken: str, text: _Text) -> bool:
    """Named without an article, and in two or three words unless the text speaks of a he or a she."""
    gendered = (_MALE | _FEMALE).intersection(words(text.body))
    return not spoken.startswith("the ") and (1 < len(spoken.split()) <= _MAX_NAME_WORDS or bool(gendered))


def _other_gender(pronoun: Pronoun, text: _Text) -> bool:
    """By the text's own words. A first name says nothing of it."""
    own, other = (_FEMALE, _MALE) if pronoun.word in _FEMALE else (_MALE, _FEMALE)
    said = set(words(text.body))
    return pronoun.is_personal and said.isdisjoint(own) and not said.isdisjoint(other)
