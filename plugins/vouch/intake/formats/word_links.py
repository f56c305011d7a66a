"""Find the address that each run of a Word document links to."""

import re
from collections.abc import Mapping

from vouch.intake.html.tree import Element

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_INSTRUCTION = re.compile(r'\s*HYPERLINK\s+"([^"]+)"(?:\s+\\l\s+"([^"]+)")?')


def mark_links(part: Element, addresses: Mapping[str, str]) -> None:
    """Give linked runs an `href`. `addresses` are the part's external relationships, by id."""
    for link in part.iter(f"{_W}hyperlink", f"{_W}fldSimple"):
        address = _joined(addresses.get(link.get(_ID), ""), link.get(f"{_W}anchor"))
        for run in link.iter(f"{_W}r"):
            run.set("href", address or _address_in(link.get(f"{_W}instr", "")))
    # Pasted links are fields: marks among the runs begin one, part its instruction from its words, and end it.
    instructions: list[str] = []
    for element in part.iter(f"{_W}fldChar", f"{_W}instrText", f"{_W}t"):
        mark = element.get(f"{_W}fldCharType")
        if mark == "begin":
            instructions.append("")
        elif instructions and mark == "end":
            instructions.pop()
        elif instructions and element.tag == f"{_W}instrText":
            instructions[-1] += element.text or ""
        elif instructions and element.tag == f"{_W}t" and (address := _address_in(instructions[-1])):
            element.getparent().set("href", address)


def _address_in(instruction: str) -> str:
    found = _INSTRUCTION.match(instruction)
    return _joined(*found.groups()) if found else ""


def _joined(address: str, anchor: str | None) -> str:
    return f"{address}#{anchor}" if address and anchor else address
