"""An answer as plain text."""

from vouch.answer.asking import Answer
from vouch.records import Citation

UNKNOWN = "Unknown: nothing that is served answers this. A search may find related passages."


def _named(cited: Citation) -> str:
    page = f", page {cited.page}" if cited.page else ""
    return f"{cited.title} ({cited.url}, version {cited.version}{page})".lstrip()


def plain_text(answer: Answer) -> str:
    """Each sentence starts with its origin and ends with the numbers of its sources, which are listed below."""
    lines = [UNKNOWN] if answer.status == "unknown" else []
    sources: dict[str, int] = {}
    for sentence in answer.sentences:
        named = [_named(cited) for cited in sentence.citations]
        marks = "".join(f"[{sources.setdefault(name, len(sources) + 1)}]" for name in dict.fromkeys(named))
        origin = f"[{sentence.origin.upper()}]"
        if "\n" in sentence.text:
            # Indented, so that no line of a source can pass for one of Vouch's own.
            lines += [f"{origin} {marks}", *(f"    {line}" for line in sentence.text.splitlines())]
        else:
            lines.append(f"{origin} {sentence.text} {marks}".rstrip())
    if sources:
        lines += ["", *(f"[{number}] {' '.join(name.split())}" for name, number in sources.items())]
    if answer.sentences and answer.sentences[0].confidence is not None:
        lines.append(f"Confidence: {answer.sentences[0].confidence:.0%}")
    return "\n".join(lines)
