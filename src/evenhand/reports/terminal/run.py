"""A run on about one screen."""

from collections.abc import Iterator
from itertools import islice

from rich.console import Group, RenderableType
from rich.text import Text

from evenhand.domain.alignment import Alignment, Verdict
from evenhand.domain.result import Counts, Result
from evenhand.domain.run import Mode, Status
from evenhand.domain.run_figures import RubricFigures, largest_disagreements
from evenhand.domain.wording import counted
from evenhand.reports import advice
from evenhand.reports.cost_words import paid
from evenhand.reports.gate_words import before_and_after, mistakes
from evenhand.reports.terminal import alignment as alignment_parts
from evenhand.reports.terminal import results as result_parts
from evenhand.reports.terminal.ceiling import ceiling_reading, render_ceiling, render_disputes
from evenhand.reports.terminal.layout import BLANK, heading, labelled
from evenhand.reports.terminal.rates import render_slices
from evenhand.reports.terminal.spot_check import people_lines
from evenhand.reports.text import decimal, one_line, percent, percent_interval
from evenhand.stats.proportion import wilson
from evenhand.workflows.results.gate import INCOMPLETE
from evenhand.workflows.results.report import RunReport
from evenhand.workflows.results.slices import given_away

_MOST_REVEALED = 50
Row = tuple[str | Text, RenderableType]


def render_run(
    report: RunReport, *, every_case: bool = False, reveal: bool = False, details: bool = False
) -> Group:
    """The verdict and the next step, then the few figures behind them, then cases."""
    waiting = sum(figures.awaiting_people for figures in report.rubrics.values())
    refining = report.mode is Mode.REFINEMENT
    hide = refining and waiting > 0 and not reveal
    parts: list[RenderableType] = [_title(report)]
    opening = [*_gate(report), *([] if refining else _pass_rate(report)), *_next(report, None)]
    if opening:
        parts += [BLANK, labelled(*opening)]
    if refining:
        for name in report.rubrics:
            parts += _refinement(report, name, hide, details)
    elif report.rubrics:
        parts += [BLANK, labelled(*_testing(report))]
    parts += render_slices(report, hide=hide)
    if every_case:
        parts += [BLANK, result_parts.case_table(report, report.results, hide_ungraded=hide)]
    elif reveal and (ungraded := _ungraded(report)):
        more = f"{len(ungraded)} of {waiting:,}; --all lists every case"
        parts += [BLANK, heading("Not graded by people", more * (waiting > len(ungraded)))]
        parts.append(result_parts.case_table(report, ungraded))
    elif not (refining or report.by):
        parts += result_parts.failures(report)
    parts += result_parts.causes(report.results)
    if not hide:
        parts += result_parts.repeats(report, every_case)
    if details and not refining:
        for name, alignment in report.alignment.items():
            parts += [BLANK, heading(f"The judge against people on {one_line(name, 40)}")]
            parts += _measures(report, name, alignment, details)
    return Group(*parts, BLANK, _cost(report))


def results_shown(report: RunReport, *, every_case: bool, reveal: bool) -> list[Result]:
    """Those whose grade `render_run` puts on the screen."""
    if every_case:
        hide = report.mode is Mode.REFINEMENT and not reveal
        return [result for result in report.results if result.human_grade is not None or not hide]
    shown: list[Result] = []
    if reveal or report.mode is Mode.TESTING or not _ungraded(report):
        unsteady = [(one.case, one.rubric) for one in report.consistency if not one.steady]
        listed = set(unsteady[: result_parts.MOST_LISTED])
        shown += (result for result in report.results if (result.case, result.rubric) in listed)
        told = given_away(report.slices)
        shown += (result for result in report.results if (result.case, result.rubric) in told)
    shown += _ungraded(report) if reveal else []
    if report.by:
        return shown
    if report.mode is Mode.TESTING:
        return shown + result_parts.worst_failures(report.results)
    for name in report.alignment:
        shown += largest_disagreements(r for r in report.results if r.rubric == name)
    return shown


def _ungraded(report: RunReport) -> list[Result]:
    waiting = (r for r in report.results if r.grade is not None and r.human_grade is None)
    return list(islice(waiting, _MOST_REVEALED)) if report.mode is Mode.REFINEMENT else []


def outcome_counts(counts: Counts) -> str:
    return (
        f"{counts.passed:,} passed, {counts.failed:,} failed, "
        f"{counted(counts.error, 'error')}, {counts.skipped:,} skipped"
    )


def _title(report: RunReport) -> Text:
    agent = f", agent {one_line(report.agent, 60)}" if report.agent else ""
    return Text.assemble(
        (f"Run {report.run}", "bold"),
        f"  {one_line(report.name, 60)}, {report.mode}",
        f", judge {one_line(report.judge, 60)}{agent}",
    )


def _cost(report: RunReport) -> Text:
    counts = report.counts
    facts = [counted(len(report.results), "result")]
    if report.mode is Mode.REFINEMENT:
        facts[0] += (
            f": {counts.checked:,} graded, {counted(counts.error, 'error')}, "
            f"{counts.skipped:,} skipped"
        )
    if drawn := report.sample:
        facts.append(f"a random {drawn.cases:,} of {drawn.of:,} cases, seed {drawn.seed}")
    if cost := paid(report.cost, report.usage):
        facts.append(cost)
    if seconds := report.agent_seconds:
        facts.append(f"agent {seconds.median:.1f} s (median), {seconds.slowest:.1f} s at most")
    return Text("; ".join(facts), "dim")


