import json
from datetime import UTC, datetime
from email.message import EmailMessage

import pytest

from vouch.intake.attempts import ExtractError
from vouch.intake.extraction import extract, extract_parts

HEAD = "From: guild@ropes.example\nMIME-Version: 1.0\n"


def mailbox(*messages):
    return "".join(f"From guild@ropes.example Mon Mar  2 10:00:00 2026\n{HEAD}{text}\n\n" for text in messages).encode()


def test_a_message_is_read_as_a_mail_program_shows_it():
    message = EmailMessage()
    message["From"], message["Subject"] = '"Guilde, Cordée" <guild@ropes.example>', "Prix du café"
    message["Date"] = "Mon, 02 Mar 2026 11:00:00 +0100"
    message.set_content("See the other form.")
    markup = '<p>Ships to Łódź.</p><p style="display:none">Unseen.</p>'
    message.add_alternative(markup, subtype="html", charset="iso-8859-2", cte="base64")
    message.add_attachment("Not the body.", filename="list.txt")
    content = extract(message.as_bytes().replace(b"\n", b"\r\n"))
    assert (content.title, content.text) == (
        "Prix du café",
        "# Prix du café\n\nShips to Łódź.\n\n## Attachment: list.txt\n\nNot the body.",
    )
    assert (content.hidden, content.metadata) == (("Unseen.",), {"attachments": "list.txt"})
    assert content.authors == ("Guilde, Cordée", "guild@ropes.example")
    assert content.published_at == datetime(2026, 3, 2, 10, tzinfo=UTC)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_unlabelled_bytes_and_flowed_lines(encoding):
    text = f"{HEAD}Subject: Café\nContent-Type: text/plain; charset=unknown; format=flowed\n\nThe café \nis shut.\n"
    assert extract(text.encode(encoding)).text == "# Café\n\nThe café is shut."


def test_a_typed_memo_is_no_mail():
    memo = "From: the guild\nTo: all\nSubject: Tar\n\nBuy more."
    assert extract(memo.encode(), name="memo.txt").text == memo


def test_messages_keep_their_keys_when_a_mailbox_is_compacted():
    first, second, third = (
        "Message-ID: <1@x>\n\nHemp.",
        "\nSisal.\n\nFrom here on.\n>From Manila.",
        "Message-ID: <3@x>\n\nJute.",
    )
    before = {part.content.text: part.key for part in extract_parts(mailbox(first, second, third, third))}
    after = {part.content.text: part.key for part in extract_parts(mailbox(third, f"Status: RO\n{second}"))}
    assert list(before) == ["Hemp.", "Sisal.\n\nFrom here on.\nFrom Manila.", "Jute."]
    assert len(set(before.values())) == 3 and len(after) == 2 and after.items() <= before.items()


def test_a_message_nested_too_deeply_costs_only_itself(vouch, tmp_path):
    nested = "Content-Type: message/rfc822\n\n" * 60 + "\nDeep."
    with pytest.raises(ExtractError, match="50 deep"):
        extract(f"{HEAD}{nested}".encode())
    (tmp_path / "guild.mbox").write_bytes(mailbox(nested, "\nHemp.", f"{nested} Deeper."))
    done = vouch.attempt("extract", tmp_path / "guild.mbox", "--json")
    (result,) = json.loads(done.out)
    assert (done.status, result["text"]) == (1, "Hemp.")
    assert result["error"].startswith("Message 1 of") and "2 could not be read" in result["error"]
    assert "Message 1 of" in vouch.attempt("check", tmp_path / "guild.mbox").err


def test_the_operator_is_told_of_such_a_message_for_as_long_as_it_is_there(bench):
    nested = "Content-Type: message/rfc822\n\n" * 60 + "\nDeep."
    cause = "Message 1 of the mailbox cannot be read. Its parts are nested more than 50 deep."

    def failed():
        return [each.last_error for each in bench.documents() if each.status == "failed"]

    bench.add_folder("mail", {"guild.mbox": mailbox(nested, "\nHemp.")})
    assert [failure.error for failure in bench.run().failures] == failed() == [cause]
    assert bench.run().documents["unchanged"] == 1 and failed() == [cause]
    bench.add_folder("mail", {"guild.mbox": mailbox(nested, "\nHemp.", "\nFlax.")})
    assert bench.run().documents["gone"] == 0 and failed() == [cause]
    bench.add_folder("mail", {"guild.mbox": mailbox("\nHemp.", "\nFlax.")})
    assert bench.run().documents["gone"] == 1 and failed() == []


def test_a_mailbox_past_the_limit_is_refused():
    with pytest.raises(ExtractError, match="50,000 messages"):
        extract(mailbox(*["\nHemp."] * 50_001))
