"""What a gateway tells beside an answer: what it charged, and who or what really answered."""

import re
from collections.abc import Mapping
from contextlib import suppress

from evenhand.calls.model_client import Reply
from evenhand.domain.cost import total
from evenhand.domain.events import Listener

_MOST_MODELS_NAMED = 5


def charged(reply: Reply) -> float | None:
    """In dollars, if LiteLLM or OpenRouter says. They know the model behind an alias."""
    if _is_replayed(reply.headers):
        return 0.0
    with suppress(KeyError, ValueError):
        # It writes 0 for a model whose price it does not know.
        return _amount(float(reply.headers["x-litellm-response-cost"])) or None
    usage = reply.document.get("usage")
    if not isinstance(usage, dict) or not usage.keys() & {"is_byok", "cost_details"}:
        return None
    details = usage.get("cost_details")
    upstream = details.get("upstream_inference_cost") if isinstance(details, dict) else None
    if usage.get("is_byok", bool(upstream)):
        # With the user's own key for the provider, `cost` is only OpenRouter's fee.
        return total(_amount(usage.get("cost")), _amount(upstream))
    return _amount(usage.get("cost"))


class SubstitutionWatch:
    """Says, once for each, when an answer came from a gateway's cache or from another model."""

    def __init__(self, name: str, expected_model: str | None, listener: Listener) -> None:
        self._name, self._expected, self._listener = name, expected_model, listener
        self._models: list[str] = []
        self._saw_replay = False

    def see(self, model: str | None, headers: Mapping[str, str]) -> None:
        if _is_replayed(headers) and not self._saw_replay:
            self._saw_replay = True
            self._listener.notice(
                f"{self._name} answered from the gateway's cache, so repeats and probes would make "
                "the judge look steadier than it is. Turn that cache off to measure it."
            )
        if not model or model in self._models or len(self._models) >= _MOST_MODELS_NAMED:
            return
        self._models.append(model)
        if len(self._models) > 1:
            self._listener.notice(
                f"{self._name} was answered by both {self._models[0]} and {model}, which may grade "
                "differently. If a gateway falls back to other models, turn that off."
            )
        elif self._expected and not _alike(self._expected, model):
            self._listener.notice(f"{self._name} was answered by a model that is called {model}.")


def _is_replayed(headers: Mapping[str, str]) -> bool:
    return bool(headers.get("x-litellm-cache-key"))


def _amount(value: object) -> float | None:
    return float(value) if isinstance(value, int | float) and 0 <= value < 10**6 else None


def _alike(asked: str, reported: str) -> bool:
    """A server may add a date, a folder or a size to a name, or drop its maker."""
    one, other = (re.sub(r".*/|[\W_]", "", name.lower()) for name in (asked, reported))
    return one in other or other in one
