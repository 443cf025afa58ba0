"""Raters' agreement: the shares and the target first, then the statistics, then what to do."""

from collections.abc import Iterator, Mapping

from rich.console import Group, RenderableType
from rich.text import Text

from evenhand.domain.wording import counted, listed
from evenhand.reports.terminal.disagreements import every_disagreement, main_disagreements
from evenhand.reports.terminal.layout import BLANK, clipped, heading, labelled, plain_table
from evenhand.reports.text import decimal, decimal_interval, one_line, percent, percent_interval
from evenhand.stats.agreement import Agreement, CriterionAgreement
from evenhand.stats.shares import Shares

STATISTIC_NAMES = {
    "cohen_kappa": "Cohen's kappa",
    "weighted_kappa": "Weighted kappa",
    "fleiss_kappa": "Fleiss' kappa",
    "alpha.nominal": "Alpha, nominal",
    "alpha.ordinal": "Alpha, ordinal",
    "alpha.interval": "Alpha, interval",
    "icc.1,1": "ICC(1,1)",
    "icc.2,1": "ICC(2,1)",
    "icc.3,1": "ICC(3,1)",
    "icc.1,k": "ICC(1,k)",
    "icc.2,k": "ICC(2,k)",
    "icc.3,k": "ICC(3,k)",
}
WHY_SUITED = {
    "cohen_kappa": "Cohen's kappa suits two raters who choose between two grades.",
    "alpha.nominal": "Nominal alpha suits two grades from any number of raters, gaps and all.",
    "weighted_kappa": "Weighted kappa suits two raters: it counts a near miss as nearly right.",
    "alpha.ordinal": "Ordinal alpha suits ordered grades from any number of raters, gaps and all.",
}
_LEGEND = (
    "0 is chance and 1 is perfect. Cohen's and Fleiss' kappa and nominal alpha count every miss in "
    "full; the others forgive near misses. ICC 1 lets raters vary by item, 2 counts a steady "
    "offset against them and 3 forgives it. Forms ending in 1 are for one rater's grade, and those "
    "ending in k for the mean of all."
)
_LOW_BEYOND_CHANCE = 0.4
_COLUMNS = ("Value", "95% interval", "Reading")


def render_agreement(result: Agreement, *, full: bool = False) -> RenderableType:
    if not result.overall.items:
        return Group(*(Text(line) for line in (_nothing_to_compare(result), *_left_out(result))))
    parts = [shares_table(result), verdict(result), *map(Text, _left_out(result)), BLANK]
    if not full:
        hint = Text("For every statistic and every divergent item, add --full.", "dim")
        return Group(*parts, *_suited(result.criteria), *main_disagreements(result), hint)
    for name, one in result.criteria.items():
        parts += [*_statistics(name, one), *every_disagreement(one), BLANK]
    legend = _LEGEND if result.overall.within_one is not None else "0 is chance and 1 is perfect."
    return Group(*parts, Text(legend, "dim"))


def shares_table(result: Agreement) -> RenderableType:
    wide = result.overall.within_one is not None
    figures = (
        "Items",
        *(("Exact", "Adjacent", "Divergent", "Within one") if wide else ("Same", "Different")),
    )
    table = plain_table("Criterion", *figures, f"Target {result.target:.0%}", right=figures)
    for name, one in result.criteria.items():
        table.add_row(clipped(name), *_shares(one, wide))
    if len(result.criteria) > 1:
        table.add_row("All", *_shares(result.overall, wide), style="bold")
    return table


def verdict(result: Agreement) -> Text:
    if result.on_target:
        return Text.assemble(("On target. ", "bold green"), "Review any divergent items even so.")
    missed = [one_line(name, 30) for name, one in result.criteria.items() if one.on_target is False]
    if not missed:
        return Text("Not every criterion could be measured, so the target is not met.", "yellow")
    return Text.assemble(
        (f"Below target on {listed(missed)}. ", "bold red"), "Next: evenhand calibrate start"
    )


def _shares(one: Shares, wide: bool) -> tuple[str | Text, ...]:
    shares = (
        (one.exact, one.adjacent, one.divergent, one.within_one)
        if wide
        else (one.exact, one.divergent)
    )
    cells = ("" if share is None else percent(share) for share in shares)
    if one.on_target is None:
        return "0", *cells, Text("no overlap", "yellow")
    met = Text("met", "green") if one.on_target else Text("missed", "red")
    return f"{one.items:,}", *cells, met


def _nothing_to_compare(result: Agreement) -> str:
    if not result.criteria:
        return "No one has graded blind here yet. Start with `evenhand grade`, or name a file."
    alone = all(one.raters == 1 for one in result.criteria.values())
    cause = "there is only one rater" if alone else "no item has two or more grades"
    return f"Agreement is undefined: {cause}. Have a second person grade the same responses."


def _left_out(result: Agreement) -> Iterator[str]:
    if single := sum(one.left_out for one in result.criteria.values()):
        yield f"Left out: {counted(single, 'item')} with a single grade."
    if result.not_blind:
        yield f"Left out: {counted(result.not_blind, 'grade')} given after seeing another's."


def _suited(criteria: Mapping[str, CriterionAgreement]) -> Iterator[RenderableType]:
    table = plain_table("Beyond chance", "Statistic", *_COLUMNS, right=("Value",), fill="Reading")
    for name, one in criteria.items():
        table.add_row(clipped(name), STATISTIC_NAMES[one.suited], *_figure(one, one.suited))
    yield table
    for statistic in dict.fromkeys(one.suited for one in criteria.values()):
        yield Text(WHY_SUITED[statistic], "dim")
    if hollow := [one_line(name, 30) for name, one in criteria.items() if _is_hollow(one)]:
        yield Text(
            f"On {listed(hollow)}, much of the agreement is what chance gives when most grades "
            "are alike. Check again on responses that span the scale."
        )


def _is_hollow(one: CriterionAgreement) -> bool:
    value = one.value(one.suited)
    return bool(one.on_target) and value is not None and value < _LOW_BEYOND_CHANCE


def _statistics(name: str, one: CriterionAgreement) -> Iterator[RenderableType]:
    aim, key = ("the same", "exact") if one.scale.span == 1 else ("within one", "within_one")
    interval = percent_interval(one.intervals[key])
    yield heading(
        one_line(name, 40),
        counted(one.raters, "rater") + f"; {aim} {interval} at 95%" * bool(interval),
    )
    table = plain_table("Statistic", *_COLUMNS, right=("Value",), fill="Reading")
    bases: dict[str, list[str]] = {}
    for key in one.statistics:
        title = STATISTIC_NAMES[key]
        table.add_row(title, *_figure(one, key), style="bold" if key == one.suited else "")
        if basis := one.used.get(key):
            bases.setdefault(f"{counted(basis.items, 'item')} {basis.which}", []).append(title)
    yield table
    yield Text(WHY_SUITED[one.suited], "dim")
    yield labelled(
        *(("Used", f"{one_line(which)}: {'; '.join(titles)}") for which, titles in bases.items())
    )


def _figure(one: CriterionAgreement, key: str) -> tuple[str, str, str]:
    if key in one.undefined:
        return "", "", f"undefined: {one.undefined[key]}"
    return decimal(one.value(key)), decimal_interval(one.intervals[key]), one.readings[key]
