"""Pieces of layout that several reports share."""

import re
import textwrap
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.table import Table
from rich.text import Text

from evenhand.reports.text import one_line, printable

BLANK = Text()
_COMMAND = re.compile(r"`evenhand [^`]*`")
_UNBREAKABLE = "\N{NO-BREAK SPACE}"


def heading(title: str, aside: str = "") -> Text:
    return Text.assemble((printable(title), "bold"), (f"  {printable(aside)}" * bool(aside), "dim"))


def clipped(text: str | None, style: str = "") -> Text:
    """One line, which ends in an ellipsis where the screen does."""
    return Text(one_line(text), style=style, no_wrap=True, overflow="ellipsis")


def labelled(*rows: tuple[str | Text, RenderableType]) -> Table:
    """Labels on the left, and text that wraps beside them."""
    table = Table.grid(padding=(0, 1), expand=True)
    table.add_column(style="bold", no_wrap=True)
    table.add_column(ratio=1, overflow="fold")
    for label, value in rows:
        table.add_row(_safe(label), _Step(str(value)) if label == "Next" else _safe(value))
    return table


def plain_table(*headings: str, right: tuple[str, ...] = (), fill: str | None = None) -> Table:
    """Columns with no rules. The one named by `fill` takes the width that is left."""
    table = Table(box=None, pad_edge=False, header_style="dim", expand=fill is not None)
    for title in headings:
        table.add_column(
            Text(title),
            justify="right" if title in right else "left",
            ratio=1 if title == fill else None,
            max_width=None if title == fill else 32,
            no_wrap=title != fill,
        )
    return table


@dataclass(frozen=True, slots=True)
class _Step:
    """Its commands each stay on one line, so that they can be copied."""

    words: str

    def __rich_console__(self, screen: Console, options: ConsoleOptions) -> RenderResult:
        joined = _COMMAND.sub(lambda m: m[0].replace(" ", _UNBREAKABLE), printable(self.words))
        lines = textwrap.wrap(
            joined, max(options.max_width, 1), break_on_hyphens=False, break_long_words=False
        )
        yield Text("\n".join(lines).replace(_UNBREAKABLE, " "))


def _safe(value: RenderableType) -> RenderableType:
    return Text(printable(value)) if isinstance(value, str) else value
