"""What every request to one server shares."""

import threading
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from evenhand.store.workspace import Workspace
from evenhand.web.jobs import Jobs
from evenhand.web.provider import Provider
from evenhand.web.request_limits import Allowances
from evenhand.web.uploads import Uploads
from evenhand.workflows.accounts.users import has_users
from evenhand.workflows.project.settings import NO_AGENT, Settings

LOOPBACK_HOSTS = frozenset({"localhost", "127.0.0.1", "::1"})
DEFAULT_AGENT = "(default)"


@dataclass(frozen=True, slots=True, kw_only=True)
class Site:
    store: Workspace
    settings: Settings
    public_url: str | None = None
    """Where browsers find it, if that is not where it listens."""
    provider: Provider | None = None
    jobs: Jobs = field(init=False)
    allowances: Allowances = field(default_factory=Allowances)
    uploads: Uploads = field(default_factory=Uploads)
    _seen_users: threading.Event = field(default_factory=threading.Event, init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "jobs", Jobs(self.store))

    @property
    def sign_in(self) -> bool:
        """On from the workspace's first user, and then for good, since users are never deleted."""
        if not self._seen_users.is_set() and has_users(self.store):
            self._seen_users.set()
        return self._seen_users.is_set()

    @property
    def hosts(self) -> frozenset[str]:
        """The names under which it may be asked for."""
        public = urlsplit(self.public_url or "").hostname
        return LOOPBACK_HOSTS | {public} if public else LOOPBACK_HOSTS

    @property
    def is_https(self) -> bool:
        return (self.public_url or "").startswith("https:")

    @property
    def judges(self) -> list[str]:
        """All that a browser may pick from. The default comes first."""
        return list(dict.fromkeys([self.settings.judge, *self.settings.judges, "local"]))

    @property
    def agents(self) -> dict[str, str]:
        """By what a browser calls them. The default may be an address with a key in it."""
        named = {name: name for name in self.settings.agents}
        default = self.settings.agent
        if default is None or default in (NO_AGENT, *named):
            return named
        return {DEFAULT_AGENT: default} | named
