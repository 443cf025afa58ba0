"""Slices and trends in words, and as the rows that the terminal and pages both draw."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from evenhand.domain.alignment import Alignment, Interval
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.spot_check import HumanPassRate
from evenhand.domain.wording import listed
from evenhand.reports.text import local_time, one_line, percent
from evenhand.workflows.results.columns import BLANK, PERIODS
from evenhand.workflows.results.slices import Slice
from evenhand.workflows.results.trend import RunPoint, Trend

_FEWEST_TO_COMPARE = 5

_FURTHER = "judge further from people"


@dataclass(frozen=True, slots=True, kw_only=True)
class RateRow:
    label: str
    cases: int
    rate: float | None
    interval: Interval | None
    human: HumanPassRate | None
    worse: bool
    notes: tuple[str, ...]
    alignment: Alignment | None = None
    run: int | None = None
    started: datetime | None = None
    changed: bool = False


def period_of(by: str) -> str | None:
    period = by.rpartition(":")[2].strip().lower()
    return period if ":" in by and period in PERIODS else None


def column_in_words(by: str) -> str:
    """Such as "week of asked" for `asked:week`."""
    return f"{period} of {by.rpartition(':')[0]}" if (period := period_of(by)) else by


def slice_rows(slices: Mapping[str, Slice]) -> list[RateRow]:
    return [
        RateRow(
            label=value,
            cases=one.cases,
            rate=one.pass_rate,
            interval=one.interval,
            human=one.human,
            worse=one.worse,
            notes=tuple(_notes(one, judge_worse=one.judge_worse)),
            alignment=one.alignment,
        )
        for value, one in slices.items()
    ]


def measured_rows(slices: Mapping[str, Slice]) -> list[RateRow]:
    """Those with an alignment, in an order and with notes that tell nothing of the pass rates."""
    return [
        replace(row, notes=tuple(note for note in row.notes if note == _FURTHER))
        for row in sorted(slice_rows(slices), key=lambda row: row.label)
        if row.alignment
    ]


def trend_rows(trend: Trend) -> list[RateRow]:
    return [
        RateRow(
            label=local_time(point.created_at)[:10],
            cases=point.cases,
            rate=point.pass_rate,
            interval=point.interval,
            human=point.human,
            worse=point.worse,
            notes=(*_notes(point), *_changes(point)),
            run=point.run,
            started=point.created_at,
            changed=bool(point.changes),
        )
        for point in trend.points
    ]


def slices_verdict(by: str, slices: Mapping[str, Slice]) -> str:
    def named(values: list[str]) -> str:
        return listed(one_line(value, 40) for value in values)

    if len(slices) == 1:
        return "Every case has the same value, so there is nothing to compare."
    period = period_of(by)
    said = f"No {period or 'value'} is worse than the rest by more than chance would explain."
    if all(one.cases < _FEWEST_TO_COMPARE for one in slices.values()):
        said += f" But each has under {_FEWEST_TO_COMPARE} cases, too few to show much."
    if worse := [value for value, one in slices.items() if one.worse]:
        said = f"Clearly worse than the rest: {named(worse)}."
        dated = [value for value, one in slices.items() if value != BLANK and one.cases]
        if period and worse == dated[-len(worse) :]:
            since = f"the week of {worse[0]}" if period == "week" else worse[0]
            said = f"The pass rate has been clearly lower since {since}."
    if further := [value for value, one in slices.items() if one.judge_worse]:
        said += f" The judge is clearly further from people on {named(further)}."
    return said


def trend_verdict(trend: Trend) -> Remark:
    if not trend.points:
        return Remark("None of its runs is complete.")
    last = trend.points[-1]
    now = f"Run {last.run} passed {percent(last.pass_rate, 0)}."
    if since := trend.worse_since:
        before = [point.run for point in trend.points if point.run < since][-1]
        as_samples = {"samples": True} if last.sample else {}
        return Remark(
            f"The pass rate has been clearly lower since run {since}. {now}",
            Fix("Compare it with the run before", "compare", before, since, **as_samples),
        )
    if len(trend.points) == 1:
        return Remark(now, "A trend needs more runs.")
    if last.changes:
        what = " and ".join(last.changes)
        return Remark(now, f"Its {what} changed, so earlier runs are no measure for it.")
    return Remark(now, "That is no lower than before, as far as chance lets one tell.")


def _notes(one: Slice | RunPoint, *, judge_worse: bool = False) -> Iterator[str]:
    if one.worse:
        yield "worse"
    if judge_worse:
        yield _FURTHER
    if one.errors:
        yield f"{one.errors:,} not checked"


def _changes(point: RunPoint) -> Iterator[str]:
    now = {"rubric": f" to {point.version}", "judge": f" to {point.judge}"}
    return (f"{what} changed{now.get(what, '')}" for what in point.changes)
