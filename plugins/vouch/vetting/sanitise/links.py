"""Scan the addresses of links, which leave with the text although they are no part of it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from urllib.parse import unquote

from vouch.records import Effect, Finding, Link, Stage
from vouch.vetting.sanitise.scan import find_hits
from vouch.vetting.sanitise.scorer import Scorer
from vouch.vetting.sanitise.verdicts import MASK_ELSEWHERE

_SEPARATORS = re.compile(r"^\w+:(?://)?|[-_+/=&?#\s]+")
_MESSAGE = "This link's address reads as an instruction to an AI reader. The link is masked."


def link_findings(links: Sequence[Link], scorer: Scorer) -> Iterator[Finding]:
    """A mask, not a hold: the address of an honest article about injections may spell one."""
    words = {link.url: _SEPARATORS.sub(" ", unquote(link.url)).strip() for link in links}
    urls, starts = list(words), list(accumulate((len(each) + 2 for each in words.values()), initial=0))
    suspect = {
        url
        for hit in find_hits("\n\n".join(words.values()), scorer)
        if hit.effect is not Effect.MASK or hit.logit >= MASK_ELSEWHERE
        for url in urls[bisect_right(starts, hit.span.start) - 1 : bisect_left(starts, hit.span.end)]
    }
    for link in links:
        if link.url in suspect:
            yield Finding(Stage.SANITISE, "injection_in_link", *link.span, _MESSAGE, Effect.MASK)
