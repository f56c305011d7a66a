from email.message import EmailMessage

import pytest

from support.offices import saved, workbook
from vouch.intake.extraction import extract
from vouch.search.hits import search

OFFER = "Tarring the long hawser will cost 640 euros, and takes a week."


def mail(body, subtype="plain", sender="Bo", subject="Re: Hawser"):
    message = EmailMessage()
    message["From"], message["Subject"], message["Date"] = (
        f"{sender} <x@rope.example>",
        subject,
        "2 Mar 2026 09:00 +0000",
    )
    message.set_content(body, subtype=subtype)
    return message


@pytest.mark.parametrize(
    ("message", "credit"),
    [
        (mail(f"Agreed.\n\nOn 1 Mar 2026, Ann wrote:\n> {OFFER}\n"), "On 1 Mar 2026, Ann wrote"),
        (
            mail(f"Agreed.\n\nAm 01.03.2026 um 9:00 schrieb Ann\n<a@b.example>:\n\n> {OFFER}\n"),
            "Am 01.03.2026 um 9:00 schrieb Ann <a@b.example>",
        ),
        (
            mail(
                f"Agreed.\n\n-----Original Message-----\nFrom: Ann\nSent: 1 March 2026 09:00\nSubject: Hawser\n"
                f"\n{OFFER}"
            ),
            "Ann, 1 March 2026 09:00",
        ),
        (
            mail(f"<p>Agreed.</p><div>On 1 Mar 2026, Ann wrote:</div><blockquote>{OFFER}</blockquote>", "html"),
            "On 1 Mar 2026, Ann wrote",
        ),
    ],
)
def test_quoted_history_is_credited_to_its_writer(message, credit):
    assert extract(message.as_bytes()).text == f"# Re: Hawser\n\nAgreed.\n\n## Quoted: {credit}\n\n{OFFER}"


def test_a_reply_below_a_quotation_is_the_senders_again():
    text = extract(mail(f"> {OFFER}\n\nToo dear.").as_bytes()).text
    assert text.endswith(f"## Quoted: an earlier message\n\n{OFFER}\n\n## Bo\n\nToo dear.")


def test_an_attachment_is_read_and_a_broken_one_does_not_cost_the_message():
    message = mail("Attached.")
    data = saved(workbook(Costs=[("Job", "Euros"), ("Tarring", 640)]))
    for name, body in (("costs.xlsx", data), ("cut.xlsx", data[:-200])):
        message.add_attachment(body, "application", "octet-stream", filename=name)
    content = extract(message.as_bytes())
    assert "## Attachment: costs.xlsx\n\n#### Sheet: Costs\n\n| Job | Euros |" in content.text
    assert content.metadata["unread attachments"].startswith("cut.xlsx: It is not a whole")


@pytest.mark.parametrize("with_original", [True, False])
def test_what_replies_quote_is_found_once(bench, with_original):
    files = {
        f"{name}.eml": mail(f"{name} must think.\n\nOn 1 Mar 2026, Ann wrote:\n> {OFFER}\n", sender=name)
        for name in ("Bo", "Cy")
    }
    files |= (
        {"offer.eml": mail(f"Thank you for asking. {OFFER}", sender="Ann", subject="Hawser")} if with_original else {}
    )
    bench.add_folder("mail", {name: message.as_bytes() for name, message in files.items()})
    bench.run()
    (hit,) = [hit for hit in search(bench.ws, "cost of tarring the long hawser") if "640" in hit.text]
    assert hit.url.endswith("offer.eml") if with_original else "Ann wrote" in hit.section
