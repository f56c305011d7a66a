"""Write a presentation's slides as text, each under its number and title."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape
from itertools import accumulate

from vouch.intake.attempts import check_limit
from vouch.intake.contents import concatenated
from vouch.intake.html.fragments import read_fragment
from vouch.records import Content

MOST_SLIDES = 5000


@dataclass(frozen=True)
class Slide:
    """Its texts are HTML."""

    title: str
    body: str
    notes: str = ""
    is_hidden: bool = False


def write_slides(slides: Sequence[Slide]) -> Content:
    """A slide counts as a page, and a hidden one keeps its number."""
    check_limit(len(slides), MOST_SLIDES, "slides")
    contents = [_content(number, slide) for number, slide in enumerate(slides, 1)]
    whole = concatenated(contents)
    sizes = [len(content.text) + 2 if content.text else 0 for content in contents]
    starts = tuple(min(at, len(whole.text)) for at in accumulate(sizes[:-1], initial=0))
    return replace(whole, title=next((each.title for each in contents if each.text), ""), page_starts=starts)


def _content(number: int, slide: Slide) -> Content:
    heading, body, notes = map(read_fragment, (slide.title, slide.body, slide.notes))
    title = " ".join(heading.text.split())
    label = read_fragment(f"<h2>Slide {number}{': ' * bool(title)}{escape(title)}</h2>")
    whole = concatenated(
        [replace(heading, text=label.text, links=()), body, Content("", "### Notes" * bool(notes.text)), notes]
    )
    if slide.is_hidden or not (title or body.text or notes.text):
        return Content("", "", (*whole.hidden, title, body.text, notes.text), whole.metadata)
    return replace(whole, title=title)
