"""An answer as plain text."""

from vouch.answer.answers import Answer
from vouch.records import Citation, Origin

UNKNOWN = "Unknown: nothing that is served answers this. A search may find related passages."
UNSOURCED = "A suggestion has no support in the sources, and may be wrong or out of date."
_MOST_SHOWN = 0.99


def percent(confidence: float) -> str:
    """Never rounded up to certainty."""
    return f"{min(confidence, _MOST_SHOWN):.0%}"


def _named(cited: Citation) -> str:
    page = f", page {cited.page}" if cited.page else ""
    return f"{cited.title} ({cited.url}, version {cited.version}{page})".lstrip()


def _on_one_line(text: str) -> str:
    return " ".join(text.split())


def plain_text(answer: Answer) -> str:
    """Each sentence starts with its origin and ends with the numbers of its sources, which are listed below."""
    if answer.status == "ambiguous":
        return "\n".join([*map(_on_one_line, answer.notes), *(f"- {_on_one_line(each)}" for each in answer.options)])
    against = [each.against for each in answer.disagreements]
    lines = [UNKNOWN] if answer.status == "unknown" else []
    sources: dict[str, int] = {}
    for sentence in answer.sentences:
        named = [_named(cited) for cited in sentence.citations]
        marks = "".join(f"[{sources.setdefault(name, len(sources) + 1)}]" for name in dict.fromkeys(named))
        origin = f"[{sentence.origin.upper()}]" + (" Against this:" if sentence in against else "")
        if "\n" in sentence.text:
            # Indented, so that no line of a source can pass for one of Vouch's own.
            lines += [f"{origin} {marks}", *(f"    {line}" for line in sentence.text.splitlines())]
        else:
            lines.append(f"{origin} {sentence.text} {marks}".rstrip())
    lines += [f"Note: {_on_one_line(note)}" for note in answer.notes]
    if any(sentence.origin is Origin.SUGGESTION for sentence in answer.sentences):
        lines.append(f"Note: {UNSOURCED}")
    if sources:
        lines += ["", *(f"[{number}] {_on_one_line(name)}" for name, number in sources.items())]
    if answer.sentences and answer.sentences[0].confidence is not None:
        lines.append(f"Confidence: {percent(answer.sentences[0].confidence)}")
    return "\n".join(lines)
