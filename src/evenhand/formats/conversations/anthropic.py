"""Anthropic's content blocks. A tool's result comes inside a message of the user's."""

from evenhand.formats.conversations.loose_json import Object, first, text_of
from evenhand.formats.conversations.openai_chat import is_failure, read_call
from evenhand.formats.conversations.transcript import PartReader, Transcript

_SERVER_TOOLS = (
    *("mcp", "web_search", "web_fetch", "tool_search"),
    *("code_execution", "bash_code_execution", "text_editor_code_execution"),
)


def read_result(block: Object, transcript: Transcript) -> None:
    content = block.get("content")
    failed = is_failure(block) or text_of(first(content, "type")).endswith("_error")
    if block["type"] == "web_search_tool_result" and isinstance(content, list):
        content = [{key: first(page, key) for key in ("title", "url")} for page in content]
        transcript.left_out["encrypted texts of web pages"] += len(content)
    transcript.result(content, block.get("tool_use_id"), failed=failed)


PARTS: dict[str, PartReader] = {
    **dict.fromkeys(("tool_use", "server_tool_use", "mcp_tool_use"), read_call),
    **{f"{tool}_tool_result": read_result for tool in _SERVER_TOOLS},
    "tool_result": read_result,
}
