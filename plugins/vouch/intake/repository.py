"""Read a git repository's files at one commit, with the git program. With no checkout, no filter or hook runs."""

import os
import shlex
import signal
import subprocess
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from vouch.catalogue.entries import Source
from vouch.catalogue.urls import path_of
from vouch.intake.attempts import Cause, FetchError, too_large
from vouch.intake.credentials import credential_for, refused
from vouch.records import Tier
from vouch.settings import Settings

_DEADLINES_A_FETCH = 10
_PASSED_ON = ("PATH", "HOME", "SSH_AUTH_SOCK", "GIT_SSH_COMMAND", "GIT_SSL_CAINFO", "TMPDIR")
_REFUSALS = ("Authentication failed", "could not read Username", "error: 401", "error: 403")
# Git's own words may quote the server, so they are only searched.
_FAILURES = (
    ("Permission denied (", Cause.LOGIN, "The server refused this machine's SSH key."),
    ("Host key verification", Cause.TLS, "The server's SSH host key is not known. Add it to `known_hosts`."),
    ("certificate", Cause.TLS, "The server's certificate is not trusted."),
    ("error: 30", Cause.REDIRECTS, "It redirects. Give the address that it has moved to as its `url`."),
    ("dubious ownership", Cause.UNREADABLE, "It belongs to another user. Run Vouch as that user, or give its remote."),
    ("not a git repository", Cause.NOT_FOUND, "There is no repository there."),
    ("cannot change to", Cause.NOT_FOUND, "There is no repository there."),
    ("not found", Cause.NOT_FOUND, "There is no repository there, or it needs `auth:`."),
)


class Repository:
    def __init__(self, source: Source, settings: Settings) -> None:
        self._source, self._settings = source, settings
        self._is_local = source.url.startswith("file:")
        self._folder = str(path_of(source.url)) if self._is_local else "/"
        self._environment = _environment(source, settings)

    def head(self) -> str:
        """The commit of the source's branch or tag."""
        ref = self._source.ref
        names = [f"refs/tags/{ref}^{{}}", f"refs/tags/{ref}", f"refs/heads/{ref}"] if ref else ["HEAD"]
        if self._is_local:
            lines = self._git("show-ref", "--head", "--dereference", ok=(0, 1))
        else:
            lines = self._git("ls-remote", "--", self._source.url, *names)
        found = {name: commit for commit, name in map(str.split, lines.decode(errors="replace").splitlines())}
        if (commit := next((found[name] for name in names if name in found), None)) is None:
            raise FetchError(Cause.NOT_FOUND, f"It has no branch or tag `{ref}`." if ref else "It has no commit yet.")
        return commit

    @contextmanager
    def at(self, commit: str) -> Iterator[tuple[str, dict[str, str]]]:
        """The commit that came, and the blob of each ordinary file by path.

        No clone outlives this, since it would keep secrets and purged text.
        """
        with TemporaryDirectory(prefix="vouch-git-") as folder:
            if not self._is_local:
                self._folder = folder
                self._git("init", "--bare", "--template=")
                self._git("remote", "add", "--", "origin", self._source.url)
                self._git("fetch", "--depth=1", "--filter=blob:none", "--no-tags", "origin", self._source.ref or "HEAD")
                commit = self._git("rev-parse", "FETCH_HEAD^{commit}").decode().strip()
            entries = (each.partition("\t") for each in os.fsdecode(self._git("ls-tree", "-rz", commit)).split("\0"))
            yield commit, {path: facts.split()[2] for facts, _, path in entries if facts.startswith("100")}

    def download(self, blobs: Collection[str]) -> None:
        """In one request. A server that cannot leave blobs out has sent them already."""
        if blobs and not self._is_local:
            held = set(self._git("cat-file", "--batch-all-objects", "--batch-check=%(objectname)").decode().split())
            if wanted := "".join(f"{blob}\n" for blob in blobs if blob not in held):
                self._git("fetch", "--filter=blob:none", "--no-tags", "--stdin", "origin", given=wanted.encode())

    def read(self, blob: str) -> bytes:
        limit_mb = self._settings.max_document_mb
        with self._started("cat-file", "blob", blob) as process:
            data = process.stdout.read(int(limit_mb * 2**20) + 1) if process.stdout else b""
            if len(data) > limit_mb * 2**20:
                raise too_large(limit_mb)
            if process.wait():
                raise FetchError(Cause.UNREADABLE, "The repository lacks the file's content.")
        if data.startswith(b"version https://git-lfs"):
            raise FetchError(Cause.UNSUPPORTED, "It is kept in Git LFS, which Vouch does not read.")
        return data

    @contextmanager
    def _started(self, *words: str) -> Iterator["subprocess.Popen[bytes]"]:
        pipe = subprocess.PIPE
        try:
            command = ["git", "-C", self._folder, *words]
            process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=pipe, env=self._environment, start_new_session=True
            )
        except OSError:
            raise FetchError(Cause.UNSUPPORTED, "The git program is not installed where Vouch fetches.") from None
        with process:
            try:
                yield process
            finally:
                if process.poll() is None:
                    with suppress(ProcessLookupError):
                        os.killpg(process.pid, signal.SIGKILL)

    def _git(self, *words: str, given: bytes = b"", ok: tuple[int, ...] = (0,)) -> bytes:
        limit_s = self._settings.fetch_deadline_s * (_DEADLINES_A_FETCH if words[0] == "fetch" else 1)
        with self._started(*words) as process:
            try:
                output, errors = process.communicate(given, limit_s)
            except subprocess.TimeoutExpired:
                raise FetchError(Cause.DEADLINE, f"Git took over {limit_s:g} s. Raise `fetch_deadline_s`.") from None
        if process.returncode in ok:
            return output
        said = errors.decode(errors="replace")
        if any(each in said for each in _REFUSALS):
            raise refused(self._source, "The server turned git away")
        known = (FetchError(cause, message) for words, cause, message in _FAILURES if words in said)
        raise next(known, FetchError(Cause.CONNECTION, "Git could not read the repository. Try `git ls-remote` on it."))


