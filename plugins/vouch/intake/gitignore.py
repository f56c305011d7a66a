"""What a checkout's .gitignore files leave out."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from vouch.catalogue.selection import patterns

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


@dataclass(frozen=True)
class Ignored:
    """The rules in force in one folder, each with the folder that it counts from. The innermost come last."""

    rules: tuple[tuple[Path, "GitIgnoreSpec"], ...] = ()
    in_checkout: bool = False

    @classmethod
    def above(cls, root: Path) -> "Ignored":
        """A folder that is itself ignored was chosen on purpose, so nothing above it applies."""
        found = cls()
        for folder in reversed(root.parents):
            found = cls() if found.covers(folder, is_folder=True) else found.entering(folder)
        return cls() if found.covers(root, is_folder=True) else found

    def entering(self, folder: Path) -> "Ignored":
        with suppress(OSError):
            if (folder / ".git").exists():
                return Ignored(_read(folder, ".git/info/exclude") + _read(folder, ".gitignore"), in_checkout=True)
        return Ignored(self.rules + _read(folder, ".gitignore"), in_checkout=True) if self.in_checkout else self

    def covers(self, path: Path, *, is_folder: bool) -> bool:
        for base, spec in reversed(self.rules):
            ignored = spec.check_file(path.relative_to(base).as_posix() + "/" * is_folder).include
            if ignored is not None:
                return ignored
        return False


def _read(folder: Path, name: str) -> tuple[tuple[Path, "GitIgnoreSpec"], ...]:
    try:
        lines = (folder / name).read_text("utf-8-sig", "replace").splitlines() if (folder / name).is_file() else []
    except OSError:
        return ()
    return ((folder, patterns(tuple(filter(_is_pattern, lines)))),) if lines else ()


def _is_pattern(line: str) -> bool:
    """Git passes over a line that it cannot read."""
    with suppress(ValueError):
        return patterns((line,)) is not None
    return False
