"""Features whose libraries are an extra, and the command that installs each."""

import json
import sys
from importlib.util import find_spec
from typing import Literal

from evenhand.domain.errors import EvenhandError

Extra = Literal["azure", "copilot-studio", "pandas", "postgres", "server"]

# A package stands before its modules, since looking for a module imports its package.
_MODULES: dict[Extra, tuple[str, ...]] = {
    "azure": ("azure", "azure.identity"),
    "copilot-studio": ("msal", "microsoft_agents", "microsoft_agents.copilotstudio"),
    "pandas": ("pandas",),
    "postgres": ("psycopg",),
    "server": ("argon2", "authlib", "dbos"),
}


def require_extra(extra: Extra, feature: str) -> None:
    """`feature` opens the message, as in "Sign-in"."""
    if not all(map(find_spec, _MODULES[extra])):
        raise EvenhandError(f"{feature} needs the {extra} extra. {_how_to_install(extra)}")


def _how_to_install(extra: Extra) -> str:
    """From where evenhand itself came, which installers record (PEP 610)."""
    from importlib.metadata import distribution

    installed = distribution("evenhand")
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    source = f" @ {origin['url']}" if origin else ""
    if repository := origin.get("vcs_info"):
        url = origin["url"].replace("file:///", "file://localhost/")  # pip 23 wants a host here
        source = f" @ {repository['vcs']}+{url}@{repository['commit_id']}"
    in_folder = "dir_info" in origin
    command = (
        f'pip install ".[{extra}]"' if in_folder else f'pip install "evenhand[{extra}]{source}"'
    )
    if (installed.read_text("INSTALLER") or "").strip() == "uv":
        # Its environments have no pip, and are seldom the active one.
        command = f'uv {command} --python "{sys.prefix}"'
    return f"In evenhand's folder, run: {command}" if in_folder else f"Run: {command}"
