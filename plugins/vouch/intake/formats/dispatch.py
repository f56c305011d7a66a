"""Choose a file's format, and read it with that."""

from importlib import import_module

from vouch.intake.attempts import Cause, ExtractError, Part
from vouch.intake.formats import FORMATS
from vouch.intake.formats.file import File

# How parsers fail on input that their authors did not foresee. That must cost one document, not the run.
_PARSER_CRASHES = (ValueError, LookupError, AttributeError, TypeError, AssertionError, ArithmeticError)


def format_of(file: File) -> str | None:
    return next((name for name in FORMATS if import_module(f"vouch.intake.formats.{name}").recognises(file)), None)


def read_any(file: File) -> tuple[str, list[Part]]:
    """The name of its format, and its documents as that format gives them. Raises ExtractError."""
    name = format_of(file)
    if name is None and len(file.data.strip()) <= 4:  # Room for a byte-order mark.
        raise ExtractError(Cause.EMPTY, "It is empty.")
    if name is None:
        raise ExtractError(Cause.UNSUPPORTED, f"It is in none of the formats that Vouch reads ({', '.join(FORMATS)}).")
    try:
        return name, import_module(f"vouch.intake.formats.{name}").read(file)
    except RecursionError:
        raise ExtractError(Cause.UNREADABLE, "It is nested too deeply to be read.") from None
    except _PARSER_CRASHES as error:
        raise ExtractError(Cause.UNREADABLE, f"The {name} parser failed on it with {type(error).__name__}.") from error
