"""What `init` wrote, and what to type next."""

from pathlib import Path

from rich.console import Group, RenderableType
from rich.text import Text

from evenhand.domain.wording import shell_word
from evenhand.reports.terminal.layout import BLANK, heading, labelled
from evenhand.reports.text import printable
from evenhand.workflows.project.init import (
    CONVERSATIONS,
    LIVE_CASES,
    SAMPLE_CASES,
    SAMPLE_RUBRIC,
    SETTINGS,
    Started,
)

_PURPOSES = {
    SAMPLE_RUBRIC: "a rubric: what a good response is, grade by grade",
    SAMPLE_CASES: "an agent's responses, with model-labelled grades where yours will go",
    LIVE_CASES: "cases to ask of the example agent",
    CONVERSATIONS: "tool calls to grade with --rubric task-completion",
    SETTINGS: "the default rubric, and the judge: the model that grades",
}


def started(result: Started) -> RenderableType:
    rows = [(f"Wrote {name} ", _PURPOSES[name]) for name in result.written]
    rows += [(f"Kept  {name} ", "it was already there") for name in result.kept]
    commands = [f"evenhand align {SAMPLE_CASES}"]
    if SETTINGS in result.kept:
        commands[0] += f" --rubric {SAMPLE_RUBRIC}"
    if result.folder.resolve() != Path.cwd().resolve():
        commands.insert(0, f"cd {shell_word(str(result.folder), 'FOLDER')}")
    return Group(
        labelled(*rows),
        BLANK,
        heading("Next, see how well the judge agrees with those grades:"),
        *(Text(f"  {printable(command)}") for command in commands),
    )
