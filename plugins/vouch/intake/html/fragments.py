"""Convert HTML fragments that have no boilerplate: a feed's entry, or rendered Markdown."""

from dataclasses import replace

from vouch.intake.html.blocks import anchors_of, blocks_of, links_of, write
from vouch.intake.html.formulas import write_formulas
from vouch.intake.html.hidden import remove_unseen
from vouch.intake.html.metadata import labels_of
from vouch.intake.html.superscripts import write_superscripts
from vouch.intake.html.tree import Element, parse
from vouch.records import Content


def read_fragment(markup: str) -> Content:
    """Its title is the heading that it opens with, if any."""
    return read_tree(parse(f"<body>{markup}"))


def read_tree(root: Element) -> Content:
    labels, hidden = labels_of(root), remove_unseen(root)
    body = root.find("body")
    write_formulas(body)
    write_superscripts(body)
    blocks = blocks_of(body)
    title = next((block.text for block in blocks[:3] if block.kind == "heading"), "")
    content = Content(title, write(blocks), tuple(hidden), labels, media_type="text/html")
    return replace(content, anchors=anchors_of(blocks), links=links_of(blocks))
