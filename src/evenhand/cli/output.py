"""Results go to standard output; progress, notices and errors to standard error."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TaskID,
    TextColumn,
    TimeRemainingColumn,
)
from rich.segment import Segment
from rich.text import Text

from evenhand.domain.events import Listener
from evenhand.domain.reading import Reading, describe
from evenhand.reports.text import printable

T = TypeVar("T")
WIDEST = 110
SECONDS_BETWEEN_LOG_LINES = 10


def console(*, stderr: bool = False) -> Console:
    """It reads no markup or emoji codes in plain strings, since they may be users' text."""
    screen = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    screen.width = min(screen.width, WIDEST)
    return screen


def show(result: T, render: Callable[[T], RenderableType], as_json: bool) -> None:
    if as_json:
        from evenhand.reports.json import json_pieces

        sys.stdout.writelines(json_pieces(result))
    else:
        rendered = render(result)
        console().print(Unpadded(printable(rendered) if isinstance(rendered, str) else rendered))


@dataclass(frozen=True, slots=True)
class Unpadded:
    """Tables fill each line to the screen's edge, which would end up in logs and pasted text."""

    content: RenderableType

    def __rich_console__(self, screen: Console, options: ConsoleOptions) -> RenderResult:
        for line in Segment.split_lines(screen.render(self.content, options)):
            while line and not line[-1].text.strip(" "):
                line.pop()
            if line:
                line[-1] = Segment(line[-1].text.rstrip(" "), line[-1].style)
            yield from (*line, Segment.line())


def complain(message: str) -> None:
    line = Text.assemble(("Error: ", "bold red"), printable(message))
    console(stderr=True).print(line, soft_wrap=True)


class TerminalListener(Listener):
    """Draws progress bars on a terminal, and writes a line now and then into a log."""

    def __init__(self, bars: Progress) -> None:
        self._bars = bars
        self._tasks: dict[str, TaskID] = {}
        self._said: set[str] = set()
        self._lock = threading.Lock()
        self._next_log_line = time.monotonic() + SECONDS_BETWEEN_LOG_LINES

    def notice(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            line = Text.assemble(("Note: ", "yellow"), printable(message))
            self._bars.console.print(line, soft_wrap=True)

    def reading(self, reading: Reading) -> None:
        self._bars.console.print(Text(printable(describe(reading)), "dim"), soft_wrap=True)

    def progress(self, task: str, done: int, total: int) -> None:
        with self._lock:
            if self._bars.console.is_terminal:
                if task not in self._tasks:
                    self._bars.start()
                    self._tasks[task] = self._bars.add_task(printable(task), total=total)
                self._bars.update(
                    self._tasks[task], completed=done, total=total, visible=done < total
                )
            elif time.monotonic() >= self._next_log_line:
                self._next_log_line = time.monotonic() + SECONDS_BETWEEN_LOG_LINES
                self._bars.console.print(f"{printable(task)}: {done:,} of {total:,}")


@contextmanager
def listening() -> Iterator[Listener]:
    """A listener for one workflow. Its bars go when the work ends."""
    bars = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=5,
    )
    stdout = sys.stdout
    # A Python agent may print, and standard output is for the result alone.
    sys.stdout = sys.stderr
    try:
        yield TerminalListener(bars)
    finally:
        sys.stdout = stdout
        if bars.live.is_started:
            bars.stop()
