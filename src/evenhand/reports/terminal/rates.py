"""Pass rates side by side: a run's slices, and a rubric's runs."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from evenhand.domain.alignment import Interval
from evenhand.domain.wording import listed
from evenhand.reports import rate_words as words
from evenhand.reports.advice import VERDICTS
from evenhand.reports.gate_words import closeness_column
from evenhand.reports.rate_words import RateRow
from evenhand.reports.terminal.layout import BLANK, clipped, heading, labelled, plain_table
from evenhand.reports.text import one_line, percent, percent_interval
from evenhand.workflows.results.report import RunReport
from evenhand.workflows.results.trend import Trend

_BAR = 15


def render_slices(report: RunReport, *, hide: bool) -> Iterator[RenderableType]:
    """With `hide`, only what comes from the cases that people have graded."""
    by = report.by or ""
    for name, slices in report.slices.items():
        rows, period = words.slice_rows(slices), words.period_of(by)
        order = "" if hide else "earliest first" if period else "worst first"
        yield BLANK
        yield heading(f"{one_line(name, 40)} by {one_line(by, 40)}", order)
        if hide:
            yield Text(
                "The pass rates could sway you until the run is graded. --reveal shows them."
            )
        else:
            yield labelled(("Verdict", words.slices_verdict(by, slices)))
            yield _rates(rows, {"week": "Week of"}.get(period or "", (period or "value").title()))
        if measured := words.measured_rows(slices):
            yield from (BLANK, _alignments(measured))


def render_trend(trend: Trend) -> Group:
    parts = [heading(one_line(trend.rubric, 60), "the pass rate of its testing runs"), BLANK]
    rows: list[tuple[str, str]] = [("Verdict", words.trend_verdict(trend))]
    if trend.left_out:
        rows.append(("Left out", f"Incomplete runs: {listed(map(str, trend.left_out))}."))
    chart = (BLANK, _rates(words.trend_rows(trend), "Date")) if trend.points else ()
    return Group(*parts, labelled(*rows), *chart)


def _rates(rows: Sequence[RateRow], label: str) -> Table:
    axis = f"0{'100%':>{_BAR - 1}}"
    columns = {
        "Run": any(row.run for row in rows),
        **dict.fromkeys((label, "Cases", "Passed", "95% interval", axis), True),
        "People": any(row.human for row in rows),
        "Note": any(row.notes for row in rows),
    }
    titles = [title for title, wanted in columns.items() if wanted]
    fill = "Note" if columns["Note"] else None
    table = plain_table(*titles, right=("Run", "Cases", "Passed"), fill=fill)
    for row in rows:
        people = row.human and (
            f"{percent(row.human.estimate, 0)} ({percent_interval(row.human.interval, 0)})"
        )
        cells: dict[str, RenderableType] = {
            "Run": str(row.run),
            label: Text(one_line(row.label, 24)),
            "Cases": f"{row.cases:,}",
            "Passed": Text("-" if row.rate is None else percent(row.rate, 0), "bold"),
            "95% interval": percent_interval(row.interval, 0),
            axis: Text(_bar(row.rate, row.interval), "red" if row.worse else ""),
            "People": people or "",
            "Note": Text(one_line("; ".join(row.notes)), "red" if row.worse else "yellow"),
        }
        table.add_row(*(cells[title] for title in titles))
    return table


def _bar(rate: float | None, interval: Interval | None) -> str:
    if rate is None or interval is None:
        return ""
    low, at, high = (round(value * (_BAR - 1)) for value in (interval[0], rate, interval[1]))
    return "".join("o" if n == at else "-" if low <= n <= high else " " for n in range(_BAR))


def _alignments(rows: Sequence[RateRow]) -> Table:
    scale = next(row.alignment.scale for row in rows if row.alignment)
    figures = ("Cases", closeness_column(scale), "Missed failures", "False alarms")
    table = plain_table("Against people", "Verdict", *figures, right=figures)
    for row in rows:
        if own := row.alignment:
            at = own.at_passing_grade
            table.add_row(
                clipped(one_line(row.label, 16)),
                VERDICTS[own.verdict],
                f"{own.cases:,}",
                f"{percent(own.linear, 0)}\n{percent_interval(own.intervals['linear'], 0)}",
                f"{at.missed_failures:,} of {at.people_failed:,}\n"
                f"{percent_interval(at.intervals['missed_failures'], 0)}",
                f"{at.false_alarms:,} of {at.people_passed:,}\n"
                f"{percent_interval(at.intervals['false_alarms'], 0)}",
            )
    return table
