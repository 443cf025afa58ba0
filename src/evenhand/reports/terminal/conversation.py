"""A conversation as a chat, with its system prompt and each tool call folded to one line."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from evenhand.domain.conversation import Scope, Turn
from evenhand.formats.transcript import Entry, transcript
from evenhand.reports.text import one_line, printable

_LABELS = {"system": "System", "user": "User", "agent": "Agent"}
_ARGUMENTS = 24


def render_chat(turns: Sequence[Turn], scope: Scope, *, unfolded: bool = False) -> RenderableType:
    table = Table.grid(padding=(0, 1), expand=True)
    table.add_column(style="dim", justify="right", no_wrap=True)
    table.add_column(style="bold", no_wrap=True)
    table.add_column(ratio=1, overflow="fold")
    for entry in transcript(turns, scope):
        if entry.role == "user" and table.rows:
            table.add_row()
        for row in _in_full(entry) if unfolded or entry.turn.is_spoken else [_folded(entry)]:
            table.add_row(*row)
    return table


def _in_full(entry: Entry) -> Iterator[tuple[str, Text, Text]]:
    for one in filter(None, (entry, entry.result)):
        text = Text(printable(one.text.strip()) or "(empty)", "cyan" * (one.role == "user"))
        if one.role not in _LABELS:
            text = Text.assemble((one_line(one.turn.speaker), "bold"), "\n", text)
        if one.graded:
            text = Text.assemble(("The answer to grade:\n", "bold"), text)
        yield str(one.number), Text(_LABELS.get(one.role, "Tool")), text


def _folded(entry: Entry) -> tuple[str, Text, Text]:
    line = Text(style="dim", no_wrap=True, overflow="ellipsis")
    result = entry.result or (entry if entry.role == "tool_result" else None)
    if entry.role == "system":
        line.append(one_line(entry.gist))
    else:
        arguments = "" if result is entry else f"({one_line(entry.gist, _ARGUMENTS)})"
        line.append(f"{one_line(entry.turn.tool or 'A tool', 60)}{arguments} → ")
        if result and result.turn.failed:
            line.append("failed: ", "red")
        line.append((one_line(result.gist) or "(empty)") if result else "no result was recorded")
    return entry.numbers, Text(_LABELS.get(entry.role, "Tool")), line
