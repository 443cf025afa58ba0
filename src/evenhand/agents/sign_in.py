"""A user's Entra token for Copilot Studio. It is kept in memory only."""

import asyncio
import time
from typing import Any

import msal

from evenhand.agents.threads import in_daemon_thread
from evenhand.calls.secrets import Secrets
from evenhand.domain.errors import Halt
from evenhand.domain.events import Listener

_AUTHORITIES = {
    "high": "https://login.microsoftonline.us",
    "dod": "https://login.microsoftonline.us",
    "mooncake": "https://login.partner.microsoftonline.cn",
}
_PUBLIC_AUTHORITY = "https://login.microsoftonline.com"
_RENEW_BEFORE_EXPIRY = 240
_SECONDS_TO_SIGN_IN = 300


class SignIn:
    """Asks the user once, and renews the token in silence after that."""

    def __init__(
        self,
        *,
        tenant_id: str,
        client_id: str,
        cloud: str,
        scope: str,
        by_device_code: bool,
        listener: Listener,
        secrets: Secrets,
    ) -> None:
        self._authority = f"{_AUTHORITIES.get(cloud, _PUBLIC_AUTHORITY)}/{tenant_id}"
        self._client_id = client_id
        self._scopes = [scope]
        self._by_device_code = by_device_code
        self._listener = listener
        self._secrets = secrets
        self._lock = asyncio.Lock()
        self._app: Any = None
        self._token = ""
        self._good_until = 0.0
        self._failure: str | None = None

    async def token(self) -> str:
        async with self._lock:
            if not self._failure and time.time() >= self._good_until:
                await self._renew()
            if self._failure:
                raise Halt(
                    f"Could not sign in to Copilot Studio ({self._failure}). Check tenant_id and "
                    "client_id, and that the app has the CopilotStudio.Copilots.Invoke permission."
                )
            return self._token

    def discard(self, token: str) -> None:
        """The service has refused this token, so the next call needs another."""
        if token == self._token:
            self._good_until = 0.0

    async def _renew(self) -> None:
        try:
            result = await in_daemon_thread(self._acquire)
        except (OSError, ValueError, RuntimeError) as fault:
            result = {"error_description": str(fault)}
        if "access_token" not in result:
            reason = result.get("error_description") or result.get("error") or "no token came"
            self._failure = str(reason).splitlines()[0][:300]
            return
        self._token = result["access_token"]
        self._secrets.add(self._token)
        self._good_until = time.time() + int(result.get("expires_in", 0)) - _RENEW_BEFORE_EXPIRY

    def _acquire(self) -> Any:
        self._app = self._app or msal.PublicClientApplication(
            self._client_id, authority=self._authority, timeout=30
        )
        for account in self._app.get_accounts():
            if result := self._app.acquire_token_silent(self._scopes, account, force_refresh=True):
                return result
        if not self._by_device_code:
            self._listener.notice("Sign in to Copilot Studio in the browser window that opens.")
            return self._app.acquire_token_interactive(self._scopes, timeout=_SECONDS_TO_SIGN_IN)
        flow = self._app.initiate_device_flow(self._scopes)
        if "user_code" not in flow:
            return flow
        self._listener.notice(flow["message"])
        return self._app.acquire_token_by_device_flow(flow)
