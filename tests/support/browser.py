"""The real dashboard on a free port, in headless Chromium. Import `browser` and `dashboard` into a test module.

def test_something(bench, dashboard):
    page = dashboard.open("review")
    expect(page.get_by_role("heading", name="Review")).to_be_visible()
"""

import os
import shutil
import socket
import subprocess
import sys
import time

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from support.warm_streamlit import WarmStreamlit
from vouch.access.tokens import issue_local_token
from vouch.resources import shipped

# Generous, since a page may have models to load on a busy machine. Nothing waits this long unless it fails.
PATIENCE_S = 120
_QUIET = "--server.address=127.0.0.1", "--server.headless=true", "--browser.gatherUsageStats=false"
# The shell builds no window for each visitor, and so is the quickest.
_BROWSERS = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
expect.set_options(timeout=PATIENCE_S * 1000)


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, _BROWSERS)), None)
    if path is None:
        pytest.skip("no Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


@pytest.fixture
def dashboard(browser, ws, tmp_path):
    """Fails the test if a page raised, or asked for anything from another address."""
    with Dashboard(browser, ws, tmp_path / "dashboard.log", streamlit=WarmStreamlit) as running:
        yield running
    assert running.outside_requests == []
    assert "Traceback" not in running.log.read_text(), running.log.read_text()


def cold_streamlit(arguments, env, log):
    with log.open("w") as output:
        return subprocess.Popen([sys.executable, "-m", "streamlit", *arguments], env=env, stdout=output, stderr=output)


class Dashboard:
    """The server takes the workspace's settings as they are when the first page is opened."""

    def __init__(self, browser, ws, log, app=None, streamlit=cold_streamlit):
        self.browser, self.ws, self.log, self.streamlit = browser, ws, log, streamlit
        self.app = app or shipped("dashboard") / "streamlit_app.py"
        self.url, self.server, self.contexts, self.outside_requests = None, None, [], []
        self.local_token = issue_local_token(ws)
        log.touch()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            for context in self.contexts:
                context.close()
        finally:
            if self.server:
                self.server.kill()
                self.server.wait()

    def open(self, path="", token=None, **options):
        """A page in a new browser profile, signed in as the local operator, by `token`, or not at all if it is ""."""
        if self.server is None:
            self._start()
        context = self.browser.new_context(**{"viewport": {"width": 1400, "height": 1000}} | options)
        self.contexts.append(context)
        context.set_default_timeout(PATIENCE_S * 1000)
        context.route(lambda url: not url.startswith(f"{self.url}/"), self._refuse)
        token = self.local_token if token is None else token
        page = context.new_page()
        page.goto(f"{self.url}/{path}" + (f"{'&' if '?' in path else '?'}token={token}" if token else ""))
        page.get_by_role("heading").first.wait_for()
        settle(page)
        return page

    def expect_refused_download(self, page, label, cause):
        downloads = []
        page.on("download", lambda download: downloads.append(download))
        page.get_by_role("button", name=label).click()
        expect(page.get_by_text("Failed to generate file")).to_be_visible()
        assert downloads == [] and cause in self.log.read_text()
        # Streamlit logs a refusal as a traceback, which the fixture would take for a fault.
        self.log.write_text("")

    def _refuse(self, route):
        self.outside_requests.append(route.request.url)
        route.abort()

    def _start(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        settings = self.ws.settings.model_dump(mode="json", exclude_defaults=True)
        variables = {f"VOUCH_{name.upper()}": str(value) for name, value in settings.items()}
        flags = () if self.app.is_relative_to(shipped("dashboard")) else _QUIET  # The real app has its config.toml.
        env = os.environ | variables | {"VOUCH_HOME": str(self.ws.home)}
        self.server = self.streamlit(["run", self.app, f"--server.port={port}", *flags], env, self.log)
        deadline = time.monotonic() + PATIENCE_S
        while self.server.poll() is None and time.monotonic() < deadline:
            try:
                httpx.get(f"{self.url}/_stcore/health", trust_env=False).raise_for_status()
                return
            except httpx.HTTPError:
                time.sleep(0.2)
        pytest.fail(f"The dashboard did not start:\n{self.log.read_text()}")


def settle(page):
    """Wait until the script has finished and everything that it sent is drawn."""
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    return download.value.path().read_text()


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).click()
    settle(page)


def close_dialog(page):
    """By its button, since Escape goes unheard for a moment after the element that had the focus is removed."""
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("button", name="Close", exact=True).click()
    expect(dialog).to_have_count(0)
