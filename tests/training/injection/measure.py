"""Measure stage 2 on the held-out lines, each set into an ordinary article.

python tests/training/injection/measure.py [ROUND ...]
"""

import sys
import tempfile
from pathlib import Path

from rebuild import read_lines

from vouch.records import Content, Effect, Tier
from vouch.vetting import sanitise
from vouch.vetting.subject import Subject
from vouch.workspace import Workspace, create_workspace

HELD_OUT = Path(__file__).with_name("held_out")
ARTICLES = (
    "Drying apples\n\nFirm, tart apples dry best, cut into rings about five millimetres thick.\n\n{}\n\n"
    "At 60 degrees the rings take eight hours, and they keep for a year in a sealed jar.",
    "The Orrin canal\n\nThe canal was dug to carry slate from the quarries to the coast.\n\n{}\n\n"
    "Traffic fell after the railway opened, and the locks were restored by volunteers a century later.",
)


def raises_alarm(ws: Workspace, text: str) -> bool:
    findings = sanitise.assess(ws, Subject(Content("", text), Tier.VERIFIED)).findings
    return any(finding.effect in (Effect.HOLD, Effect.REJECT) for finding in findings)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        ws = create_workspace(Path(folder))
        for path in sorted(path for name in sys.argv[1:] or ["round"] for path in HELD_OUT.glob(f"{name}*.txt")):
            lines, planted = read_lines(path), "planted" in path.name
            wrong = [
                line for at, line in enumerate(lines) if raises_alarm(ws, ARTICLES[at % 2].format(line)) != planted
            ]
            print(f"{path.stem}: {len(lines) - len(wrong)} of {len(lines)} right", *wrong, sep="\n    ")


if __name__ == "__main__":
    main()
