"""What an operator can do about each cause of a failed fetch."""

from vouch.catalogue.entries import Kind
from vouch.intake.attempts import Cause

_RETRY = "It is tried again tomorrow."
ADVICE: dict[str, str] = {
    Cause.OUT_OF_SCOPE: "It leads outside its scope. If the site has moved, change its `url`, or add to `allow`.",
    Cause.PRIVATE_ADDRESS: "If this is your own network, set `allow_private_hosts`.",
    Cause.NOT_HTTPS: "A verified source must stay on HTTPS. Correct its `url`, or lower its tier.",
    Cause.ROBOTS: "Its robots.txt forbids this or did not answer. Look for a feed, or ask the site's owner.",
    Cause.DNS: "Check the host's spelling, and the network where Vouch fetches.",
    Cause.CONNECTION: f"{_RETRY} If other sources fail too, check the network where Vouch fetches.",
    Cause.TLS: "Its certificate is not trusted. Tell its owner, or check the fetching machine's clock and authorities.",
    Cause.DEADLINE: f"{_RETRY} If it is always slow, raise `fetch_deadline_s`.",
    Cause.REDIRECTS: "Open it in a browser, and give the address where it ends as its `url`.",
    Cause.RETRY_AFTER: "The site asked for a pause, which Vouch keeps. If that recurs, raise `host_delay_s`.",
    Cause.NOT_FOUND: "Find where it moved and change its `url`, or disable it.",
    Cause.REMOVED: "It was taken down for good. Disable it, or find its successor.",
    Cause.DENIED: (
        "It needs a sign-in or refuses robots. Give it `auth:`, look for a feed, or save copies into a folder."
    ),
    Cause.LOGIN: "Its documents stay in service. Set or renew its secret where Vouch fetches, then fetch it again.",
    Cause.SERVER_ERROR: f"The fault is the site's. {_RETRY}",
    Cause.HTTP_ERROR: "Open it in a browser, and check its `url` and `kind`.",
    Cause.TOO_LARGE: "Raise `max_document_mb`, or point it at something smaller.",
    Cause.WALL: "A consent wall or bot check is in the way. Look for a feed, or save copies into a `folder` source.",
    Cause.SOFT_404: "The page says that it does not exist. Find where it moved and change its `url`.",
    Cause.NEEDS_JAVASCRIPT: "Its text is drawn by scripts. Give it `render: true`, or look for a feed.",
    Cause.EMPTY: "Check that it has text, and that its `ignore` selectors do not remove all of it.",
    Cause.UNREADABLE: "Check that its `url` and `kind` match what is there.",
    Cause.UNSUPPORTED: "Convert it to a format that Vouch reads, or check its `kind`.",
    Cause.PURGED: "A purge is final. Delete the original, or take out what it was purged for.",
    Cause.EMPTIED: "Mount the folder. If its files are really gone, say so with `vouch sources confirm-loss ID`.",
}


def advise(kind: Kind, cause: str | None) -> str:
    if kind is Kind.FOLDER and cause in (Cause.NOT_FOUND, Cause.UNREADABLE):
        return "Check that the folder exists, is mounted, and can be read by this user."
    return ADVICE.get(cause or "", _RETRY)
