"""The mistakes that a gate on a judge would make, and how they changed, in words."""

from evenhand.domain.alignment import Alignment, AtPassingGrade
from evenhand.domain.scale import ONE_TO_FIVE, Scale
from evenhand.reports.text import decimal, percent, percent_interval


def mistakes(at: AtPassingGrade, scale: Scale = ONE_TO_FIVE) -> str:
    def part(wrong: int, of: int, key: str, judge: str, people: str) -> str:
        if not of:
            return f"people {people} none, so {key.replace('_', ' ')} are not known"
        interval = percent_interval(at.intervals[key], 0)
        return f"the judge {judge} {wrong:,} of the {of:,} that people {people} ({interval})"

    missed = part(at.missed_failures, at.people_failed, "missed_failures", "passed", "failed")
    alarms = part(at.false_alarms, at.people_passed, "false_alarms", "failed", "passed")
    where = "As a gate" if scale.pass_fail else f"At a passing grade of {at.passing_grade}"
    return f"{where}, {missed}; {alarms}."


def before_and_after(before: Alignment, after: Alignment) -> str:
    was, now = before.at_passing_grade, after.at_passing_grade
    closeness, kappa = figure_names(after.scale)
    said = (
        f"{closeness} went from {percent(before.linear)} to {percent(after.linear)}, "
        f"{kappa.lower()} from {decimal(before.weighted_kappa)} to "
        f"{decimal(after.weighted_kappa)}, missed failures from {was.missed_failures:,} to "
        f"{now.missed_failures:,}, and false alarms from {was.false_alarms:,} to "
        f"{now.false_alarms:,}."
    )
    if before.cases != after.cases:
        return f"{said} That run graded only {before.cases:,} of these {after.cases:,} cases."
    if now.missed_failures > was.missed_failures:
        return f"{said} It now lets more failures through."
    return said


def figure_names(scale: Scale) -> tuple[str, str]:
    """Of linear alignment and weighted kappa, which on pass/fail have nothing to weigh."""
    return ("Agreement", "Kappa") if scale.pass_fail else ("Linear alignment", "Weighted kappa")


def closeness_column(scale: Scale) -> str:
    """Linear alignment's name where room is short."""
    return figure_names(scale)[0].split()[0]
