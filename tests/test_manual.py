"""The manual's links lead somewhere, and the commands and options that it shows exist."""

import re
import shlex
from pathlib import Path

from vouch.cli.main import build

ROOT = Path(__file__).parent.parent
PAGES = {page: page.read_text(encoding="utf-8") for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}


def anchors(text):
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in re.findall(r"(?m)^#+ (.*)", text)}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page, text in PAGES.items():
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / name).resolve() if name else page
            if not target.exists() or (anchor and anchor not in anchors(PAGES[target])):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert broken == []


def test_every_command_and_option_exists():
    root, unknown, seen = build(), [], 0
    for page, text in PAGES.items():
        for line in re.findall(r"(?m)(?:^\$? ?|`)vouch ([^`\n|]+)", text.replace("\\\n", " ")):
            command, words, seen = root, shlex.split(line, comments=True), seen + 1
            while words and words[0] in getattr(command, "commands", {}):
                command = command.commands[words.pop(0)]
            is_wrong = words and hasattr(command, "commands") and not words[0].startswith("-")
            options = {name for param in command.params for name in param.opts}
            if is_wrong or (command.name != "dbt" and {each for each in words if each[:2] == "--"} - options):
                unknown.append(f"{page.name}: vouch {line}")
    assert unknown == [] and seen > 100
