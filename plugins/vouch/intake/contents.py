"""Join the separately read pieces of one document."""

from collections.abc import Sequence
from dataclasses import replace

from vouch.records import Content, Link
from vouch.text.links import shifted


def concatenated(contents: Sequence[Content]) -> Content:
    """The first, with the texts of all and a blank line between them. What is said about any of them is kept."""
    texts, anchors, links, at = list[str](), list[tuple[int, str]](), list[Link](), 0
    for content in contents:
        if content.text:
            texts.append(content.text)
            anchors += ((at + start, id) for start, id in content.anchors)
            links += shifted(content.links, at)
            at += len(content.text) + 2
    metadata: dict[str, dict[str, None]] = {}
    for content in contents:
        for name, value in content.metadata.items():
            metadata.setdefault(name, {})[value] = None
    return replace(
        contents[0] if contents else Content("", ""),
        text="\n\n".join(texts),
        hidden=tuple(text for content in contents for text in content.hidden),
        metadata={name: "\n".join(values) for name, values in metadata.items()},
        page_starts=(),
        anchors=tuple(anchors),
        links=tuple(links),
    )
