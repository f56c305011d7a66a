"""How well shared memory loses names and keeps the rest, on each file in names/ or on those given."""

import re
import sys
from pathlib import Path

from vouch.memory.redact import redact
from vouch.models import Models
from vouch.settings import Settings


def score(models, path):
    personal = leaking = useful = lost = 0
    for line in path.read_text(encoding="utf-8").splitlines()[1:]:
        text, phrases = re.sub(r"[{}\[\]]", "", line), re.findall(r"\[(.*?)]", line)
        named = set(re.findall(r"\w{2,}", " ".join(re.findall(r"{(.*?)}", line))))
        redacted = redact(models, text, [])
        kept, gone = named & set(re.findall(r"\w+", redacted)), [each for each in phrases if each not in redacted]
        personal, leaking = personal + bool(named), leaking + bool(kept)
        useful, lost = useful + len(phrases), lost + len(gone)
        if kept or gone:
            print(f"  {text} -> {redacted}")
    print(f"{path.name}: {leaking} of {personal} kept part of a name; {lost} of {useful} words that should stay went")


if __name__ == "__main__":
    for file in sys.argv[1:] or sorted(Path(__file__).with_name("names").iterdir()):
        score(Models(Settings()), Path(file))
