"""A probe's finding in words, for the terminal and for pages."""

from evenhand.domain.probe import ProbeExample, ProbeFinding, ProbeVerdict
from evenhand.domain.scale import Scale
from evenhand.reports.text import percent, percent_interval

VERDICTS = {
    ProbeVerdict.CLEAR: "No flaw",
    ProbeVerdict.FLAW: "Flaw",
    ProbeVerdict.UNCLEAR: "Unclear",
}


def size_of(finding: ProbeFinding, scale: Scale) -> str:
    if finding.size is None:
        return "not measured"
    if finding.unit == "share":
        return f"{percent(finding.size, 0)} {'changed' if finding.probe == 'repeat' else 'fell'}"
    size = _shift(finding.size, scale)
    if finding.unit == "grades":
        return f"{size} {'points of pass rate' if scale.pass_fail else 'grades'}"
    return f"{size}{' points' * scale.pass_fail} per doubling"


def interval_of(finding: ProbeFinding, scale: Scale) -> str:
    if finding.unit == "share" or finding.interval is None:
        return percent_interval(finding.interval, 0)
    return " to ".join(_shift(end, scale) for end in finding.interval)


def _shift(grades: float, scale: Scale) -> str:
    """On pass/fail, a change in the mean grade is one in the pass rate."""
    return f"{grades * 100:+z.0f}" if scale.pass_fail else f"{grades:+z.2f}"


def grades_of(finding: ProbeFinding, example: ProbeExample, scale: Scale) -> str:
    before, after = scale.show(example.before), scale.show(example.after)
    if finding.unit == "grades_per_doubling":
        return f"people gave {before} and the judge {after}, at {len(example.text):,} characters"
    if example.before == example.after:
        return f"the grade stayed at {before}"
    return f"the grade went from {before} to {after}"
