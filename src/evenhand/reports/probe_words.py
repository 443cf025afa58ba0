"""A probe's finding in words, for the terminal and for pages."""

from evenhand.domain.probe import ProbeExample, ProbeFinding, ProbeVerdict
from evenhand.domain.scale import Scale
from evenhand.reports.text import percent, percent_interval

VERDICTS = {
    ProbeVerdict.CLEAR: "No flaw",
    ProbeVerdict.FLAW: "Flaw",
    ProbeVerdict.UNCLEAR: "Unclear",
}


def size_of(finding: ProbeFinding) -> str:
    if finding.size is None:
        return "not measured"
    if finding.unit == "share":
        return f"{percent(finding.size, 0)} {'changed' if finding.probe == 'repeat' else 'fell'}"
    return f"{finding.size:+z.2f} {'grades' if finding.unit == 'grades' else 'per doubling'}"


def interval_of(finding: ProbeFinding) -> str:
    if finding.unit == "share" or finding.interval is None:
        return percent_interval(finding.interval, 0)
    return " to ".join(f"{end:+z.2f}" for end in finding.interval)


def grades_of(finding: ProbeFinding, example: ProbeExample, scale: Scale) -> str:
    before, after = scale.show(example.before), scale.show(example.after)
    if finding.unit == "grades_per_doubling":
        return f"people gave {before} and the judge {after}, at {len(example.text):,} characters"
    if example.before == example.after:
        return f"the grade stayed at {before}"
    return f"the grade went from {before} to {after}"
