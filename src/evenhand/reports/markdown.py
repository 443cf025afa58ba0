"""A run in a few lines of Markdown, for a pull request or a job summary."""

import re
from collections.abc import Iterator, Sequence

from evenhand.domain.reasons import reason
from evenhand.domain.result import Outcome, Result
from evenhand.domain.run_figures import CaseConsistency
from evenhand.domain.wording import counted
from evenhand.reports.gate_words import figure_names, mistakes
from evenhand.reports.text import decimal, one_line, percent, percent_interval
from evenhand.workflows.results.report import RunReport

MOST_LISTED = 15
"""Of each kind, which keeps a summary within the 65,536 characters of a GitHub comment."""

_PLAIN = re.compile(r"(?:[A-Za-z0-9 ,;%()'-]|[.:](?=[0-9]| |$)){1,400}")
_SECTIONS = (("Failed", Outcome.FAILED), ("Errors", Outcome.ERROR), ("Skipped", Outcome.SKIPPED))


def summary(report: RunReport) -> str:
    blocks = [
        _headline(report),
        *_gate(report),
        _counts(report),
        *_rubrics(report),
        *_slices(report),
    ]
    for title, outcome in _SECTIONS:
        if results := [result for result in report.results if result.outcome is outcome]:
            items = [_item(report, result) for result in results[:MOST_LISTED]]
            blocks += _section(title, items, len(results))
    blocks += [*_unsteady(report), _footer(report)]
    return "\n\n".join(blocks) + "\n"


def _literal(text: str | None, width: int = 200) -> str:
    """Only in a code span does GitHub leave @mentions, #numbers and addresses alone."""
    line = one_line(text, width)
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{fence} {line} {fence}" if "`" in line or not line else f"`{line}`"


def _headline(report: RunReport) -> str:
    return f"## {_literal(report.name, 80)}: gate {report.gate.outcome}"


def _sentence(text: str) -> str:
    """Our own sentences are plain, but one may hold a rubric's name or a service's words."""
    return text if _PLAIN.fullmatch(text) else _literal(text, 400)


def _gate(report: RunReport) -> list[str]:
    reasons = [*report.gate.reasons[:MOST_LISTED], *filter(None, [report.stopped_by])]
    return ["\n".join(f"- {_sentence(text)}" for text in reasons)] if reasons else []


def _counts(report: RunReport) -> str:
    counts = report.counts
    figures = {
        "Passed": f"{counts.passed:,}",
        "Failed": f"{counts.failed:,}",
        "Errors": f"{counts.error:,}",
        "Skipped": f"{counts.skipped:,}",
        **({"Not run": f"{report.pending:,}"} if report.pending else {}),
        "Pass rate": f"{percent(counts.pass_rate)} of {counts.checked:,} checked",
    }
    rows = (figures.keys(), ["---:"] * len(figures), figures.values())
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _rubrics(report: RunReport) -> list[str]:
    names = list(report.rubrics)[:MOST_LISTED]
    items = ["- " + "\n  - ".join(_rubric(report, name)) for name in names]
    return ["\n".join(items)] if items else []


def _rubric(report: RunReport, name: str) -> Iterator[str]:
    figures = report.rubrics[name]
    counts = figures.counts
    if figures.mean_grade is None:
        yield f"{_literal(figures.version, 80)}: no case got a grade."
        return
    graded = not figures.scale.pass_fail
    mean = f", with a mean grade of {decimal(figures.mean_grade)}" * graded
    yield f"{_literal(figures.version, 80)}: {counts.passed:,} of {counts.checked:,} passed{mean}."
    if alignment := report.alignment.get(name):
        interval = percent_interval(alignment.intervals["linear"])
        yield (
            f"The judge against people: **{alignment.verdict.replace('_', ' ')}** "
            f"({figure_names(figures.scale)[0].lower()} "
            f"{percent(alignment.linear)}{f', {interval},' if interval else ''} on "
            f"{counted(alignment.cases, 'case')})."
        )
        yield mistakes(alignment.at_passing_grade, alignment.scale)
        yield from map(_sentence, filter(None, [alignment.scale_doubt]))
    if people := report.pass_rate[name].human:
        yield (
            f"People would pass about {percent(people.estimate)} "
            f"({percent_interval(people.interval)}), by "
            f"{counted(people.spot_checks, 'spot check')}."
        )
        yield from map(_sentence, people.caveats)
    yield _sentence(report.trust[name].line)


def _slices(report: RunReport) -> Iterator[str]:
    for name, slices in list(report.slices.items())[:MOST_LISTED]:
        items = [
            f"- {_literal(value, 60)}: {percent(one.pass_rate)} ({percent_interval(one.interval)}) "
            f"of {counted(one.cases, 'case')}{', **worse**' * one.worse}"
            for value, one in slices.items()
            if one.cases
        ]
        title = f"{_literal(name, 60)} by {_literal(report.by, 60)}"
        yield from _section(title, items[:MOST_LISTED], len(items))


def _section(title: str, items: Sequence[str], total: int) -> list[str]:
    more = [f"- and {total - len(items):,} more"] if total > len(items) else []
    return [f"### {title} ({total:,})", "\n".join([*items, *more])]


def _item(report: RunReport, result: Result) -> str:
    name = _literal(result.case, 60)
    if result.rubric and len(report.rubrics) > 1:
        name += f" on {_literal(result.rubric, 60)}"
    if report.repeat > 1:
        name += f", repeat {result.repeat + 1}"
    lines = [f"- {name}: {_literal(reason(result, report.stopped_by), 300)}"]
    if result.outcome is Outcome.FAILED and not result.steps:
        said = {"User": result.utterance, "Agent": result.response}
        lines += [f"  - {who}: {_literal(text)}" for who, text in said.items() if text]
    return "\n".join(lines)


def _unsteady(report: RunReport) -> list[str]:
    cases = [case for case in report.consistency if not case.steady]
    items = [
        f"- {_literal(case.case, 60)}: passed {case.passed} of {case.passed + case.failed}"
        + (f", grades {min(case.grades)} to {max(case.grades)}" if _numbered(report, case) else "")
        for case in cases[:MOST_LISTED]
    ]
    return _section("Varied between repeats", items, len(cases)) if cases else []


def _numbered(report: RunReport, case: CaseConsistency) -> bool:
    return bool(case.grades) and not (case.rubric and report.rubrics[case.rubric].scale.pass_fail)


def _footer(report: RunReport) -> str:
    agent = f", agent {_literal(report.agent, 100)}" if report.agent else ""
    drawn = f", a random {one.cases:,} of {one.of:,} cases" if (one := report.sample) else ""
    return f"evenhand run {report.run}: judge {_literal(report.judge, 100)}{agent}{drawn}."
