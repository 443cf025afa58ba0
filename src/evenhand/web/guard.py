"""What every request must pass before a page sees it, and the headers on every answer."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from evenhand.web.site import Site

LARGEST_BODY_MEGABYTES = 50
_LARGEST_BODY = LARGEST_BODY_MEGABYTES * 1024 * 1024
_TOO_LARGE = (
    f"An upload may be {LARGEST_BODY_MEGABYTES} MB at most, so nothing was saved. Split the file."
)
HEALTH = "/health"
READS = ("GET", "HEAD", "OPTIONS")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app = app
        self._hosts = site.hosts
        self._public_url = site.public_url

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        answer, headers = self._app, Headers(scope=scope)
        if refusal := self._refusal(scope, headers):
            answer = _refused(scope["path"], *refusal)
        # Refused at its first byte, and from inside, where a page can be made to say so.
        most = 0 if _is_too_large(headers) else _LARGEST_BODY
        limited = at_most(most, receive, HTTPException(413, _TOO_LARGE))
        return await answer(scope, limited, send_with_headers)

    def _refusal(self, scope: Scope, headers: Headers) -> tuple[int, str] | None:
        # Another site's name that resolves to this machine would otherwise count as our origin.
        # Load balancers ask by IP address, and the health route tells them nothing else.
        if _host_name(headers.get("host", "")) not in self._hosts and scope["path"] != HEALTH:
            return 400, "This server does not answer to that host name. See its --public-url."
        if scope["method"] not in READS and _is_cross_site(headers, self._public_url):
            return 403, "Changes can be made only from evenhand's own pages."
        is_form = scope["method"] == "POST" and "text/html" in headers.get("accept", "")
        if _is_too_large(headers) and not is_form:
            return 413, _TOO_LARGE
        return None


def _is_too_large(headers: Headers) -> bool:
    length = headers.get("content-length", "")
    return length.isdecimal() and int(length) > _LARGEST_BODY


def at_most(most: int, receive: Receive, refusal: HTTPException) -> Receive:
    """Counts the bytes as they come, since a body need not declare its length."""
    received = 0

    async def limited() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > most:
            raise refusal
        return message

    return limited


def _refused(path: str, status: int, message: str) -> Response:
    if path.startswith("/api/"):
        return JSONResponse({"error": message}, status)
    return PlainTextResponse(message, status)


def _host_name(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None


def _is_cross_site(headers: Headers, public_url: str | None) -> bool:
    """Browsers say where a request comes from. One that says nothing is not a browser's."""
    if headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        return True
    origin = headers.get("origin")
    if origin is None or origin == public_url:  # a proxy may have rewritten Host
        return False
    return origin.partition("://")[2] != headers.get("host")
