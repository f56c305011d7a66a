"""Find what a text names: by a NER model, by what the text defines, and by the phrases and identifiers that recur."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from vouch.models import Models
from vouch.records import Span
from vouch.store.wiki.entities import EntityKind
from vouch.text.names import identifier_spans, name_spans
from vouch.text.words import STOP_WORDS, words
from vouch.wiki.definitions import Definition, definition_in
from vouch.wiki.entries import entries_of
from vouch.wiki.graph.kinds import kinds_of
from vouch.wiki.labels import without_number
from vouch.wiki.phrases import common_phrases, key_of, sample_text, singular
from vouch.wiki.statements import ParsedText, Statement

# The model is dear, so it reads a few words around each of a text's commonest names, and not the text.
_NAMES_READ, _CONTEXT_WORDS = 8, 3
_MOST_NAMES = 24
_MOST_PHRASES, _MOST_IDENTIFIERS, _MOST_DEFINED = 12, 40, 140
_USES_OF_A_TERM, _WORDS_BESIDE_A_HEADWORD = 4, 3
_PHRASE_CHARS = 12_000
_BY_LABEL: dict[str, EntityKind] = {"PER": "person", "PERSON": "person", "ORG": "organisation"}
_SPELLED_OUT = re.compile(r" \(([A-Z]{2,7})s?\)")
_MANUAL_SECTION = re.compile(r"\(\d\)$")


@dataclass
class Thing:
    """One entity as a text knows it. `definition` is the span that says what it is."""

    name: str
    kind: EntityKind | None = None
    aliases: set[str] = field(default_factory=set)
    acronym: str | None = None
    definition: Span | None = None
    is_headword: bool = False
    term: Span | None = None

    @property
    def is_common_noun(self) -> bool:
        return self.name.replace(" ", "").isalpha() and self.name.islower() and self.kind != "tool"


def name_key(name: str) -> str:
    """Letter case and the plural of a common noun make no difference."""
    return " ".join(key_of(name)) if name.replace(" ", "").isalpha() and name.islower() else name.casefold()


def find_things(parsed: ParsedText, statements: Sequence[Statement], models: Models) -> list[Thing]:
    """Where two ways find one name, the earlier has the say."""
    found: dict[str, Thing] = {}
    lower = {word for each in statements for word in re.findall(r"(?<![\w.`/-])[a-z]{2,}\b", each.text)}
    ways = _defined(parsed, statements, lower, models), _recognised(parsed, statements, lower, models)
    for thing in (*_spelled_out(statements), *ways[0], *ways[1], *_identifiers(parsed, statements), *_phrases(parsed)):
        known = found.setdefault(name_key(thing.name), thing)
        known.aliases |= thing.aliases
        if thing.definition and (not known.definition or thing.is_headword > known.is_headword):
            known.definition, known.is_headword, known.kind = thing.definition, thing.is_headword, thing.kind
        if (
            thing.kind in ("person", "organisation")
            and not thing.definition
            and known.kind != "tool"
            and not parsed.has_code
        ):
            known.kind = thing.kind  # On people and firms the model knows better than a definition's words.
        known.kind, known.term = known.kind or thing.kind, known.term or thing.term
    for thing in [each for each in found.values() if each.acronym]:
        if short := found.pop(name_key(thing.acronym or ""), None):
            thing.kind, thing.definition = thing.kind or short.kind, thing.definition or short.definition
        thing.kind = thing.kind or (short.kind if short else None) or "concept"
    return list(found.values())


def _defined(parsed: ParsedText, statements: Sequence[Statement], lower: set[str], models: Models) -> list[Thing]:
    things = []
    for entry in entries_of(parsed):
        name = parsed.words(entry.term).strip("`").partition(" (")[0]
        is_own = entry.kind == "command" or parsed.served.title.endswith(name)
        if entry.kind in ("setting", "command", "term") or (entry.kind == "function" and is_own):
            # A parameter of a function has a common name, and another meaning in each function.
            if entry.kind == "setting" and parsed.nodes[entry.node].terms[: -parsed.nodes[entry.node].is_label or None]:
                continue
            # A table's first column may as well hold values or examples.
            if entry.kind == "setting" and (name.isalpha() or (parsed.nodes[entry.node].header and not entry.default)):
                continue
            kind: EntityKind = "tool" if entry.kind in ("command", "function") else "concept"
            name = name.lower() if entry.kind == "term" and name == name.capitalize() else name
            # A man page called git-pull is for the command "git pull".
            typed = {name.replace("-", " ", 1)} - {name} if entry.kind == "command" else set()
            things.append(Thing(name, kind, typed, definition=entry.description, is_headword=True, term=entry.term))
    definitions = [each for each in map(definition_in, statements) if each and not parsed.is_aside(each.statement.node)]
    named = [(each, subject) for each in definitions if (subject := _subject(parsed, each, lower))]
    # A singular with no article, as in "cron is the daemon", is a name whatever its case.
    proper = [
        each
        for each, name in named
        if not Thing(name).is_common_noun or (each.is_singular and name in each.statement.text[: len(name)])
    ]
    kinds = dict(zip(proper, kinds_of([each.kind_of_thing for each in proper], models.embedder.embed), strict=True))
    for each, name in named:
        is_headword = _is_headword(parsed, each, name)
        things.append(Thing(name, kinds.get(each, "concept"), definition=each.statement.span, is_headword=is_headword))
    return things[:_MOST_DEFINED]


def _subject(parsed: ParsedText, definition: Definition, lower: set[str]) -> str | None:
    """A name, or a common noun that the page dwells on: "the result is a list" defines nothing."""
    first, *rest = definition.subject.split()
    is_a_word = first.lower() in lower or singular(first) in lower
    if definition.name.start == 0 and is_a_word and not any(map(str.istitle, rest)) and first.istitle():
        first = first if re.search(rf"[a-z,] {re.escape(first)}\b", parsed.text) else first.lower()
    name = " ".join([first, *rest])
    if re.search(r"/|\.\w{2,4}$", name) or len(name) < 2:
        return None
    if _is_headword(parsed, definition, name):
        return name
    if not Thing(name.split()[-1]).is_common_noun:
        return name if definition.gives_a_class else None
    uses = parsed.text.lower().count(" ".join(key_of(name)))
    return name if definition.gives_a_class and definition.article != "the" and uses >= _USES_OF_A_TERM else None


def _is_headword(parsed: ParsedText, definition: Definition, name: str) -> bool:
    """Whether the title or the heading above is little more than the name."""
    own = set(key_of(name))
    labels = (
        set(key_of(without_number(each))) for each in (parsed.served.title, parsed.heading(definition.statement.node))
    )
    return any(own <= label and len(label - own - STOP_WORDS) <= _WORDS_BESIDE_A_HEADWORD for label in labels)


def _recognised(parsed: ParsedText, statements: Sequence[Statement], lower: set[str], models: Models) -> list[Thing]:
    places = defaultdict(list)
    for each in statements:
        for span in name_spans(each.text):
            if (name := span.of(each.text)).lower() not in lower and len(name) > 1:
                places[name].append((each.text, span))
    last_words = Counter({name: len(found) for name, found in places.items() if " " not in name})
    commonest = sorted(
        places, key=lambda name: -len(places[name]) - (" " in name) * (0.5 + last_words[name.split()[-1]])
    )
    surnames = {name.split()[-1] for name in commonest[:_NAMES_READ] if " " in name}
    chosen = [name for name in commonest if name not in surnames or len(places[name]) > 2][:_NAMES_READ]
    windows = [_window(*max(places[name], key=lambda place: place[1].start > 0)) for name in chosen]
    code = {word for node in parsed.nodes if node.kind == "code" for word in words(node.span.of(parsed.text))}
    things = []
    for (text, span), found in zip(windows, models.ner.entities([text for text, _ in windows]), strict=True):
        for own, label in found:
            name = own.of(text)
            if own.overlaps(span) and label != "LOC" and len(name) > 1 and name[0].isupper():
                # The model knows no software, and takes it for a firm or a person.
                is_software = name.split()[0].lower() in code or (bool(code) and label == "MISC" and not name.istitle())
                things.append(Thing(name, "tool" if is_software else _BY_LABEL.get(label)))
    # The model misses many names, and another page may say what these are.
    seen = {word for each in things for word in each.name.split()}
    unknown = (name for name in commonest[:_MOST_NAMES] if seen.isdisjoint(name.split()) and len(places[name]) > 1)
    return _with_surnames(things) + [Thing(name) for name in unknown]


def _window(text: str, span: Span) -> tuple[str, Span]:
    before, after = (
        text[: span.start].split(" ")[-_CONTEXT_WORDS - 1 :],
        text[span.end :].split(" ")[: _CONTEXT_WORDS + 1],
    )
    start = len(" ".join(before))
    return " ".join(before) + span.of(text) + " ".join(after), Span(start, start + span.end - span.start)


def _with_surnames(things: Sequence[Thing]) -> list[Thing]:
    """A surname joins the one person here who has it. Alone, it could be anyone's, or a product's, and has no kind."""
    people = {each.name: each for each in things if each.kind == "person" and " " in each.name}
    bearers = Counter(name.split()[-1] for name in people)
    for name, person in people.items():
        if bearers[name.split()[-1]] == 1:
            person.aliases.add(name.split()[-1])
    kept = [each for each in things if each.name not in bearers]
    return [Thing(each.name) if each.kind == "person" and " " not in each.name else each for each in kept]


def _spelled_out(statements: Sequence[Statement]) -> Iterator[Thing]:
    """As in "write-ahead log (WAL)", where the letters are the words' initials."""
    for each in statements:
        for found in _SPELLED_OUT.finditer(each.text):
            before = [*re.finditer(r"[^\W\d_]+", each.text[: found.start()])]
            telling = [word for word in before if word[0].lower() not in STOP_WORDS][-len(found[1]) :]
            if "".join(word[0][0] for word in telling).upper() == found[1]:
                name = each.text[telling[0].start() : found.start()]
                yield Thing(name, aliases={found[1]}, acronym=found[1])


def _identifiers(parsed: ParsedText, statements: Sequence[Statement]) -> Iterator[Thing]:
    """Of no kind yet: they count once another page defines them."""
    linked = [_MANUAL_SECTION.sub("", link.text) for link in parsed.served.links if " " not in link.text]
    used = [span.of(each.text) for each in statements for span in identifier_spans(each.text)]
    names = Counter(name for name in (*linked, *used) if re.fullmatch(r"[A-Za-z]\w+(?:[._-]\w+)+", name))
    return (Thing(name) for name, _ in names.most_common(_MOST_IDENTIFIERS))


def _phrases(parsed: ParsedText) -> Iterator[Thing]:
    found = common_phrases([sample_text(parsed, _PHRASE_CHARS)], _MOST_PHRASES)
    return (Thing(each.text) for each in found if each.uses[0] > 1 and not each.text.istitle())
