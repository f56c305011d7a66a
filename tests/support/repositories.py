"""A git repository, and git's own HTTP server for it."""

import os
import subprocess

from support.site import Reply

_ALONE = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


class Repo:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(parents=True)
        self.git("init", "--initial-branch=main")
        self.git("config", "uploadpack.allowFilter", "true")

    def git(self, *words):
        who = ["-c", "user.name=Tester", "-c", "user.email=tester@example.org"]
        done = subprocess.run(
            ["git", "-C", self.folder, *who, *words], check=True, capture_output=True, env=os.environ | _ALONE
        )
        return done.stdout.decode().strip()

    def commit(self, files):
        """A file whose text is None is deleted."""
        for name, text in files.items():
            (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            path.unlink() if text is None else path.write_text(text)
        self.git("add", "--all")
        self.git("commit", "--message=Change")
        return self.git("rev-parse", "HEAD")

    def serve(self, site, authorization=None):
        """Returns its address. `sent_bytes` counts the replies."""
        self.sent_bytes, root = 0, f"/team/{self.folder.name}.git"

        def backend(request):
            if authorization and request.headers["Authorization"] != authorization:
                return Reply("", 401, {"WWW-Authenticate": 'Basic realm="git"'})
            path, _, query = request.path.removeprefix(root).partition("?")
            cgi = {
                "GIT_PROJECT_ROOT": str(self.folder),
                "GIT_HTTP_EXPORT_ALL": "1",
                "PATH_INFO": path,
                "QUERY_STRING": query,
            }
            cgi |= {
                "REQUEST_METHOD": "POST" if request.body else "GET",
                "CONTENT_TYPE": request.headers["Content-Type"] or "",
            }
            cgi |= {f"HTTP_{name.upper().replace('-', '_')}": value for name, value in request.headers.items()}
            done = subprocess.run(
                ["git", "http-backend"],
                input=request.body,
                env=os.environ | _ALONE | cgi,
                capture_output=True,
                check=True,
            )
            head, _, body = done.stdout.partition(b"\r\n\r\n")
            self.sent_bytes += len(body)
            return Reply(body, 200, dict(line.split(": ", 1) for line in head.decode().split("\r\n")))

        site.routes |= dict.fromkeys([f"{root}/info/refs", f"{root}/git-upload-pack"], backend)
        return site.url + root
