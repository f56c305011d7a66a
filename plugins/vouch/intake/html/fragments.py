"""Convert HTML fragments that have no boilerplate: a feed's entry, or rendered Markdown."""

from vouch.intake.html.blocks import anchors_of, blocks_of, write
from vouch.intake.html.formulas import write_formulas
from vouch.intake.html.hidden import remove_unseen
from vouch.intake.html.metadata import labels_of
from vouch.intake.html.superscripts import write_superscripts
from vouch.intake.html.tree import parse
from vouch.records import Content


def read_fragment(markup: str) -> Content:
    """Its title is the heading that it opens with, if any."""
    root = parse(f"<body>{markup}")
    labels, hidden = labels_of(root), remove_unseen(root)
    body = root.find("body")
    write_formulas(body)
    write_superscripts(body)
    blocks = blocks_of(body)
    title = next((block.text for block in blocks[:3] if block.kind == "heading"), "")
    return Content(title, write(blocks), tuple(hidden), labels, media_type="text/html", anchors=anchors_of(blocks))
