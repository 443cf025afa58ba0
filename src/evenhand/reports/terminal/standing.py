"""The team's standing, its trend over rounds, and drift."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from evenhand.domain.round import Kind
from evenhand.domain.wording import counted, listed
from evenhand.reports.terminal.layout import BLANK, clipped, heading, labelled, plain_table
from evenhand.reports.text import decimal, decimal_interval, one_line, percent, printable
from evenhand.stats.drift import FEWEST_EARLIER_ITEMS, RECENT_ITEMS
from evenhand.workflows.raters.calibration import CarryOver, Standing
from evenhand.workflows.raters.drift import DriftReport

DRIFT_WORDS = {
    "steady": "steady",
    "more_lenient": "more lenient",
    "stricter": "stricter",
    "apart": "moved apart from a colleague",
    "too_few_grades": "too few grades",
}
_NOTICEABLE_GAIN = 0.05


def render_standing(standing: Standing) -> RenderableType:
    parts: list[RenderableType] = [_verdict(standing)]
    if any(one.trend for one in standing.criteria.values()):
        parts += [BLANK, _trend(standing)]
    if standing.carry_over:
        parts += [BLANK, Text(carry_over_reading(standing.carry_over))]
    if standing.due:
        due = ((one_line(one.criterion, 30), one.message) for one in standing.due)
        step = "finish the open round" if _is_under_way(standing) else "evenhand calibrate check"
        parts += [BLANK, heading("A check is due", step), labelled(*due)]
    if still_open := list(_open_rounds(standing)):
        parts += [BLANK, *still_open]
    return Group(*parts)


def carry_over_reading(alpha: CarryOver) -> str:
    gain, kept = alpha.discussed - alpha.before, alpha.fresh - alpha.before
    if gain < _NOTICEABLE_GAIN:
        finding = "The discussion did little for agreement."
    elif kept < gain / 2:
        finding = "Most of the gain did not carry over to new responses."
    else:
        finding = "Most of the gain carried over to new responses."
    return (
        f"After discussion, alpha went from {decimal(alpha.before)} to {decimal(alpha.discussed)} "
        f"on the same responses, and was {decimal(alpha.fresh)} on new ones. {finding}"
    )


def render_drift(report: DriftReport) -> RenderableType:
    if not report.raters:
        return "No rater shares a response with another yet, so there is no drift to measure."
    figures = ("Items", "At first", f"Last {RECENT_ITEMS}")
    table = plain_table("Rater", "Criterion", *figures, "Finding", right=figures, fill="Finding")
    for one in report.raters:
        shift = one.shift
        table.add_row(
            clipped(one.rater),
            clipped(one.criterion),
            f"{shift.items:,}",
            *(
                "" if offset is None else f"{offset:+z.2f}"
                for offset in (shift.earlier, shift.recent)
            ),
            Text(DRIFT_WORDS[shift.verdict], "bold red" if one.flagged else ""),
        )
    legend = (
        "Offsets are from the agreed grade, else the other raters' mean; above 0 is lenient. A "
        f"finding takes {FEWEST_EARLIER_ITEMS + RECENT_ITEMS} shared grades since the last "
        "calibration round."
    )
    parts: list[RenderableType] = [table, Text(legend, "dim")]
    if any(one.flagged for one in report.raters):
        parts.append(Text("For a refresher on the reference set: evenhand calibrate newcomer NAME"))
    return Group(*parts)


def _verdict(standing: Standing) -> Text:
    criteria = {one_line(name, 30): one for name, one in standing.criteria.items()}
    if standing.calibrated:
        said = Text.assemble(
            ("Calibrated: ", "bold green"), "on target on every criterion, on fresh responses."
        )
    else:
        causes = [f"on {name}, {one.cause}" for name, one in criteria.items() if one.cause]
        cause = printable("; ".join(causes)) or "no round has closed yet"
        step = "" if _is_under_way(standing) else " Next: evenhand calibrate start"
        said = Text.assemble(("Not calibrated: ", "bold red"), f"{cause}.{step}")
    for omissions in dict.fromkeys(filter(None, (one.omissions for one in criteria.values()))):
        said.append(f"\n{printable(omissions)}", "yellow")
    return said


def _is_under_way(standing: Standing) -> bool:
    return any(not one.closed_at and one.kind is not Kind.NEWCOMER for one in standing.rounds)


def _trend(standing: Standing) -> RenderableType:
    wide = any(one.scale.span > 1 for one in standing.criteria.values())
    figures = ("Round", "Items", *(("Exact", "Within one") if wide else ("Same",)), "Alpha")
    table = plain_table(
        "Criterion", figures[0], "Responses", *figures[1:], "95% interval", right=figures
    )
    for name, criterion in standing.criteria.items():
        for row, point in enumerate(criterion.trend):
            aimed_at = Text(percent(point.agreeing), "green" if point.on_target else "red")
            shares: list[str | Text] = [percent(point.exact, 0), aimed_at]
            if point.within_one is None:
                shares = [aimed_at, ""] if wide else [aimed_at]
            table.add_row(
                clipped("" if row else name),
                str(point.round),
                "fresh" if point.fresh else "discussed",
                f"{point.items:,}",
                *shares,
                decimal(point.alpha),
                decimal_interval(point.alpha_interval),
                style="" if point.fresh else "dim",
            )
    return table


def _open_rounds(standing: Standing) -> Iterator[Text]:
    for one in standing.rounds:
        if one.closed_at is None:
            waiting = listed(one_line(rater, 30) for rater in one.waiting_for)
            state = (
                f"waiting for {waiting}"
                if waiting
                else f"ready for `evenhand calibrate close {one.round}`"
            )
            yield Text(f"Round {one.round} is open with {counted(one.items, 'item')}, {state}.")
