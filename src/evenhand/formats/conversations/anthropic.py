"""Anthropic's content blocks. A tool's result comes inside a message of the user's."""

from evenhand.formats.conversations.loose_json import Object, first, text_of
from evenhand.formats.conversations.openai_chat import is_failure, read_call
from evenhand.formats.conversations.transcript import PartReader, Transcript


def read_result(block: Object, transcript: Transcript) -> None:
    content = block.get("content")
    failed = is_failure(block) or text_of(first(content, "type")).endswith("_error")
    if block["type"] == "web_search_tool_result" and isinstance(content, list):
        content = [{key: first(page, key) for key in ("title", "url")} for page in content]
        transcript.left_out["encrypted texts of web pages"] += len(content)
    transcript.result(content, block.get("tool_use_id"), failed=failed)


_CALLS = ("tool_use", "server_tool_use", "mcp_tool_use")
PARTS: dict[str, PartReader] = {**dict.fromkeys(_CALLS, read_call), "tool_result": read_result}
