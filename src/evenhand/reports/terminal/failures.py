"""Kinds of failure, for a terminal."""

from collections.abc import Iterator, Mapping

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from evenhand.domain.cost import Cost
from evenhand.domain.failure import OTHER
from evenhand.domain.fix import Fix
from evenhand.domain.wording import counted, listed
from evenhand.reports import cost_words, failure_words
from evenhand.reports.terminal.layout import BLANK, heading, labelled
from evenhand.reports.text import one_line
from evenhand.workflows.results.failures import FailureCounts, Failures

_CASES_LISTED = 8


def render_failures(found: Failures, options: Mapping[str, object]) -> RenderableType:
    """`options` are those that the user gave, and must give again to go on."""
    parts: list[RenderableType] = []
    for counts in found.counts:
        parts.append(heading(failure_words.headline(counts), f"run {found.run}"))
        parts += [*map(Text, failure_words.caveats(counts)), BLANK, _kinds(found, counts)]
    if not found.counts:
        parts.append(Text(f"Run {found.run} checked no case, so nothing is known of its failures."))
    return Group(*parts, labelled(*_closing(found, options)))


def _kinds(found: Failures, counts: FailureCounts) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(justify="right", style="bold")
    table.add_column(overflow="fold")
    for kind in (one for one in found.kinds if one.rubric == counts.rubric):
        title = heading(kind.name, failure_words.share(kind, counts))
        cases = Text(listed((one_line(case, 40) for case in kind.cases), _CASES_LISTED), "dim")
        lines = [title, Text(one_line(kind.description, 1000)), *([cases] if kind.cases else [])]
        table.add_row(f"{len(kind.cases):,}", Group(*lines, BLANK))
    return table


def _closing(found: Failures, options: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    if found.not_checked:
        yield "Left out", f"{counted(found.not_checked, 'result')} with an error, or not yet run."
    if found.dry_run:
        calls = f"about {counted(found.calls, 'call')}: {cost_words.foreseen(found.usd)}"
        yield "Dry run", f"Sorting would take {calls if found.calls else 'no call'}."
    elif found.calls:
        yield "Cost", f"{counted(found.calls, 'call')}, {cost_words.amount(Cost(found.usd))}."
    largest = next((kind for kind in found.kinds if kind.cases and kind.name != OTHER), None)
    if name := found.saved_rubric:
        yield "Saved", f"The pass/fail rubric {name}."
        yield "Next", str(Fix("Try it on this run", "rerun", found.run, rubric=name))
    elif found.unsorted and (found.calls or found.dry_run):
        advice = "Sort them" if found.dry_run else f"Go on with the {found.unsorted:,} left"
        yield "Next", str(Fix(advice, "failures", found.run, **options))
    elif largest:
        yield "Next", str(Fix("Read a case", "explain", largest.cases[0], run=found.run))
