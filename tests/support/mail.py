"""A real mail server on loopback, with STARTTLS and a login."""

import base64
import email
import email.policy
import ipaddress
import socketserver
import ssl
import threading
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

USER, PASSWORD = "vouch", "correct-horse-7"


class _Session(socketserver.BaseRequestHandler):
    def handle(self):
        with suppress(OSError):  # Clients hang up on a certificate that they do not trust.
            self.secure, self.recipients = False, []
            if self.server.tls == "implicit":
                self.start_tls()
            self.say("220 ready")
            while line := self.read_line():
                self.server.heard.append((self.secure, line))
                self.answer(line)
        self.request.close()

    def answer(self, line):
        verb = line.split()[0].upper()
        if verb == "EHLO":
            offer = "STARTTLS" if self.server.tls and not self.secure else "AUTH PLAIN"
            self.say(f"250-hello\r\n250 {offer}")
        elif verb == "STARTTLS":
            self.say("220 go on")
            self.start_tls()
        elif verb == "AUTH":
            given = base64.b64decode(line.split()[2]).decode().split("\0")[1:]
            self.say("235 welcome" if given == [USER, PASSWORD] else f"535 {given} is wrong")
        elif verb == "RCPT":
            self.recipients = [line.partition("<")[2].partition(">")[0]]
            self.say("450 not now" if self.recipients[0] in self.server.refused else "250 ok")
        elif verb == "DATA":
            self.say("354 go on")
            mail = email.message_from_string("".join(iter(self.read_line, ".\r\n")), policy=email.policy.default)
            self.server.mails.append((self.recipients[0], mail))
            self.say("250 taken")
        else:
            self.say("221 bye" if verb == "QUIT" else "250 ok")

    def start_tls(self):
        self.request, self.secure = self.server.context.wrap_socket(self.request, server_side=True), True

    def read_line(self):
        with self.request.makefile("rb", buffering=0) as stream:
            return stream.readline().decode()

    def say(self, words):
        self.request.sendall(f"{words}\r\n".encode())


class MailServer(socketserver.ThreadingTCPServer):
    """`tls` is "starttls", "implicit" or None. `certificate` is the file that a client has to trust."""

    daemon_threads = True

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Session)
        self.tls, self.mails, self.heard, self.refused = "starttls", [], [], set()
        self.address, self.certificate = f"127.0.0.1:{self.server_address[1]}", folder / "mail.pem"
        self.certificate.write_bytes(_key_and_certificate())
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.context.load_cert_chain(self.certificate)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


def _key_and_certificate():
    key, name, now = (
        ec.generate_private_key(ec.SECP256R1()),
        x509.Name.from_rfc4514_string("CN=mail"),
        datetime.now(UTC),
    )
    hosts = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    unsigned = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    certificate, pem = unsigned.add_extension(hosts, False).sign(key, hashes.SHA256()), serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return private + certificate.public_bytes(pem)
