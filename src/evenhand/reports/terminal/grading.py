"""What a rater sees while grading in the terminal."""

from collections.abc import Iterable, Sequence

from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.text import Text

from evenhand.domain.conversation import Scope
from evenhand.domain.grading import GradingItem, Progress
from evenhand.domain.response import Response
from evenhand.domain.wording import counted
from evenhand.formats.rubric_outline import response_outline, rubric_outline
from evenhand.reports.terminal.conversation import render_chat
from evenhand.reports.terminal.layout import BLANK, heading, labelled
from evenhand.reports.text import one_line, printable
from evenhand.workflows.grading.workbook import ReadSheet, WrittenSheet


def render_rubric(item: GradingItem, *, examples: bool) -> RenderableType:
    passages = rubric_outline(item.rubric, examples=examples)
    rows = ((f"{one_line(title, 30)} ", text) for title, text in passages)
    return Group(BLANK, heading(item.rubric_label), labelled(*rows))


def render_response(response: Response, scope: Scope, *, unfolded: bool = False) -> RenderableType:
    parts: list[RenderableType] = []
    for title, text in response_outline(response, scope):
        if title == "Conversation":
            chat = render_chat(response.conversation, scope, unfolded=unfolded)
            graded = "all of it" if scope is Scope.CONVERSATION else "the agent's last answer"
            parts += [heading(title, f"grade {graded}"), chat, BLANK]
        elif text or title == "Response":
            parts += [heading(title), Text(printable(text) or "(empty)", overflow="fold"), BLANK]
    return Group(*parts)


def render_item(item: GradingItem, number: int, total: int, *, read: bool) -> RenderableType:
    """A response that has just been `read`, for another criterion, is not shown again."""
    title = f"{number:,} of {total:,}: case {one_line(item.response.case, 40)}, {item.rubric_label}"
    parts: list[RenderableType] = [BLANK, Rule(Text(one_line(title)), align="left")]
    if not read:
        parts.append(render_response(item.response, item.rubric.scope))
    if item.own:
        given = item.rubric.scale.show(item.own.grade)
        parts.append(labelled((f"You gave {given}.", item.own.reason or "")))
    return Group(*parts)


def render_progress(progress: Progress, next_step: str) -> str:
    done = f"You have graded {progress.graded:,} of {progress.total:,}."
    if progress.graded < progress.total:
        return f"{done} Run the same command to go on."
    return f"{done} {next_step}"


def render_written(sheets: Sequence[WrittenSheet], read_back_with: str) -> str:
    lines = [f"Wrote {one.file}: {counted(one.items, 'item')} for {one.rater}." for one in sheets]
    return "\n".join([*lines, f"Once filled in: {read_back_with}"])


def render_read(sheets: Iterable[ReadSheet]) -> str:
    return "\n".join(f"{one.file}: {one.account}" for one in sheets)
