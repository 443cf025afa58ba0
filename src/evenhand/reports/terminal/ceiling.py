"""The judge beside each rater, and the responses that raters dispute."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from evenhand.domain.alignment import FEWEST_CASES
from evenhand.domain.result import Result
from evenhand.domain.scale import ONE_TO_FIVE, Scale
from evenhand.domain.wording import counted, listed
from evenhand.reports.terminal.layout import clipped, heading, plain_table
from evenhand.reports.text import decimal, one_line, percent
from evenhand.stats.ceiling import Ceiling, Closeness

_MOST_RATERS_SHOWN = 6
_FIGURES = ("Cases", "Exact", "Linear", "Weighted kappa")


def render_ceiling(ceiling: Ceiling, scale: Scale) -> RenderableType:
    figures = ("Cases", "Agreement", "Kappa") if scale.pass_fail else _FIGURES
    table = plain_table("Rater / judge", *figures, right=figures)
    for row in ceiling.raters[:_MOST_RATERS_SHOWN]:
        table.add_row(clipped(row.name), f"{row.cases:,}", *_beside(row.rater, row.judge, scale))
    everyone = f"All {len(ceiling.raters):,} raters"
    pooled = _beside(ceiling.people, ceiling.judge, scale)
    table.add_row(everyone, f"{ceiling.cases:,}", *pooled, style="bold")
    title = heading("Human ceiling", "each rater and the judge, against the other raters")
    return Group(title, table, Text(ceiling_reading(ceiling)))


def ceiling_reading(ceiling: Ceiling) -> str:
    if ceiling.reached is None:
        return f"Too little to go on: it takes {FEWEST_CASES} varied cases with two raters each."
    if ceiling.reached:
        return (
            "On these cases the judge is as close to the raters as they are to each other. "
            "To go further, calibrate the raters: evenhand calibrate start"
        )
    closer = "a little closer" if ceiling.replaces_rater else "closer"
    return f"On these cases the raters are {closer} to each other than the judge is to them."


def render_disputes(results: Sequence[Result]) -> RenderableType:
    """Takes the disputed results of one rubric."""
    cases = list(dict.fromkeys(one_line(result.case, 30) for result in results))
    scale = results[0].scale or ONE_TO_FIVE
    how = "disagree" if scale.span == 1 else f"are {scale.major_gap_in_words} or more grades apart"
    return Text(
        f"Raters {how} on {counted(len(cases), 'case')}: {listed(cases)}. "
        "For their grades and reasons: evenhand agreement"
    )


def _beside(rater: Closeness, judge: Closeness, scale: Scale) -> tuple[str, ...]:
    cells = (
        f"{percent(rater.exact, 0)} / {percent(judge.exact, 0)}",
        f"{percent(rater.linear, 0)} / {percent(judge.linear, 0)}",
        f"{decimal(rater.weighted_kappa)} / {decimal(judge.weighted_kappa)}",
    )
    return cells[1:] if scale.pass_fail else cells
