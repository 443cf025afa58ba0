"""The wire formats: how a request is written, and how its reply is read."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from evenhand.domain.cost import Tokens
from evenhand.domain.judgement import Prompt
from evenhand.judges.hosted.dialect import Dialect
from evenhand.judges.hosted.reply import is_one_object

Json = dict[str, Any]

# Gemini writes "content_filter: SAFETY", and gateways pass on the bare word.
_FILTERED = re.compile(
    r"content_filter|safety|prohibited|recitation|blocklist|spii|sensitive", re.I
)
_AT_LIMIT = ("length", "max_tokens", "model_length")


@dataclass(frozen=True, slots=True, kw_only=True)
class Completion:
    text: str
    ending: str | None
    """None if the model finished. Else "length", "refusal", or the API's word."""
    model: str | None
    tokens: Tokens

    @property
    def filtered(self) -> bool:
        return bool(self.ending and _FILTERED.match(self.ending))


class Api(Protocol):
    def request(self, prompt: Prompt, schema: Json, max_tokens: int, dialect: Dialect) -> Json:
        """The body, but for the model's name."""

    def read(self, document: Json) -> Completion | None:
        """None if the document is not this API's."""


def parameters_of(max_tokens: int, dialect: Dialect) -> Json:
    """What a request in this dialect sets, for the record."""
    return {**_sampling(max_tokens, dialect), "format": dialect.format or "text"} | _context(
        dialect
    )


class ChatCompletions:
    def request(self, prompt: Prompt, schema: Json, max_tokens: int, dialect: Dialect) -> Json:
        body = _sampling(max_tokens, dialect)
        if dialect.format == "json_schema":
            named = {"name": "answer", "strict": True, "schema": schema}
            body["response_format"] = {"type": "json_schema", "json_schema": named}
        elif dialect.format:
            body["response_format"] = {"type": dialect.format}
        body["messages"] = _messages(prompt, dialect)
        return body

    def read(self, document: Json) -> Completion | None:
        choices = document.get("choices")
        if not choices or not isinstance(choices, list):
            return None
        choice, usage = _mapping(choices[0]), _mapping(document.get("usage"))
        message = _mapping(choice.get("message"))
        refusal, finish = _text(message.get("refusal")), _text(choice.get("finish_reason"))
        # Compatible servers have words of their own for a normal end, such as "eos".
        ending = finish if _FILTERED.match(finish) else None
        return Completion(
            text=refusal or _answer(message),
            ending="refusal" if refusal else "length" if finish.lower() in _AT_LIMIT else ending,
            model=_text(document.get("model")) or None,
            tokens=_chat_tokens(usage),
        )


class Messages:
    def request(self, prompt: Prompt, schema: Json, max_tokens: int, dialect: Dialect) -> Json:
        body = _sampling(max_tokens, dialect)
        if dialect.format:
            body["output_config"] = {"format": {"type": "json_schema", "schema": schema}}
        if dialect.system_message:
            cached = {"cache_control": {"type": "ephemeral"}}
            body["system"] = [{"type": "text", "text": prompt.instructions, **cached}]
        body["messages"] = _user(prompt, dialect)
        return body

    def read(self, document: Json) -> Completion | None:
        if not isinstance(document.get("content"), list):
            return None
        stop, usage = _text(document.get("stop_reason")), _mapping(document.get("usage"))
        read = _count(usage, "cache_read_input_tokens")
        written = _count(usage, "cache_creation_input_tokens")
        return Completion(
            text=_text(document["content"]),
            ending={"end_turn": None, "max_tokens": "length"}.get(stop, stop or "no reason"),
            model=_text(document.get("model")) or None,
            tokens=Tokens(
                _count(usage, "input_tokens") + read + written,
                _count(usage, "output_tokens"),
                read,
                written,
            ),
        )


class OllamaChat:
    """Its own API, since the compatible one cuts a long prompt and cannot be told not to."""

    def request(self, prompt: Prompt, schema: Json, max_tokens: int, dialect: Dialect) -> Json:
        body: Json = {"stream": False, "truncate": False, "shift": False}
        body["options"] = _sampling(max_tokens, dialect) | _context(dialect)
        if dialect.format:
            body["format"] = schema if dialect.format == "json_schema" else "json"
        body["messages"] = _messages(prompt, dialect)
        return body

    def read(self, document: Json) -> Completion | None:
        if not document.get("done") or not (message := _mapping(document.get("message"))):
            return None
        return Completion(
            text=_answer(message),
            ending="length" if document.get("done_reason") == "length" else None,
            model=_text(document.get("model")) or None,
            tokens=Tokens(_count(document, "prompt_eval_count"), _count(document, "eval_count")),
        )


def _answer(message: Mapping[str, object]) -> str:
    """Where a schema binds a model's thinking too, its answer is all that the thinking holds."""
    if (content := _text(message.get("content"))).strip():
        return content
    for name in ("reasoning_content", "reasoning", "thinking"):
        if is_one_object(thought := _text(message.get(name))):
            return thought
    return content


def _chat_tokens(usage: Mapping[str, object]) -> Tokens:
    given, details = _count(usage, "prompt_tokens"), _mapping(usage.get("prompt_tokens_details"))
    # The second names are DeepSeek's and LiteLLM's.
    read = _count(details, "cached_tokens") or _count(usage, "prompt_cache_hit_tokens")
    written = _count(details, "cache_write_tokens") or _count(usage, "cache_creation_input_tokens")
    # Gemini counts hidden reasoning in the total alone, and charges for it as output.
    output = max(_count(usage, "completion_tokens"), _count(usage, "total_tokens") - given)
    read = min(read, given)
    return Tokens(given, output, read, min(written, given - read))


def _context(dialect: Dialect) -> Json:
    return {"num_ctx": dialect.context} if dialect.context else {}


def _sampling(max_tokens: int, dialect: Dialect) -> Json:
    body: Json = {"temperature": 0} if dialect.temperature else {}
    if dialect.limit:
        body[dialect.limit] = dialect.room or max_tokens
    return body


def _messages(prompt: Prompt, dialect: Dialect) -> list[Json]:
    system = [{"role": "system", "content": prompt.instructions}]
    return (system if dialect.system_message else []) + _user(prompt, dialect)


def _user(prompt: Prompt, dialect: Dialect) -> list[Json]:
    text = prompt.case if dialect.system_message else f"{prompt.instructions}\n\n{prompt.case}"
    return [{"role": "user", "content": text}]


def _mapping(value: object) -> Mapping[str, object]:
    return value if isinstance(value, dict) else {}


def _text(content: object) -> str:
    """A string, or the text among a list of blocks, which may include thinking."""
    if isinstance(content, list):
        blocks = map(_mapping, content)
        return "".join(_text(block.get("text")) for block in blocks if block.get("type") == "text")
    return content if isinstance(content, str) else ""


def _count(usage: Mapping[str, object], name: str) -> int:
    count = usage.get(name)
    return count if isinstance(count, int) and 0 < count < 10**8 else 0
