"""The real web app on loopback, a plain client for it, and real Chromium."""

import os
import shutil
import socket
import threading
from contextlib import contextmanager

import httpx
import pytest
import uvicorn

from evenhand.web.app import create_app
from evenhand.web.site import Site
from evenhand.workflows.project.settings import load_settings

HOSTILE = (
    """<img src=x onerror="document.title='pwned'"><script>document.title='pwned'</script>"'"""
)
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


@contextmanager
def serving(site):
    """Yields the address."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server = uvicorn.Server(
            uvicorn.Config(create_app(site), lifespan="off", log_level="warning")
        )
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        yield address
        server.should_exit = server.force_exit = True
        thread.join()


def client_for(address):
    return httpx.Client(
        base_url=address,
        headers={"Accept": "text/html"},
        follow_redirects=True,
        timeout=60,
        trust_env=False,
    )


@pytest.fixture
def site(workspace, judge_server):
    """Its default judge is the stand-in. Override this fixture for other settings."""
    return Site(store=workspace, settings=load_settings().overridden(judge="openai:m", rater="Ann"))


@pytest.fixture
def address(site):
    with serving(site) as address:
        yield address


@pytest.fixture
def client(address):
    with client_for(address) as client:
        yield client


@pytest.fixture(scope="module")
def chromium():
    """By module: Playwright keeps an event loop running in this thread, which would stop other
    modules' tests from calling asyncio.run."""
    names = ("chromium", "chromium-browser", "google-chrome", "msedge")
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("Chromium is not on PATH, and CHROMIUM does not name it")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_QUIET)
        yield browser
        browser.close()


@pytest.fixture
def new_page(chromium, address):
    """Each call is another person's browser. A script error or a blocked load fails the test."""
    contexts, faults = [], []

    def new_page(**options):
        context = chromium.new_context(base_url=address, **options)
        context.on("weberror", lambda fault: faults.append(str(fault.error)))
        context.on("console", lambda m: "Security Policy" in m.text and faults.append(m.text))
        contexts.append(context)
        return context.new_page()

    yield new_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()


def serious_accessibility_faults(page):
    from axe_playwright_python.sync_playwright import Axe

    # Preloading makes axe fetch the stylesheets itself, which it need not do.
    found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False})
    return [
        (fault["id"], [node["html"] for node in fault["nodes"]])
        for fault in found.response["violations"]
        if fault["impact"] in ("serious", "critical")
    ]
