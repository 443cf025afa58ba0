"""Signing in through a real TLS connection, to a proxy that forwards as Caddy and nginx do."""

import ssl
import threading
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from evenhand.web.site import Site
from evenhand.workflows.accounts.credentials import sessions_of
from evenhand.workflows.project.settings import Settings
from tests.support.accounts import PASSWORD, invited

VISITOR = "192.0.2.7"


def self_signed():
    key = ec.generate_private_key(ec.SECP256R1())
    name, now = x509.Name.from_rfc4514_string("CN=localhost"), datetime.now(UTC)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(1))
    pem, file = serialization.Encoding.PEM, Path("tls.pem")
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(secret + builder.sign(key, hashes.SHA256()).public_bytes(pem))
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(file)
    return context


class Forward(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        added = {"X-Forwarded-Proto": "https", "X-Forwarded-For": VISITOR}
        # As nginx does unless told otherwise, it replaces Host.
        kept = {name: value for name, value in self.headers.items() if name != "Host"}
        upstream = HTTPConnection(self.server.upstream)
        upstream.request(self.command, self.path, body, kept | added)
        answer = upstream.getresponse()
        self.send_response_only(answer.status)
        for name, value in answer.getheaders():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(answer.read())
        upstream.close()

    do_POST = do_GET


@pytest.fixture
def proxy():
    with ThreadingHTTPServer(("127.0.0.1", 0), Forward) as server:
        server.socket = self_signed().wrap_socket(
            server.socket, server_side=True, do_handshake_on_connect=False
        )
        server.handle_error = lambda *_: None  # the browser first drops a connection it distrusts
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def site(workspace, proxy):
    public = f"https://localhost:{proxy.server_port}"
    return Site(store=workspace, settings=Settings(), public_url=public)


def test_joining_signing_out_and_signing_in_stay_on_https(new_page, address, site, proxy):
    proxy.upstream = address.removeprefix("http://")
    page = new_page(ignore_https_errors=True)
    page.goto(f"{site.public_url}/join?code={invited(site.store, 'Ann', 'maker')}")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("The password again").fill(PASSWORD)
    page.get_by_role("button", name="Set the password").click()
    page.get_by_role("button", name="Sign out").click()
    page.get_by_text("You are signed out").wait_for()

    page.goto(f"{site.public_url}/sets")
    page.get_by_label("Name").fill("Ann")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url(f"{site.public_url}/sets")
    (cookie,) = page.context.cookies()
    assert (cookie["name"], cookie["secure"]) == ("__Host-evenhand-session", True)
    assert VISITOR in sessions_of(site.store, "Ann")[0].label
