"""Post to a webhook: through Apprise if it knows the service, and as plain JSON otherwise."""

import logging
import re
from typing import TYPE_CHECKING
from urllib.parse import parse_qs, urlsplit

from vouch.errors import DeliveryError

if TYPE_CHECKING:
    from apprise import NotifyBase

# Apprise knows only the plainest of Discord's addresses.
_DISCORD = re.compile(r"https://(?:\w+\.)?discord(?:app)?\.com/api(?:/v\d+)?/webhooks/(\d+/[\w-]+).*")
_TEAMS_CONNECTOR = re.compile(r"https://(?:[\w-]+\.webhook|outlook)\.office(?:365)?\.com/")
_MENTION_OR_LINK = re.compile(r"@(?=\S)|\](?=[(:\[])|:(?=//)")
_STATUS = re.compile(r"error=(\d{3})")


def as_plain_text(text: str, own_link: str) -> str:
    """Break whatever a chat tool would take for a mention or a link, mostly with a space of no width."""
    parts = text.replace("<", "‹").replace(">", "›").split(own_link)
    return own_link.join(_MENTION_OR_LINK.sub("\\g<0>\u200b", part) for part in parts)


def post(url: str, text: str, *, message_id: str, wait_s: float, by_proxy: bool) -> None:
    """Raises DeliveryError, whose words hold neither the address nor the server's reply."""
    # These would log the address, which is the secret.
    logging.getLogger("apprise").addFilter(_names_a_status)
    for name in ("httpx", "urllib3"):
        logging.getLogger(name).setLevel(logging.ERROR)
    if service := _service(url, wait_s):
        _notify(service, text)
    else:
        _post_json(url, text, message_id, wait_s, by_proxy)


def _names_a_status(record: logging.LogRecord) -> bool:
    return record.levelno == logging.WARNING and bool(_STATUS.search(record.getMessage()))


def _service(url: str, wait_s: float) -> "NotifyBase | None":
    from apprise import Apprise, AppriseAsset, OverflowMode

    # Without Apprise's own name, or the pictures that readers would fetch from its site.
    asset = AppriseAsset(app_id="Vouch", app_url="", image_url_mask="", image_url_logo="", http_redirects=False)
    discord = _DISCORD.fullmatch(url)
    if service := Apprise.instantiate(f"discord://{discord[1]}" if discord else url, asset=asset):
        service.overflow_mode = OverflowMode.SPLIT
        service.socket_connect_timeout = service.socket_read_timeout = wait_s
        if discord:
            vars(service)["thread_id"] = parse_qs(urlsplit(url).query).get("thread_id", [None])[0]
    return service


def _notify(service: "NotifyBase", text: str) -> None:
    from apprise import Apprise

    with Apprise(service).notify(text) as result:
        if not result:
            statuses = [status for entry in result.logs() for status in _STATUS.findall(entry.message)]
            outcome = f"answered {statuses[-1]}" if statuses else "could not be reached"
            raise DeliveryError(f"{service.service_name} {outcome}. If that lasts, check `webhook_url`.")


def _post_json(url: str, text: str, message_id: str, wait_s: float, by_proxy: bool) -> None:
    import httpx

    # One field only, since some chat tools refuse those that they do not know.
    body, headers = {"text": text}, {"Idempotency-Key": message_id}
    try:
        with httpx.stream("POST", url, json=body, headers=headers, timeout=wait_s, trust_env=by_proxy) as reply:
            status = reply.status_code
            # Teams' old connectors answer 200 either way, with the body 1 if they took the message.
            is_dropped = _TEAMS_CONNECTOR.match(url) and next(reply.iter_bytes(), b"").strip() != b"1"
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        cause = type(error).__name__
        raise DeliveryError(f"The webhook could not be reached ({cause}). Check `webhook_url`.") from None
    if is_dropped:
        raise DeliveryError("Teams' connector did not take the message. Set `webhook_url` to a Workflows webhook.")
    if not httpx.codes.is_success(status):
        raise DeliveryError(f"The webhook answered {status}. If that lasts, check `webhook_url`.")
