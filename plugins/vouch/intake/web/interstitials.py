"""Detect interstitials and soft 404s: pages that answer 200 with a consent, bot or sign-in check, or an error.

A page is judged only if it is short, and by how it addresses the visitor, so that an article about them passes.
"""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from vouch.intake.attempts import Cause, FetchError
from vouch.records import Content

_MOST_WORDS = 200
_MOST_WORDS_UNTITLED = 50
_TITLE_PARTS = re.compile(r" [|–—·-] |[:!.?…,] ")
_QUOTATION = re.compile(r'["“][^"“”\n]{1,200}["”]')
_FRONT_PAGE = re.compile(r"/(?:index|default|home)(?:\.\w+)?/?")


class _Interstitial(NamedTuple):
    """A short page is one if its title `announces` it, or else if it `says` its phrases `fewest_sayings` times."""

    cause: Cause
    name: str
    announces: re.Pattern[str]
    says: re.Pattern[str]
    fewest_sayings: int = 1


def _any_of(phrases: str) -> re.Pattern[str]:
    return re.compile("|".join(line.strip() for line in phrases.strip().split("\n")), re.IGNORECASE)


_INTERSTITIALS = (
    _Interstitial(
        Cause.WALL,
        "a consent wall",
        _any_of(r"""
            we (?:value|care about|respect) your privacy|your privacy(?: choices| matters)?|before you continue.{0,40}
            cookie (?:consent|settings|preferences|notice)|(?:this (?:web)?site uses|we use) cookies|privacy settings
        """),
        _any_of(r"""
            \baccept (?:all|cookies)|\breject all|manage (?:your |my )?(?:cookie )?(?:preferences|choices|options)
            \bwe(?: and our (?:\d+ )?partners)? use cookies|alle akzeptieren|tout accepter|aceptar todas
        """),
        fewest_sayings=2,  # Ordinary notes mention cookies, so one such phrase alone proves nothing.
    ),
    _Interstitial(
        Cause.WALL,
        "a bot check",
        _any_of(r"""
            just a moment|one moment|attention required|access (?:to this page has been )?denied|security check
            are you a (?:robot|human)|(?:human|bot) verification|pardon our interruption|captcha|(?:403 )?forbidden
            checking your browser.{0,40}|verify(?:ing)? (?:that )?you are (?:a )?human|making sure you.re not a bot
        """),
        _any_of(r"""
            checking (?:your browser|if the site connection)|enable javascript and cookies|unusual traffic from your
            (?:verify|verifying|confirm|prove|sure) (?:that )?you(?: are|.re) (?:a human|human|not a (?:ro)?bot)
            complete the (?:security check|captcha)|you (?:have been|were) blocked
            you do(?: not|n.t) have permission to access
        """),
    ),
    _Interstitial(
        Cause.WALL,
        "a sign-in or subscription wall",
        _any_of(r"(?:please )?(?:log|sign) ?in(?: required| to .{1,30})?|subscribe to (?:continue|read).{0,20}"),
        _any_of(r"""
            (?:log ?in|sign in|subscribe|register) (?:now )?to (?:continue|keep reading|read (?:this|the full))
            forgot (?:your )?password|you must be (?:logged|signed) in
        """),
    ),
    _Interstitial(
        Cause.SOFT_404,
        "an error page",
        _any_of(r"""
            (?:error )?404(?: error)?|(?:(?:error )?404 )?(?:page |file |article |document )?not found|nothing found
            (?:this |that )?page (?:does(?: not|n.t) exist|is(?: not|n.t) available)
            (?:this |that )?page (?:can.?t|cannot|could not) be found
            seite nicht gefunden|page (?:introuvable|non trouvée)|página no encontrada|oops|something went wrong
            (?:50\d )?(?:service (?:temporarily )?unavailable|internal server error|bad gateway)
            (?:site |down )?(?:for|under) maintenance
            we.ll be (?:right )?back(?: soon)?|account suspended
        """),
        _any_of(r"""
            page (?:that )?you(?: are|.re| were| have)? (?:looking for|requested|tried)
            requested (?:url|page) .{0,80}not
            (?:we|sorry,? we) (?:could ?n.?t|could not|can.?t|cannot) (?:seem to )?find (?:that|this|the|what)
            (?:this|that) page (?:does(?: not|n.t) exist|is no longer available|could not be found)
            this domain (?:is|may be) for sale
            we(?: are|.re) (?:currently )?(?:down for|undergoing|performing) .{0,12}maintenance
        """),
    ),
)


def detect_interstitial(content: Content, asked_url: str, final_url: str) -> FetchError | None:
    asked, final = urlsplit(asked_url), urlsplit(final_url)
    deep = asked.path.strip("/") and not _FRONT_PAGE.fullmatch(asked.path)
    if deep and final.path == "/" and not final.query and asked.netloc == final.netloc:
        return FetchError(Cause.SOFT_404, "It redirects to the site's front page, so it has probably been removed.")
    words = len(content.text[:5000].split())
    if words > _MOST_WORDS or "```" in content.text:
        return None
    heading = content.text.partition("\n")[0].lstrip("# ")[:120]
    titles = [part.strip(" .!?…") for title in (content.title, heading) for part in _TITLE_PARTS.split(title)]
    own_words = _QUOTATION.sub("", content.text)  # What a page quotes, it does not say.
    bare = words <= 2 * len(heading.split()) + 6  # Little more than its heading.
    for kind in _INTERSTITIALS:
        announced, sayings = any(map(kind.announces.fullmatch, titles)), len(kind.says.findall(own_words))
        if (announced and (sayings or bare)) or (words <= _MOST_WORDS_UNTITLED and sayings >= kind.fewest_sayings):
            return FetchError(kind.cause, f"The site sent {kind.name} in place of the document.")
    return None
