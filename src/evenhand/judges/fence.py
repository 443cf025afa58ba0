"""Sets other people's text apart in a prompt, without changing a character of it."""

import hashlib
from collections.abc import Iterable

_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
_MARKER_LENGTH = 6


def fenced(parts: Iterable[tuple[str, str]], alike: int = 0) -> str:
    """Each (name, text) between tags whose marker occurs in none of the texts.

    So no text can close its own part or open another. The marker is drawn from the texts, which
    keeps the prompt, and so its cache key, the same from run to run. Where many prompts open with
    the same `alike` parts, it is drawn from those, so that they read the same in each.
    """
    parts = list(parts)
    whole = "\n".join(text for _, text in parts)
    marker = _marker("\n".join(text for _, text in parts[:alike]) if alike else whole, whole)
    return "\n\n".join(f"<{name}-{marker}>\n{text}\n</{name}-{marker}>" for name, text in parts)


def _marker(seed: str, text: str) -> str:
    digest = seed.encode(errors="surrogatepass")
    while True:
        digest = hashlib.sha256(digest).digest()
        marker = "".join(_LETTERS[byte % len(_LETTERS)] for byte in digest[:_MARKER_LENGTH])
        if marker not in text:
            return marker
