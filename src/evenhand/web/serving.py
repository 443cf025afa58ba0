"""Listening for browsers and scripts."""

import logging
import mimetypes
import signal
import socket
from collections.abc import Callable

import uvicorn

from evenhand.domain.errors import EvenhandError
from evenhand.domain.extras import require_extra
from evenhand.web.app import create_app
from evenhand.web.provider import configured_provider
from evenhand.web.site import LOOPBACK_HOSTS, Site
from evenhand.workflows.accounts.links import configured_url
from evenhand.workflows.accounts.users import list_users
from evenhand.workflows.project.opening import WorkspaceLike, opened
from evenhand.workflows.project.settings import load_settings
from evenhand.workflows.project.signals import on_signals

log = logging.getLogger("evenhand.server")
_SECONDS_TO_FINISH_REQUESTS = 5
_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def serve(
    host: str = "127.0.0.1",
    port: int = 8765,
    *,
    public_url: str | None = None,
    workspace: WorkspaceLike = None,
    announce: Callable[[str], None] = lambda address: None,
) -> None:
    """Serve until SIGTERM or Ctrl-C. One person is told the address; a team's server logs it."""
    public_url = configured_url(public_url)
    for_team = bool(list_users(workspace=workspace).users)
    _refuse_exposure(host, public_url, for_team)
    if for_team:
        require_extra("server", "Sign-in")
    # On Windows these come from the registry, where a wrong one would have browsers refuse them.
    for ending, kind in _STATIC_TYPES.items():
        mimetypes.add_type(kind, ending)
    settings, provider = load_settings(), configured_provider()
    with _listen(host, port) as listener, opened(workspace) as store:
        site = Site(store=store, settings=settings, public_url=public_url, provider=provider)
        config = uvicorn.Config(
            create_app(site),
            log_config=None,
            access_log=False,  # it would hold invitations' codes
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=_SECONDS_TO_FINISH_REQUESTS,
        )
        server = uvicorn.Server(config)
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        # Uvicorn raises the signal again once it has stopped, which by default would kill us.
        with on_signals(server.handle_exit, signal.SIGTERM):
            if for_team:
                _log_start(site, address)
            else:
                announce(address)
            server.run([listener])
        log.info("Server stopped")


def _refuse_exposure(host: str, public_url: str | None, for_team: bool) -> None:
    if not for_team and (public_url or host not in LOOPBACK_HOSTS):
        raise EvenhandError(
            f"Without sign-in, evenhand serves only this machine, not {public_url or host}. "
            "Add a user first, with `evenhand user add`."
        )
    if host not in LOOPBACK_HOSTS and not public_url:
        raise EvenhandError(
            f"To listen on {host}, evenhand must know the address that people will use. "
            "Give it with --public-url, such as https://evenhand.example.com."
        )


def _log_start(site: Site, address: str) -> None:
    fields = {"address": address, "public_url": site.public_url, "workspace": site.store.name}
    log.info("Server ready", extra={"fields": fields})
    if site.hosts != LOOPBACK_HOSTS and not site.is_https:
        log.warning("The public URL is not https, so passwords cross the network unprotected")


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as fault:
        raise EvenhandError(
            f"Cannot listen on {host}, port {port}: {fault.strerror}. Pick another with --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
