import base64
import random
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vouch.records import Content
from vouch.text.secrets import MASK, mask_secrets, secret_findings, without_secrets

WORD = "Wq8xLm2Pz"


def made_up(length, letters=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(letters, k=length))


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("DATABASE_PASSWORD=§", "grey-wagtail-12"),
        ("PGPASSWORD=§ psql -h db", "swordfish"),
        ("DB_PASSWORD_PROD=§", "Winter2031"),
        ('{"client_id": "mill", "client_secret": "§"}', "grey-wagtail-12"),
        ("db_pass: §", "marmalade"),
        ("password: §  # production", "s3cr3t!x"),
        ("Server=db;User Id=sa;Password=§;Encrypt=true", WORD),
        ("<password>§</password>", "swordfish"),
        ("- name: DB_PASSWORD\n  value: §", WORD),
        ("Log in as mill. The password is §.", WORD),
        ("The password is §.", "marmalade"),
        ("The admin password for Grafana is § (rotate it yearly).", "tr0ub4dor&3x"),
        ("Log in with user admin and password §.", WORD),
        ("The root password is:\n\n```\n§\n```", WORD),
        ("| App | Password |\n| --- | --- |\n| Grafana | § |", WORD),
        ("| Password | § |", WORD),
        ("Größe: postgres://mill:§@db.example:6432/orders", WORD),
        ("mongodb+srv://mill:§@cluster.example/orders", WORD),
        ("curl -u deploy:§ https://ci.example", WORD),
        ("mysql -u root -p§ orders", WORD),
        ("restic --password § snapshots", WORD),
        ("CREATE USER mill WITH PASSWORD '§';", WORD),
        ("Authorization: Bearer §", made_up(40)),
        ("aws_secret_access_key = §", made_up(40)),
        ("The API key is §.", made_up(32, "0123456789abcdef")),
        ("Größe, 大きさ: deploy with § today.", "ghp_" + made_up(36)),
        ("Billing uses §", "sk_live_" + made_up(24)),
    ],
)
def test_a_secret_is_masked_and_nothing_else(text, secret):
    assert mask_secrets(text.replace("§", secret)) == text.replace("§", MASK * len(secret))


@pytest.mark.parametrize(
    "text",
    [
        "password: <your-password>",
        "PASSWORD=${DB_PASSWORD}",
        "api_key = 'YOUR_API_KEY'",
        "password: changeme",
        "postgres://user:password@localhost/db",
        "ghp_" + "x" * 36,
        "token = os.environ['TOKEN']",
        "connect(password=stored_word, timeout=1)",
        "password_encryption = scram-sha-256",
        "password_file: /etc/mill/word.txt",
        "secretName: tls-cert-2031",
        "max_tokens=1024",
        "| password | string | What the server asks for. |",
        "The password is stored in the vault. The password is required. The password is case-sensitive.",
        "The password is 12 characters long, and the token is expired.",
        f"Fixed in commit {made_up(40, '0123456789abcdef')}, sha256: {made_up(64, '0123456789abcdef')}",
        "A key starts with -----BEGIN PRIVATE KEY----- and goes on for many lines, which you should copy whole and "
        "keep to yourself, until it ends with -----END PRIVATE KEY-----.",
    ],
)
def test_placeholders_hashes_and_talk_of_passwords_stay(text):
    assert mask_secrets(text) == text


@pytest.mark.parametrize("joint", ["\n", " ", "\\n"])
def test_a_private_key_leaves_only_its_armour(joint):
    body = base64.b64encode(b"Only words for a test, and no key. " * 7).decode()
    lines = [body[at : at + 64] for at in range(0, len(body), 64)]
    masked = mask_secrets(joint.join(["-----BEGIN RSA PRIVATE KEY-----", *lines, "-----END RSA PRIVATE KEY-----"]))
    assert masked.count("RSA PRIVATE KEY") == 2 and not any(line in masked for line in lines)


def test_a_secret_is_masked_wherever_the_document_repeats_it():
    content = without_secrets(Content(f"Log in, {WORD}", f"Type {WORD} twice.", (f"password: {WORD}",), {"k": WORD}))
    assert WORD not in repr(content)
    assert [(each.code, each.span) for each in secret_findings(content)] == [("secret", (5, 14)), ("secret", (0, 0))]


PIECES = [
    "password",
    "token",
    " is ",
    "=",
    ": ",
    "'",
    '"',
    "\n",
    " ",
    "|",
    WORD,
    "é",
    "://",
    "@",
    ".",
    "-----",
    "Bearer ",
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_masking_moves_no_offset(text):
    masked = mask_secrets(text)
    assert all(after in (before, MASK) for before, after in zip(text, masked, strict=True))
