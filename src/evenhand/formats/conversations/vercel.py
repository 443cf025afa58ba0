"""The parts of the Vercel AI SDK's messages, as traces hold them."""

from evenhand.formats.conversations.loose_json import Object, dig, first, text_of
from evenhand.formats.conversations.transcript import PartReader, Transcript


def _read_call(part: Object, transcript: Transcript) -> None:
    transcript.call(part.get("toolName"), first(part, "input", "args"), part.get("toolCallId"))


def _read_result(part: Object, transcript: Transcript) -> None:
    output = first(part, "output", "result")
    is_wrapped = isinstance(output, dict) and output.keys() == {"type", "value"}
    is_error = is_wrapped and text_of(dig(output, "type")).startswith("error")
    transcript.result(
        output["value"] if is_wrapped else output,
        part.get("toolCallId"),
        part.get("toolName"),
        failed=is_error or part.get("isError") is True,
    )


PARTS: dict[str, PartReader] = {"tool-call": _read_call, "tool-result": _read_result}
