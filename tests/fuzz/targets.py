"""The parsers that Vouch has of its own: what each is fed, and what must hold for any input."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlsplit

from vouch.answer import messages
from vouch.catalogue import scope, urls
from vouch.catalogue.entries import Kind, Source
from vouch.catalogue.parser import parse_catalogue
from vouch.errors import UsageError
from vouch.intake.attempts import ExtractError
from vouch.intake.html.fragments import read_fragment
from vouch.intake.invisible import strip_invisible
from vouch.records import Tier
from vouch.search.query import clean_query
from vouch.text.blocks import split_blocks
from vouch.text.passages import PASSAGE_CHARS, split_passages
from vouch.text.sentences import split_sentences

_SITE = Source(id="docs", url="https://a.example/docs/", kind=Kind.SITE, tier=Tier.VERIFIED)


@dataclass(frozen=True)
class Target:
    """Inputs are `samples` with `pieces` spliced in. `check` fails an assertion, or crashes, on a fault."""

    check: Callable[[str], None]
    samples: tuple[str, ...]
    pieces: list[str]


def catalogue(text):
    try:
        found = parse_catalogue(text, Path("/home/sources.yml"))
    except UsageError as error:
        assert "sources.yml" in str(error), "the error names the file"
        return
    assert len({source.id.casefold() for source in found.sources}) == len(found.sources), "ids are distinct"
    for source in found.sources:
        assert all(urls.normal(url) == url for url in (source.url, *source.allow)), "addresses are normal"
        assert source.url.startswith("file:") == (source.kind is Kind.FOLDER), "only a folder reads files"
        assert "\0" not in str(urls.path_of(source.url)) or source.kind is not Kind.FOLDER, "a folder can be opened"
        scope.refusal(source, source.url, found.blocked)


def address(text):
    normal, canonical = urls.normal(text), urls.canonical(text)
    assert urls.canonical(canonical) == canonical, "canonical is idempotent"
    allowed = scope.refusal(_SITE, text, ["b.example"]) is None
    if normal is None:
        assert not allowed, "what is no address is refused"
        return
    assert urls.normal(normal) == normal, "normal is idempotent"
    assert re.fullmatch(r"[!-~]+", normal) and "#" not in normal, "it is printable ASCII with no fragment"
    assert not {".", ".."} & set(urlsplit(normal).path.split("/")), "it has no dot segments"
    assert "@" not in urls.origin_of(normal), "it has no credentials"
    assert not allowed or (urls.host_of(normal) == "a.example" and "/docs/" in normal), "the scope holds"


def sentences(text):
    blocks, found, passages = split_blocks(text), split_sentences(text), split_passages("", text)
    for spans in ([block.span for block in blocks], found, [passage.span for passage in passages]):
        assert all(0 <= start < end <= len(text) for start, end in spans), "spans are in bounds and not empty"
        assert all(one.end <= other.start for one, other in pairwise(spans)), "spans are in order"
    prose = [block.span for block in blocks if block.kind in ("paragraph", "item")]
    assert _ink(text, found) == _ink(text, prose), "sentences cover the prose"
    assert all(span.of(text) == span.of(text).strip() for span in found), "sentences are trimmed"
    assert _letters(_ink(text, [passage.span for passage in passages])) == _letters(text), "passages cover the words"
    assert all(len(passage.text) <= 2 * PASSAGE_CHARS for passage in passages), "passages are short"


def invisible(text):
    seen, _ = strip_invisible(text)
    assert strip_invisible(seen) == (seen, []), "nothing is left to strip or decode"
    assert unicodedata.is_normalized("NFC", seen) and seen.encode() is not None, "it is composed Unicode"
    assert "\x1b" in text or _base_letters(seen) == _base_letters(text), "visible letters stay"


def hidden_markup(text):
    with suppress(ExtractError):
        read_fragment(text)
    style = escape(text)
    for markup, shown in (
        (f'<p style="{style}">Gull</p>', None),
        (f"<style>{text.replace('<', '')}</style><div class='a b' id=c><p class=a>Gull</p></div>", None),
        (f'<div hidden><p style="{style}">Gull</p></div>', False),
    ):
        with suppress(ExtractError):
            content = read_fragment(f"<p>Tern</p>{markup}")
            assert "Gull" in content.text or "Gull" in "".join(content.hidden), "what is removed is kept for the scan"
            assert shown is None or ("Gull" in content.text) is shown, "a hidden element stays hidden"


def questions(text):
    try:
        line = clean_query(text)
    except UsageError:
        return
    message = messages.read_message(line)
    assert bool(message.questions) == bool(line), "a message has a question"
    assert all(statement in line for statement in message.statements), "statements are the asker's words"
    for question in message.questions:
        assert question.endswith("?") and question == question.strip(), "a question is trimmed and ends as one"
        messages.is_fragment(question)
        assert len(messages.one_for_each_name(question)) in (0, 2), "a pair of names makes two questions"
        if pronoun := messages.loose_pronoun(question):
            assert pronoun.before + pronoun.word + pronoun.after == question, "a pronoun is a part of its question"
    assert ("Corran" in line) == ("Corran" in " ".join((*message.statements, *message.questions))), "no name is lost"


def _ink(text, spans):
    return "".join("".join(span.of(text) for span in spans).split())


def _letters(text):
    return re.sub("[^A-Za-z]", "", text)


def _base_letters(text):
    # One at a time, since ordering a pile of accents takes Python quadratic time, which would pass for ours.
    return _letters("".join(unicodedata.normalize("NFD", char) for char in text))


_CATALOGUE = """\
sources:
  - &docs
    id: docs
    url: https://a.example/docs/
    kind: site
    tier: verified
    allow: [https://a.example/x]
    ignore: [".ad > p"]
    languages: [en-GB]
    max_documents: 20
    probation_until: 2030-01-31
  - {<<: *docs, id: files, kind: folder, url: ~/notes, allow: "file:///tmp/a"}
blocked: ["*.b.example", "[::1]"]
"""
_JSON = '{"sources": [{"id": "a", "url": "file:///a", "kind": "folder", "tier": "blocked", "ignore": ["a"]}]}'
_URL_PIECES = "/|//|.|..|%2e|%2F|%|%25|%00|%ff|?|&|=|#|@|:|:80|:0|[|]|::1|\\|0x7f|1|ß|。|xn--|utm_a=1|;|file:|http://|-"
_YAML_PIECES = (
    "\n|  |- |: |? |&a |*a|*docs|<<: |!!str |!!null |!x |[|]|{|}|,|\"|'|\\|\\U|\\x|\\0|\\ud800|FFFFFFFF|>|>9|#|---\n"
    "|%YAML 1.1\n---\n|%YAML 1.|%TAG |~|null|!<|:not(|:nth-child(|:has(|::|)|9|\\U7FFFFFFF|\\\\ffffff "
)
_CSS_PIECES = (
    "display:none|color:|background:|font:|font-size:|opacity:|#fff|rgb(|hsl(|rgba(|0|1|-|.|999999999|%|px|em|,|)|;|{|}"
    "|/*|*/|!important|@media |(min-width:9px)|.a|#c|>|p|div |<p>|<div>|</div>|<!--|-->|<table>|<td>|<li>|<ul>|<pre>"
    "|<body>|</body>|<frameset>|<svg>|<b>|<br>|<h1>|<a href=|<ol start=| colspan=| hidden|&#0;|&#1;|&#xffff;|<?"
)
_UNSEEN_PIECES = (
    "\u200b|\u200c|\u200d|\u2060|\ufeff|\ufe0f|\ufe00|\U000e0100|\U000e0041|\xad|\u0301|\u0323|\u034f|\x1b[|31m|\x1b"
    "|\u0645|\U0001f469|\u2000|\u212a|\u1fef|\u1100|\u1161|\u3164|\u200c\u200d\u200c\u200d|\u202e|e"
)
_PROSE_PIECES = '. |.|! |? |…|。|\n|\n\n|# |- |1. |```|~~~|---|===|\t|Dr. |e.g. |A. |[1]|"|)|The |a|word |os.path |,|1'
_QUESTION_PIECES = (
    "what |When |who |why|how |is |did | and |, and |; |?|? |. |it |her |that |to |tell me |please |also, |Corran "
    "|the |Ada |A-|# |- |```|1. |can you |about |my |'s |!"
)

TARGETS = {
    "catalogue": Target(catalogue, (_CATALOGUE, _JSON), f"{_YAML_PIECES}|{_URL_PIECES}".split("|")),
    "address": Target(
        address,
        ("https://a.example/docs/a?b=1&utm_x=2#c", "http://u:p@[::1]:80/", "file:///a/b", "https://bücher.example"),
        _URL_PIECES.split("|"),
    ),
    "sentences": Target(
        sentences,
        ("# Title\n\nDr. Oake came. She left!\n\n- One. Two\n\n```\ncode\n```\n| a | b |\n", "A b. C d."),
        [*_PROSE_PIECES.split("|"), "|", "long words " * 50],
    ),
    "invisible": Target(
        invisible, ("Plain text", "\u0645\u200c\u06cc \U0001f469\u200d\U0001f52c"), _UNSEEN_PIECES.split("|")
    ),
    "hidden-markup": Target(
        hidden_markup,
        (
            "color:rgba(255,255,255,.9);background:hsl(0,100%,50%);font:0/0 a",
            "@media screen{div.a > p{position:absolute;left:-9999px}}",
            "<div style='color:#fff'>Pale <b style='color:red'>red</b></div><ul><li>a<table><tr><td>b</table>",
        ),
        _CSS_PIECES.split("|"),
    ),
    "questions": Target(
        questions,
        ("I sail. When was the Corran Light lit, and who built it?", "When and where did Ada and Bo meet? Why"),
        [*_QUESTION_PIECES.split("|"), "|"],
    ),
}
