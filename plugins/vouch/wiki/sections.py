"""Fill a stored section's spans with the words that are served now."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from vouch.records import Origin, Sentence, ServedText
from vouch.store.wiki.articles import DraftSection, Place, Quotation, Role, Worded
from vouch.text.blocks import unfenced, unwrap
from vouch.text.words import terms
from vouch.wiki.excerpts import marker_of
from vouch.wiki.labels import short_label, without_number
from vouch.wiki.pages import Link, Paragraph, Section
from vouch.wiki.statements import speaks_of_itself

Texts = Mapping[int, ServedText]

TITLES: dict[Role, str] = {
    "lead": "",
    "ideas": "Main ideas",
    "pages": "What the pages say",
    "tasks": "Common tasks",
    "reference": "Reference",
    "settings": "Settings and limits",
    "team": "From the team's pages",
    "changes": "Recent changes",
    "relations": "Relations",
}
_COLUMNS: dict[Role | None, tuple[str, ...]] = {
    "reference": ("Name", "What it does"),
    "settings": ("Setting", "What it does", "Default"),
}


def fill(section: DraftSection, texts: Texts, title: str, main_article: Link | None, subject: str) -> Section:
    """`title` is for a section that has no role, and `subject` the title of its article."""
    if columns := _COLUMNS.get(section.role):
        rows = tuple(filter(None, (_row(each, texts) for each in section.paragraphs)))
        width = max((len(row.sentences[0].citations) for row in rows), default=0)
        return Section(TITLES[section.role or "lead"], rows, None, columns[:width])
    quoted = [quotations(each.places, texts) for each in section.paragraphs]
    whole = [len(shown) == len(each.places) for shown, each in zip(quoted, section.paragraphs, strict=True)]
    # The model read the whole section, so any of its words may come from a quotation that has left service.
    prose = section.prose if all(whole) else ()
    paragraphs, last_label = [], None
    for number, (quotation, sentences) in enumerate(zip(section.paragraphs, quoted, strict=True)):
        # What is left of a paragraph or a procedure might mislead.
        if not whole[number]:
            continue
        served = texts[quotation.places[0].version_id]
        markers = tuple(marker_of(served.text, place.span) for place in quotation.places)
        if any(each.rests_on(quotation.places) for each in prose):
            sentences, markers = tuple(_worded(each, texts) for each in prose if each.paragraph == number), ()
        if sentences:
            label = _label(section.role, quotation, served, sentences[0].text, subject)
            paragraphs.append(
                Paragraph(
                    None if (served, label) == last_label and len(sentences) == 1 else label,
                    sentences,
                    markers if any(markers) and len(markers) > 1 else (),
                )
            )
            last_label = served, label
    return Section(
        TITLES[section.role] if section.role and not section.main_article_id else title, tuple(paragraphs), main_article
    )


def quotations(places: Iterable[Place], texts: Texts) -> tuple[Sentence, ...]:
    """Prose is unwrapped, and code keeps its lines and its fences."""
    cited = (
        served.cite(at.span) for at in places if (served := texts.get(at.version_id)) and not served.hides(at.span)
    )
    return tuple(
        Sentence(
            unwrap(each.quote) if unfenced(each.quote) == each.quote else each.quote, Origin.RETRIEVED, None, (each,)
        )
        for each in cited
    )


def in_a_row(sections: Sequence[Section], *, with_labels: bool) -> tuple[Sentence, ...]:
    """For a reader who gets no labels. A sentence is given its label if it is in the lead or says "this guide"."""
    return tuple(
        replace(each, text=f"{paragraph.label}: {each.text}")
        if with_labels and paragraph.label and not at and (not section.title or speaks_of_itself(each.text))
        else each
        for section in sections
        for paragraph in section.paragraphs
        for at, each in enumerate(paragraph.sentences)
    )


def _row(quotation: Quotation, texts: Texts) -> Paragraph | None:
    """One sentence, with a citation for each cell."""
    cells = quotations(quotation.places, texts)
    if len(cells) < len(quotation.places):
        return None
    text = f"{cells[0].text}: {' '.join(each.text for each in cells[1:])}"
    return Paragraph(None, (Sentence(text, Origin.RETRIEVED, None, tuple(each.citations[0] for each in cells)),))


def _label(role: Role | None, quotation: Quotation, served: ServedText, first: str, subject: str) -> str | None:
    """The page's title, its heading, or both. What opens an article has none if it names the subject itself."""
    title = without_number(served.title) or served.url
    title = short_label(title) if role in ("lead", None) else title
    said, whole = set(terms(first)), set(terms(subject))
    is_named = bool(said & whole) and 2 * len(said & whole) >= len(whole)
    if role in ("lead", None) and not quotation.label and is_named and not speaks_of_itself(first):
        return None
    heading = without_number(quotation.label.span.of(served.text)) if quotation.label else ""
    if quotation.label and served.hides(quotation.label.span):
        heading = ""
    is_implied = set(terms(title)) <= set(terms(f"{subject} {heading}"))
    label = heading if heading and (is_implied or role == "lead") else " › ".join(filter(None, (title, heading)))
    if role == "changes":
        return f"{label}, {served.updated_at.day} {served.updated_at:%B %Y}"
    return None if label == subject and role != "pages" else label


def _worded(worded: Worded, texts: Texts) -> Sentence:
    citations = tuple(texts[place.version_id].cite(place.span) for place in worded.places)
    origin = Origin.INFERRED if len({citation.document for citation in citations}) > 1 else Origin.RETRIEVED
    return Sentence(worded.text, origin, worded.confidence, citations)
