"""Send one message to a webhook or a mail server. Errors quote neither our settings nor the server's reply."""

import ipaddress
import smtplib
import socket
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from email.message import EmailMessage
from email.utils import format_datetime
from urllib.parse import urlsplit

from vouch.errors import DeliveryError
from vouch.health.notifications import webhooks
from vouch.proxies import bypasses_proxy
from vouch.settings import Settings

WEBHOOK = "webhook"


@dataclass(frozen=True)
class Message:
    """`id` is the same on every try, so that a receiver can tell a repeat."""

    id: str
    at: datetime
    subject: str
    body: str


def channels_of(settings: Settings) -> list[str]:
    """Each recipient is a channel, so that retrying for one does not repeat the message to the others."""
    recipients = settings.email_to.split(",") if settings.email_to else []
    return [WEBHOOK, *recipients] if settings.webhook_url else recipients


def dashboard_link(settings: Settings) -> str:
    return (settings.dashboard_url or f"http://127.0.0.1:{settings.dashboard_port}").rstrip("/") + "/"


def send(settings: Settings, channel: str, message: Message) -> None:
    if channel == WEBHOOK and settings.webhook_url:
        url, text = settings.webhook_url.get_secret_value(), f"{message.subject}\n\n{message.body}"
        webhooks.post(
            url,
            webhooks.as_plain_text(text, own_link=dashboard_link(settings)),
            message_id=message.id,
            wait_s=settings.delivery_deadline_s,
            by_proxy=not bypasses_proxy(url),
        )
    else:
        _mail(settings, channel, message)


def _mail(settings: Settings, recipient: str, message: Message) -> None:
    mail, sender = EmailMessage(), settings.email_from or str(settings.email_to).split(",")[0]
    headers = {
        "From": sender,
        "To": recipient,
        "Subject": " ".join(message.subject.split()),
        "Date": format_datetime(message.at),
        "Message-ID": f"<{message.id}@{sender.partition('@')[2]}>",
        "Auto-Submitted": "auto-generated",
    }
    for name, value in headers.items():
        mail[name] = value
    mail.set_content(message.body, cte="quoted-printable")
    with mail_server(settings) as server:
        server.send_message(mail, sender, [recipient])


@contextmanager
def mail_server(settings: Settings) -> Iterator[smtplib.SMTP]:
    """Connected and logged in. Only a relay on this machine that needs no login is spoken to without TLS."""
    if not settings.smtp_url:
        raise DeliveryError("`email_to` is set, but `smtp_url` is not. Set it to the mail server.")
    url, wait_s, name = urlsplit(settings.smtp_url), settings.delivery_deadline_s, socket.gethostname()
    host, context = url.hostname or "", ssl.create_default_context()
    try:
        with closing(
            smtplib.SMTP_SSL(host, url.port or 465, name, timeout=wait_s, context=context)
            if url.scheme == "smtps"
            else smtplib.SMTP(host, url.port or 587, name, timeout=wait_s)
        ) as server:
            if url.scheme == "smtp" and (settings.smtp_user or not _is_loopback(host)):
                server.starttls(context=context)
            if settings.smtp_user:
                password = settings.smtp_password
                server.login(settings.smtp_user, password.get_secret_value() if password else "")
            yield server
            with suppress(OSError):  # The message was taken, so a rude goodbye must not have it sent again.
                server.quit()
    except (OSError, UnicodeError) as error:
        raise DeliveryError(_mail_fault(error)) from None


def _mail_fault(error: Exception) -> str:
    match error:
        case smtplib.SMTPAuthenticationError():
            return "The mail server refused the login. Check `smtp_user` and `smtp_password`."
        case smtplib.SMTPRecipientsRefused():
            return "The mail server refused the recipient. Check `email_to`."
        case smtplib.SMTPNotSupportedError():
            return "The mail server does not offer STARTTLS or a login. Check the scheme and port of `smtp_url`."
        case smtplib.SMTPResponseException():
            return f"The mail server answered {error.smtp_code}. Check `email_from`, and the server's log."
        case ssl.SSLCertVerificationError():
            return "The mail server's certificate is not trusted. For a private authority, set `SSL_CERT_FILE`."
        case UnicodeError():
            return "`smtp_url`, `smtp_user` or `smtp_password` has characters that mail cannot carry. Keep to ASCII."
    return f"The mail server could not be reached ({type(error).__name__}). Check `smtp_url` and the network."


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