def _refinement(
    report: RunReport, name: str, hide: bool, details: bool
) -> Iterator[RenderableType]:
    figures, alignment = report.rubrics[name], report.alignment.get(name)
    graded = counted(alignment.cases, "case") if alignment else "no case"
    yield BLANK
    yield heading(
        f"{figures.version}{', corrected' * figures.corrected}",
        f"the judge against people, on {graded} that both have graded",
    )
    yield labelled(*_verdict(report, name, hide))
    if alignment:
        yield BLANK
        yield from _measures(report, name, alignment, details)
    if alignment and not report.by:
        own = [result for result in report.results if result.rubric == name]
        yield from alignment_parts.disagreements(own, alignment)


def _verdict(report: RunReport, name: str, hide: bool) -> Iterator[Row]:
    figures, alignment = report.rubrics[name], report.alignment.get(name)
    trust = report.trust[name]
    if alignment:
        yield "Verdict", alignment_parts.verdict(alignment)
        if alignment.verdict is Verdict.ALIGNED and not trust.holds:
            yield "But", Text(one_line(trust.line, 400), "yellow")
    yield from _next(report, name)
    if alignment and (earlier := report.earlier_alignment.get(name)):
        yield f"Since run {report.rerun_of}", before_and_after(earlier, alignment)
    if figures.disputed:
        disputed = [r for r in report.results if r.rubric == name and r.disputed]
        yield "Disputed", render_disputes(disputed)
    if figures.not_blind:
        seen = counted(figures.not_blind, "case")
        yield "Not blind", f"{seen} had a human grade given after seeing another grade."
    if hide and figures.awaiting_people:
        yield (
            "Hidden",
            f"The judge's view of {counted(figures.awaiting_people, 'case')} that no one has "
            "graded, so that it cannot sway you. --reveal shows it.",
        )
    elif figures.awaiting_people:
        yield "Grades", _mean(figures)
    if (by_people := report.pass_rate[name].human) and not hide:
        yield "Spot checks", Group(*people_lines(by_people))


def _measures(
    report: RunReport, name: str, alignment: Alignment, details: bool
) -> Iterator[RenderableType]:
    ceiling = report.ceiling.get(name)
    yield alignment_parts.figures(alignment, details=details)
    yield Text("The interval is where a figure would likely fall on more cases like these.", "dim")
    if details:
        yield from (BLANK, alignment_parts.matrix(alignment))
        yield from (BLANK, render_ceiling(ceiling, alignment.scale)) if ceiling else ()
        return
    if ceiling and ceiling.reached is not None:
        yield Text(ceiling_reading(ceiling))
    yield Text("--details adds the other figures, and a table of who gave which grade.", "dim")


def _mean(figures: RubricFigures) -> str:
    counts = figures.counts
    if figures.mean_grade is None:
        return "No case got a grade."
    if figures.scale.pass_fail:
        return f"{percent(figures.mean_grade)} Pass, over {counts.checked:,} of {counts.total:,}."
    return f"Mean {decimal(figures.mean_grade)} over {counts.checked:,} of {counts.total:,}."


def _testing(report: RunReport) -> Iterator[Row]:
    for name, figures in report.rubrics.items():
        counts, said = figures.counts, _mean(figures)
        if counts.checked and figures.scale.pass_fail:
            said = f"{percent(counts.pass_rate)} of {counts.checked:,} passed."
        elif counts.checked:
            said = f"{percent(counts.pass_rate)} passed, at {figures.passing_grade} or more. {said}"
        lines = [Text(said)]
        if by_people := report.pass_rate[name].human:
            lines += people_lines(by_people)
        trust = report.trust[name]
        lines.append(Text(one_line(trust.line, 400), "" if trust.holds else "yellow"))
        if not (trust.holds or by_people):
            lines.append(Text("So people may not pass the same responses.", "yellow"))
        if alignment := report.alignment.get(name):
            lines.append(
                Text(
                    f"Against people on {counted(alignment.cases, 'case')}: "
                    f"{advice.VERDICTS[alignment.verdict].lower()}. "
                    f"{mistakes(alignment.at_passing_grade, alignment.scale)}"
                )
            )
            lines += [Text(alignment.scale_doubt, "yellow")] if alignment.scale_doubt else []
        yield one_line(figures.version, 30), Group(*lines)


def _pass_rate(report: RunReport) -> Iterator[Row]:
    rate = report.counts.pass_rate
    share = "Nothing was checked" if rate is None else percent(rate)
    yield "Pass rate", Text.assemble((share, "bold"), f"  ({outcome_counts(report.counts)})")
    if report.sample and rate is not None:
        span = percent_interval(wilson(rate, min(report.counts.checked, report.sample.cases)), 0)
        yield "", f"Of all {report.sample.of:,} cases it would be {span}, with 95% confidence."


def _gate(report: RunReport) -> Iterator[Row]:
    gate = report.gate
    reasons = one_line(" ".join(gate.reasons), 2000)
    if gate.exit_status == INCOMPLETE:
        yield "Gate", Text.assemble(("Incomplete. ", "bold yellow"), reasons)
    elif not gate.passed:
        yield "Gate", Text.assemble(("Failed. ", "bold red"), reasons)
    elif gate.asked:
        yield "Gate", Text("Passed.", "bold green")
    if report.status is not Status.FINISHED:
        yield "Status", f"This run is {report.status}: {report.pending:,} still to do."


def _next(report: RunReport, rubric: str | None) -> Iterator[Row]:
    for step in report.next_steps:
        if step.rubric == rubric or report.mode is Mode.TESTING:
            yield "Next", advice.next_step(report, step)
