"""An answer as plain text."""

from collections.abc import Iterable, Sequence

from vouch.answer.answers import Answer
from vouch.records import Citation, Link, Origin
from vouch.search.hits import Hit
from vouch.text.passages import SEPARATOR

UNKNOWN = "Unknown: nothing that is served answers this, or comes close."
UNSURE = "Unknown: no passage surely answers this. The closest ones follow, and may or may not hold the answer."
UNSOURCED = "A suggestion has no support in the sources, and may be wrong or out of date."
_MOST_SHOWN = 0.99


def percent(confidence: float) -> str:
    """Never rounded up to certainty."""
    return f"{min(confidence, _MOST_SHOWN):.0%}"


def _named(place: Citation | Hit) -> str:
    page = f", page {place.page}" if isinstance(place, Citation) and place.page else ""
    name = SEPARATOR.join(filter(None, [place.title, place.section]))
    name += " [superseded]" * (isinstance(place, Hit) and place.superseded)
    return _on_one_line(f"{name} ({place.link or place.url}, version {place.version}{page})")


def link_lines(links: Iterable[Link]) -> list[str]:
    """One for each address that its words do not already give."""
    words = {link.url: _on_one_line(link.text) for link in links if link.url.removeprefix("mailto:") != link.text}
    return [f'Link "{text}": {url}' for url, text in words.items()]


def advice(answer: Answer) -> list[str]:
    """What a reader must know of it as a whole."""
    said = [UNSURE if answer.passages else UNKNOWN] if answer.status == "unknown" else []
    return said + ([UNSOURCED] if any(each.origin is Origin.SUGGESTION for each in answer.sentences) else [])


def passage_lines(passages: Sequence[Hit]) -> list[str]:
    """Indented, so that no line of a source can pass for one of Vouch's own."""
    lines = []
    for hit in passages:
        text = "\n".join(filter(None, [hit.header, hit.text]))
        lines += ["", f"[CLOSE PASSAGE] {_named(hit)}", *(f"    {line}" for line in text.splitlines() if line.strip())]
        lines += (f"    {line}" for line in link_lines(hit.links))
    return lines


def _on_one_line(text: str) -> str:
    return " ".join(text.split())


def plain_text(answer: Answer, *, all_passages: bool = False) -> str:
    """Each sentence starts with its origin and ends with the numbers of its sources, which are listed below.

    Close passages are quoted where there is no answer. After one they are only named, unless `all_passages`.
    """
    if answer.status == "ambiguous":
        return "\n".join([*map(_on_one_line, answer.notes), *(f"- {_on_one_line(each)}" for each in answer.options)])
    against = [each.against for each in answer.disagreements]
    lines = advice(answer)[:1] if answer.status == "unknown" else []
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
        lines += (f"    {line}" for line in link_lines(link for cited in sentence.citations for link in cited.links))
    lines += [f"Note: {_on_one_line(note)}" for note in answer.notes]
    if any(sentence.origin is Origin.SUGGESTION for sentence in answer.sentences):
        lines.append(f"Note: {UNSOURCED}")
    if sources:
        lines += ["", *(f"[{number}] {name}" for name, number in sources.items())]
    if answer.sentences and answer.sentences[0].confidence is not None:
        lines.append(f"Confidence: {percent(answer.sentences[0].confidence)}")
    if all_passages or answer.status == "unknown":
        return "\n".join(lines + passage_lines(answer.passages))
    return "\n".join(
        lines + [f"See also: {name}" for name in dict.fromkeys(map(_named, answer.passages)) if name not in sources]
    )
