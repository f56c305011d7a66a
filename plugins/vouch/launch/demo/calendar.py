"""What happens on which day of the demo's fictional quarter. Days count back from its first start."""

import tomllib
from dataclasses import dataclass

from vouch.launch.demo import CONTENT

FIRST_DAY = 84


@dataclass(frozen=True)
class Calendar:
    """`published` is keyed by a page's path, `down` by a publisher, and `asked` by a day."""

    published: dict[str, int]
    down: dict[str, list[int]]
    asked: dict[int, list[str]]


def read_calendar() -> Calendar:
    written = tomllib.loads((CONTENT / "calendar.toml").read_text(encoding="utf-8"))
    return Calendar(
        published={f"/{page}": int(day) for day, pages in written["published"].items() for page in pages},
        down=written["down"],
        asked={int(day): questions for day, questions in written["asked"].items()},
    )
