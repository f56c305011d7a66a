"""Markup that is all content: a feed's entry, or rendered Markdown."""

from vouch.intake.html.about import labels_of
from vouch.intake.html.blocks import blocks_of, write
from vouch.intake.html.tree import parse
from vouch.intake.html.unseen import remove_unseen
from vouch.records import Content


def read_fragment(markup: str) -> Content:
    """Its title is the heading that it opens with, if any."""
    root = parse(f"<body>{markup}")
    labels, hidden = labels_of(root), remove_unseen(root)
    blocks = blocks_of(root.find("body"))
    title = next((block.text for block in blocks[:3] if block.kind == "heading"), "")
    return Content(title, write(blocks), tuple(hidden), labels, media_type="text/html")
