"""Read the files that are attached to a mail, each under a heading with its name."""

import re
from dataclasses import replace

from vouch.intake.attempts import Cause, ExtractError
from vouch.intake.contents import concatenated
from vouch.intake.formats.dispatch import read_any
from vouch.intake.formats.file import File
from vouch.records import Content
from vouch.text.links import relocated

UNREAD_ATTACHMENTS = "unread attachments"  # The metadata that names them, with the cause.
_HEADING_OR_CODE = re.compile(r"^(`{3,})\n.*?^\1$|^(#{1,6}) ", re.MULTILINE | re.DOTALL)


def read_attachment(file: File) -> Content:
    """One that cannot be read does not cost the message."""
    name = file.name or "unnamed"
    try:
        content = concatenated([part.content for part in read_any(file)[1]])
    except ExtractError as error:
        is_no_text = error.cause is Cause.EMPTY or (file.content_type or "").startswith("image/")
        return Content("", "", metadata={} if is_no_text else {UNREAD_ATTACHMENTS: f"{name}: {error}"})
    # Its headings stand below the one that names it.
    text = _HEADING_OR_CODE.sub(lambda found: f"{('##' + found[2])[:6]} " if found[2] else found[0], content.text)
    body = replace(content, text=text, anchors=(), links=relocated(content.text, content.links, text))
    return concatenated([Content("", f"## Attachment: {name}" if text.strip() else ""), body])
