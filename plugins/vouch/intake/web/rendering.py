"""Draw a page in headless Chromium. It has no network: Vouch makes each request for it, under its own rules."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from vouch.intake.attempts import Cause, FetchError, too_large
from vouch.intake.web.client import Page
from vouch.settings import Settings

_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
_NEEDED = ("document", "script", "stylesheet", "xhr", "fetch")
_MOST_REQUESTS = 200
# For whatever interception does not see, such as sockets and prefetches: no name or address resolves.
_CUT_OFF = ("--host-resolver-rules=MAP * ~NOTFOUND", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp")
# Stylesheets are not kept with the page, so what they hide is marked in it.
_MARKED = """() => {
  for (const element of document.body.querySelectorAll("*"))
    if (getComputedStyle(element).display === "none") element.style.display = "none";
  return "<!doctype html>" + document.documentElement.outerHTML;
}"""
_INSTALL = "Install Chromium and `vouch-kb[render]` where Vouch fetches."


def render(page: Page, get: Callable[[str], Page], settings: Settings) -> tuple[Page, FetchError | None]:
    """The page as drawn, and why the first request that was refused was. Raises FetchError."""
    try:
        from playwright.sync_api import Error, TimeoutError, sync_playwright
    except ImportError:
        raise FetchError(Cause.UNSUPPORTED, f"`render` needs a browser. {_INSTALL}") from None
    refusals, asked, deadline_ms = list[FetchError](), list[str](), settings.fetch_deadline_s * 1000

    def answer(route: Any) -> None:
        request = route.request
        asked.append(request.url)
        if request.method != "GET" or request.resource_type not in _NEEDED or len(asked) > _MOST_REQUESTS:
            route.abort()
            return
        try:
            reply = (page if len(asked) == 1 else get(request.url)).reply
        except FetchError as error:
            refusals.append(FetchError(error.cause, f"It asked for {request.url.partition('?')[0][:200]}. {error}"))
            route.abort()
        else:
            route.fulfill(
                body=reply.body, content_type=reply.content_type or "", headers={"access-control-allow-origin": "*"}
            )

    try:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=next(filter(None, map(shutil.which, _BROWSERS)), None),
                args=list(_CUT_OFF),
                chromium_sandbox=os.geteuid() != 0,  # Chromium has none for root.
                env={name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ},
            )
            context = browser.new_context(service_workers="block", accept_downloads=False)
            context.route("**/*", answer)
            tab = context.new_page()
            tab.goto(page.url, timeout=deadline_ms)
            with suppress(TimeoutError):  # Some pages never stop asking.
                tab.wait_for_load_state("networkidle", timeout=deadline_ms / 4)
            # Unlike `evaluate`, this gives up on a script that never yields.
            markup = str(tab.wait_for_function(_MARKED, timeout=deadline_ms).json_value()).encode(errors="replace")
    except TimeoutError:
        raise FetchError(Cause.DEADLINE, "It was not drawn within `fetch_deadline_s`.") from None
    except Error:
        raise FetchError(Cause.UNSUPPORTED, f"The browser could not draw it. {_INSTALL}") from None
    if len(markup) > settings.max_document_mb * 2**20:
        raise too_large(settings.max_document_mb)
    headers = {"content-type": "text/html; charset=utf-8", "x-robots-tag": page.reply.headers.get("x-robots-tag", "")}
    return replace(page, reply=replace(page.reply, body=markup, headers=headers)), next(iter(refusals), None)