def _environment(source: Source, settings: Settings) -> dict[str, str]:
    """No configuration but this applies, and git connects to the very address that was checked."""
    parts = urlsplit(source.url)
    found = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    found |= {"GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": os.devnull, "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
    found["GIT_ALLOW_PROTOCOL"] = "none" if parts.scheme == "file" else parts.scheme
    config = {"core.hooksPath": os.devnull, "core.fsmonitor": "false", "gc.auto": "0", "maintenance.auto": "false"}
    if parts.scheme == "file":
        found["GIT_CEILING_DIRECTORIES"] = str(path_of(source.url).parent)
    else:
        from vouch.intake.web.connection import route_to, user_agent

        credential = credential_for(source, source.url)
        is_guarded = parts.scheme == "http" and (credential is not None or source.tier is Tier.VERIFIED)
        address, proxy = route_to(source.url, settings, private_only=is_guarded)
        host, port = parts.hostname, parts.port or {"http": 80, "https": 443, "ssh": 22}[parts.scheme]
        config |= {
            "http.followRedirects": "false",
            "http.userAgent": f"git/2 {user_agent(settings)}",
            "http.proxy": proxy,
        }
        config |= {"fetch.negotiationAlgorithm": "noop", "protocol.version": "2"}
        if address:
            config["http.curloptResolve"] = f"{host}:{port}:{f'[{address}]' if ':' in address else address}"
            known_as = host if port == 22 else f"[{host}]:{port}"
            options = ["-oBatchMode=yes", f"-oHostName={address}", f"-oHostKeyAlias={known_as}"]
            found["GIT_SSH_COMMAND"] = f"{found.get('GIT_SSH_COMMAND', 'ssh')} {shlex.join(options)}"
        if credential:  # In the environment, where other users cannot read it.
            config["http.extraHeader"] = f"{credential.header}: {credential.value}"
        if authorities := os.environ.get("SSL_CERT_FILE"):
            found.setdefault("GIT_SSL_CAINFO", authorities)
    for number, (key, value) in enumerate(config.items()):
        found |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return found | {"GIT_CONFIG_COUNT": str(len(config))}
