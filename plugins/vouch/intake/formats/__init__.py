"""The formats that Vouch reads.

Each is a module with `recognises(file) -> bool`, which is cheap, and `read(file) -> list[Part]`, which raises
ExtractError with the cause. The first to recognise a file reads it, so plain text comes last.
"""

# The number rises when a format's output changes, so that stored text names what made it.
FORMATS = {
    "pdf": 2,
    "docx": 2,
    "xlsx": 1,
    "pptx": 1,
    "epub": 1,
    "opendocument": 1,
    "xls": 1,
    "mhtml": 1,
    "mail": 2,
    "notebook": 1,
    "json": 1,
    "html": 2,
    "csv": 1,
    "yaml": 1,
    "toml": 1,
    "rst": 2,
    "markdown": 2,
    "plain": 2,
}
# A feed entry's own text is read as a fragment of HTML.
ENTRY = {"entry": 2}
FORMATS_VERSION = ",".join(f"{name}/{number}" for name, number in FORMATS.items())
