"""The optional parameters of a request, and how to give way when a model rejects one."""

import re
from dataclasses import dataclass, replace
from typing import Literal

_OTHER_LIMIT = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
_ABOUT_FORMAT = re.compile(
    r"response.format|output_config|schema|json.(object|mode)|structured.output|grammar"
)
_ABOUT_SYSTEM = re.compile(r"\bsystem\W* (role|message|prompt)|role.*'system'|developer instruc")
_ABOUT_REPLY_SIZE = re.compile(
    r"max_(completion_|new_)?tokens|output tokens|in the (completion|output)"
)
_CONTEXT = re.compile(r"maximum context length is (\d+)")
_PROMPT = re.compile(r"(?<!at least )\b(\d+) (?:input tokens|in the messages|of text input)")
_LEAST_ROOM = 16
_LONGER_CONTEXTS = (4096, 8192, 16_384, 32_768)
"""No further, since a context takes memory. A server whose own is longer keeps it."""

Format = Literal["json_schema", "json_object"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Dialect:
    """Each tuple holds the choices still open, best first. An empty one sends nothing."""

    temperature: bool
    limits: tuple[str, ...]
    formats: tuple[Format, ...]
    system_message: bool = True
    needs_limit: bool = False
    room: int | None = None
    """A lower token limit, for one call whose prompt leaves too little of the context."""
    sets_context: bool = False
    context: int | None = None
    """Its length in tokens, once the server's own has proved too short."""

    @property
    def limit(self) -> str | None:
        return self.limits[0] if self.limits else None

    @property
    def format(self) -> Format | None:
        return self.formats[0] if self.formats else None

    def yielding_to(self, complaint: str) -> "Dialect | None":
        """Without the parameter that a rejection names. None if it names none that can go."""
        if self.temperature and "temperature" in complaint:
            return replace(self, temperature=False)
        if self.limit and self.limit in complaint and not self.needs_limit:
            return replace(self, limits=self.limits[1:])
        if self.format and _ABOUT_FORMAT.search(complaint):
            return replace(self, formats=self.formats[1:])
        if self.system_message and _ABOUT_SYSTEM.search(complaint):
            return replace(self, system_message=False)
        return None

    def fitted(self, complaint: str, prompt_tokens: int, max_tokens: int) -> "Dialect | None":
        """After a request was too large. None if it cannot be made to fit."""
        if self.sets_context:
            least = max(prompt_tokens, self.context or 0)
            longer = next((size for size in _LONGER_CONTEXTS if size > least), None)
            return replace(self, context=longer) if longer else None
        if not (self.limit and _ABOUT_REPLY_SIZE.search(complaint)):
            return None
        asked = self.room or max_tokens
        context, prompt = _CONTEXT.search(complaint), _PROMPT.search(complaint)
        left = int(context[1]) - int(prompt[1]) if context and prompt else asked
        room = left if left < asked else asked // 2
        return replace(self, room=room) if room >= _LEAST_ROOM else None

    def guesses(self) -> list["Dialect"]:
        """What to try when a rejection names nothing, as a gateway's may. Least change first."""
        temperatures = (True, False) if self.temperature else (False,)
        limits = (self.limits, self.limits[1:]) if len(self.limits) > 1 else (self.limits,)
        formats = (self.formats, ()) if self.formats else ((),)
        return [
            replace(self, temperature=temperature, limits=limit, formats=format_)
            for format_ in formats
            for temperature in temperatures
            for limit in limits
        ][1:]

    def differences_from(self, first: "Dialect") -> list[str]:
        """For a user to read."""
        changes = []
        if self.temperature != first.temperature:
            changes.append("no temperature (so answers may vary more)")
        if self.limit != first.limit:
            changes.append(
                f"{self.limit} in place of {first.limit}" if self.limit else "no token limit"
            )
        if self.format != first.format:
            changes.append("JSON mode in place of a schema" if self.format else "no schema")
        if self.system_message != first.system_message:
            changes.append("the instructions in the user's message")
        if self.context != first.context:
            changes.append(f"a context of {self.context:,} tokens")
        return changes


def chat_completions_dialect(limit: str) -> Dialect:
    return Dialect(
        temperature=True,
        limits=(limit, _OTHER_LIMIT[limit]),
        formats=("json_schema", "json_object"),
    )


OLLAMA_DIALECT = Dialect(
    temperature=True,
    limits=("num_predict",),
    formats=("json_schema", "json_object"),
    needs_limit=True,
    sets_context=True,
)

# Anthropic's current API has no temperature.
MESSAGES_DIALECT = Dialect(
    temperature=False, limits=("max_tokens",), formats=("json_schema",), needs_limit=True
)
