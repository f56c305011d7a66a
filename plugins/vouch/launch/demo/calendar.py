"""What happens on which day of the demo's fictional quarter. Days count back from its first start."""

import tomllib
from dataclasses import dataclass

from vouch.launch.demo import CONTENT

FIRST_DAY = 84


@dataclass(frozen=True)
class Revision:
    """From `day` on, a page says `after` where its file says `before`."""

    day: int
    before: str
    after: str


@dataclass(frozen=True)
class Calendar:
    """`published` and `revised` are keyed by a page's path, `down` by a publisher, and `asked` and `sent` by a day."""

    published: dict[str, int]
    revised: dict[str, Revision]
    down: dict[str, list[int]]
    asked: dict[int, list[str]]
    sent: dict[int, list[str]]


def read_calendar() -> Calendar:
    written = tomllib.loads((CONTENT / "calendar.toml").read_text(encoding="utf-8"))
    return Calendar(
        published={f"/{page}": int(day) for day, pages in written["published"].items() for page in pages},
        revised={f"/{page}": Revision(**revision) for page, revision in written["revised"].items()},
        down=written["down"],
        asked={int(day): questions for day, questions in written["asked"].items()},
        sent={int(day): questions for day, questions in written["sent"].items()},
    )
