"""What probing a judge found."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from evenhand.domain.probe import ProbeVerdict, RubricProbe
from evenhand.domain.wording import counted
from evenhand.reports.cost_words import amount, foreseen
from evenhand.reports.probe_words import VERDICTS, grades_of, interval_of, size_of
from evenhand.reports.terminal.layout import BLANK, heading, labelled, plain_table
from evenhand.reports.text import one_line
from evenhand.workflows.trust.probe import ProbeReport

_STYLES = {
    ProbeVerdict.CLEAR: "green",
    ProbeVerdict.FLAW: "bold red",
    ProbeVerdict.UNCLEAR: "yellow",
}


def render_probe(report: ProbeReport) -> Group:
    title = heading(f"Probe of run {report.run}", f"judge {one_line(report.judge, 60)}")
    calls = f"{counted(report.calls, 'call')} of a budget of {report.budget:,}"
    if report.dry_run:
        size = f"It would make {calls}, with about {report.input_tokens:,} tokens in."
        return Group(title, Text(f"{size} Cost: {foreseen(report.cost.usd)}."))
    tokens = f"{report.input_tokens:,} tokens in, {report.output_tokens:,} out"
    cost = f"{calls}; {amount(report.cost)}; {tokens}"
    parts: list[RenderableType] = [title, Text(cost, "dim")]
    for name, probe in report.rubrics.items():
        parts += _rubric(name, probe)
    return Group(*parts)


def _rubric(name: str, probe: RubricProbe) -> Iterator[RenderableType]:
    table = plain_table(
        "Probe", "Finding", "Size", "95% interval", "Cases", right=("Cases",), fill="Probe"
    )
    for finding in probe.findings:
        table.add_row(
            finding.question,
            Text(VERDICTS[finding.verdict], _STYLES[finding.verdict]),
            size_of(finding, probe.scale),
            interval_of(finding, probe.scale),
            f"{finding.cases:,}",
        )
    yield BLANK
    yield heading(
        one_line(name, 60), f"{counted(probe.errors, 'call')} failed" * bool(probe.errors)
    )
    yield table
    yield BLANK
    yield labelled(*_remarks(probe))


def _remarks(probe: RubricProbe) -> Iterator[tuple[str, str]]:
    unclear: dict[str, list[str]] = {}
    for finding in probe.findings:
        name = finding.probe.replace("_", " ")
        if finding.note and finding.verdict is ProbeVerdict.FLAW:
            yield "Flaw", f"{name.capitalize()}: {finding.note[0].lower()}{finding.note[1:]}"
        elif finding.note:
            unclear.setdefault(finding.note, []).append(name)
        if finding.verdict is ProbeVerdict.FLAW and (example := finding.example):
            case = one_line(example.case, 40)
            grades = grades_of(finding, example, probe.scale)
            yield "Flaw", f"{name.capitalize()}: in case {case}, {grades}."
    for note, names in unclear.items():
        yield "Unclear", f"{', '.join(names).capitalize()}: {note[0].lower()}{note[1:]}"
    if any(finding.verdict is ProbeVerdict.FLAW for finding in probe.findings):
        yield (
            "Next",
            (
                "Say in the rubric how to grade such answers, or try a stronger judge; then "
                "`evenhand rerun` and probe again. --json has each example's text."
            ),
        )
    elif not unclear:
        yield "Verdict", "These probes found no flaw."
