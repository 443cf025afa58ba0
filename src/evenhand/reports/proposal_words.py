"""What the terminal and the browser both say of a proposal."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from evenhand.domain.alignment import Alignment
from evenhand.domain.proposal import LeftOut
from evenhand.domain.wording import listed
from evenhand.reports.gate_words import figure_names
from evenhand.reports.text import decimal, one_line, percent, percent_interval


@dataclass(frozen=True, slots=True)
class Figure:
    name: str
    meaning: str
    before: str
    after: str


def before_and_after(before: Alignment, after: Alignment) -> list[Figure]:
    def figure(name: str, meaning: str, shown: Callable[[Alignment], str]) -> Figure:
        return Figure(name, meaning, shown(before), shown(after))

    scale, gate = after.scale, after.at_passing_grade
    at = "" if scale.pass_fail else f" at {gate.passing_grade}"
    always = f"always {scale.show(after.constant_grade)} scores {percent(after.constant_linear)}"
    closeness, kappa = figure_names(scale)
    exact = figure("Exact alignment", "the very grade people gave", lambda a: percent(a.exact))
    agreement = [
        figure(closeness, f"nearness to people; {always}", lambda a: percent(a.linear)),
        figure(kappa, "agreement beyond chance; 1 is perfect", lambda a: decimal(a.weighted_kappa)),
    ]
    missed, alarms = (
        f"; after, likely {percent_interval(span, 0)}" if (span := gate.intervals[key]) else ""
        for key in ("missed_failures", "false_alarms")
    )
    mistakes = [
        figure("Missed failures", f"people fail, it passes{at}{missed}", _missed),
        figure("False alarms", f"people pass, it fails{at}{alarms}", _false_alarms),
    ]
    figures = [*mistakes, *agreement] if scale.pass_fail else [exact, *agreement, *mistakes]
    if after.replaces_rater is not None:
        figures.append(figure("Can replace a rater", "as close to the other raters", _replaces))
    return figures


def left_out(examples: Iterable[LeftOut]) -> list[str]:
    by_reason = defaultdict(list)
    for one in examples:
        by_reason[one.reason].append(one_line(one.case, 30))
    return [f"You marked {listed(cases, 10)}. {reason}" for reason, cases in by_reason.items()]


def _missed(alignment: Alignment) -> str:
    at = alignment.at_passing_grade
    return f"{at.missed_failures:,} of {at.people_failed:,}"


def _false_alarms(alignment: Alignment) -> str:
    at = alignment.at_passing_grade
    return f"{at.false_alarms:,} of {at.people_passed:,}"


def _replaces(alignment: Alignment) -> str:
    return "yes" if alignment.replaces_rater else "not shown"
