"""A run on about one screen."""

from collections.abc import Iterator
from itertools import islice

from rich.console import Group, RenderableType
from rich.text import Text

from evenhand.domain.result import Counts, Outcome, Result
from evenhand.domain.run import Mode, Status
from evenhand.domain.run_figures import RubricFigures, largest_disagreements
from evenhand.domain.wording import counted, shell_word
from evenhand.reports import advice
from evenhand.reports.terminal import alignment as alignment_parts
from evenhand.reports.terminal import results as result_parts
from evenhand.reports.terminal.ceiling import render_ceiling, render_disputes
from evenhand.reports.terminal.layout import BLANK, heading, labelled
from evenhand.reports.terminal.spot_check import people_lines
from evenhand.reports.text import decimal, one_line, percent
from evenhand.workflows.results.gate import INCOMPLETE
from evenhand.workflows.results.report import RunReport

_MOST_REVEALED = 50
Row = tuple[str | Text, RenderableType]


def render_run(report: RunReport, *, every_case: bool = False, reveal: bool = False) -> Group:
    waiting = sum(figures.awaiting_people for figures in report.rubrics.values())
    hide = report.mode is Mode.REFINEMENT and waiting > 0 and not reveal
    parts: list[RenderableType] = [_title(report), _cost(report)]
    if every_case:
        parts += [BLANK, result_parts.case_table(report.results, hide_ungraded=hide)]
    elif reveal and (ungraded := _ungraded(report)):
        more = f"{len(ungraded)} of {waiting:,}; --all lists every case"
        parts += [BLANK, heading("Not graded by people", more * (waiting > len(ungraded)))]
        parts.append(result_parts.case_table(ungraded))
    elif report.mode is Mode.TESTING:
        parts += result_parts.failures(report.results, report.counts.failed)
    parts += result_parts.causes(report.results)
    if not hide:
        parts += result_parts.repeats(report.consistency, every_case)
    if report.mode is Mode.REFINEMENT:
        for name in report.rubrics:
            parts += _refinement(report, name, hide)
        closing = list(_closing(report))
    else:
        closing = [*_testing(report), *_closing(report)]
    if closing:
        parts += [BLANK, labelled(*closing)]
    return Group(*parts)


def results_shown(report: RunReport, *, every_case: bool, reveal: bool) -> list[Result]:
    """Those whose grade `render_run` puts on the screen."""
    if every_case:
        hide = report.mode is Mode.REFINEMENT and not reveal
        return [result for result in report.results if result.human_grade or not hide]
    if report.mode is Mode.TESTING:
        return result_parts.worst_failures(report.results)
    shown = _ungraded(report) if reveal else []
    for name in report.alignment:
        shown += largest_disagreements(r for r in report.results if r.rubric == name)
    return shown


def _ungraded(report: RunReport) -> list[Result]:
    waiting = (r for r in report.results if r.grade and r.human_grade is None)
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
    usage, counts = report.usage, report.counts
    facts = [counted(len(report.results), "result")]
    if report.mode is Mode.REFINEMENT:
        facts[0] += (
            f": {counts.checked:,} graded, {counted(counts.error, 'error')}, "
            f"{counts.skipped:,} skipped"
        )
    if usage.cached:
        facts.append(f"{usage.cached:,} from the cache")
    if usage.input_tokens:
        facts.append(f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out")
    if seconds := report.agent_seconds:
        facts.append(f"agent {seconds.median:.1f} s (median), {seconds.slowest:.1f} s at most")
    return Text("; ".join(facts), "dim")


def _refinement(report: RunReport, name: str, hide: bool) -> Iterator[RenderableType]:
    figures, alignment = report.rubrics[name], report.alignment.get(name)
    title = f"{figures.version}{', corrected' * figures.corrected}"
    rows: list[Row] = []
    yield BLANK
    if alignment is None:
        yield heading(title, "no case has both the judge's grade and a human grade")
    else:
        yield heading(
            title,
            f"{counted(alignment.cases, 'case')} with both grades; band: {alignment.band}; "
            "95% intervals",
        )
        yield alignment_parts.figures_and_matrix(alignment)
        graded = [result for result in report.results if result.rubric == name]
        yield from alignment_parts.disagreements(graded, alignment)
        if ceiling := report.ceiling.get(name):
            yield BLANK
            yield render_ceiling(ceiling)
        yield BLANK
    if figures.disputed:
        disputed = [r for r in report.results if r.rubric == name and r.disputed]
        rows.append(("Disputed", render_disputes(disputed)))
    if figures.not_blind:
        seen = counted(figures.not_blind, "case")
        rows.append(("Not blind", f"{seen} had a human grade given after seeing another grade."))
    if hide and figures.awaiting_people:
        rows.append(
            (
                "Hidden",
                f"The judge's view of {counted(figures.awaiting_people, 'case')} that no one has "
                "graded, so that it cannot sway you. --reveal shows it.",
            )
        )
    elif figures.counts.checked:
        passing = f"Passing (at {report.passing_grade}) decides nothing here."
        rows.append(("Grades", f"{_grades(figures)} {passing}"))
    if (by_people := report.pass_rate[name].human) and not hide:
        rows.append(("Spot checks", Group(*people_lines(by_people))))
    if alignment:
        rows.append(("Verdict", alignment_parts.verdict(alignment)))
    if not _is_incomplete(report):
        rows.append(("Next", advice.next_step(report, name)))
    yield labelled(*rows)


def _grades(figures: RubricFigures) -> str:
    counts = figures.counts
    if figures.mean_grade is None:
        return "No case got a grade."
    return (
        f"Mean {decimal(figures.mean_grade)} over {counts.checked:,} of {counts.total:,}; "
        f"{percent(counts.pass_rate)} passed."
    )


def _testing(report: RunReport) -> Iterator[Row]:
    for name, figures in report.rubrics.items():
        lines = [Text(_grades(figures))]
        if alignment := report.alignment.get(name):
            lines.append(
                Text(
                    f"Against people on {counted(alignment.cases, 'case')}: linear alignment "
                    f"{percent(alignment.linear)} (constant guess "
                    f"{percent(alignment.constant_linear)}), weighted kappa "
                    f"{decimal(alignment.weighted_kappa)}. {advice.VERDICTS[alignment.verdict]}."
                )
            )
        if by_people := report.pass_rate[name].human:
            lines += people_lines(by_people)
        trust = report.trust[name]
        lines.append(Text(one_line(trust.line, 400), "" if trust.holds else "yellow"))
        yield one_line(figures.version, 30), Group(*lines)
    rate = report.counts.pass_rate
    share = "Nothing was checked" if rate is None else percent(rate)
    yield "Pass rate", Text.assemble((share, "bold"), f"  ({outcome_counts(report.counts)})")


def _closing(report: RunReport) -> Iterator[Row]:
    gate = report.gate
    if report.status is not Status.FINISHED:
        yield "Status", f"This run is {report.status}: {report.pending:,} still to do."
    if gate.exit_status == INCOMPLETE:
        yield "Gate", Text.assemble(("Incomplete. ", "bold yellow"), _sentences(gate.reasons))
    elif not gate.passed:
        yield "Gate", Text.assemble(("Failed. ", "bold red"), _sentences(gate.reasons))
    elif gate.asked:
        yield "Gate", Text("Passed.", "bold green")
    if _is_incomplete(report):
        again = "with --resume" if report.agent else "again"
        yield "Next", f"Mend any cause above, and give the run's command {again} to do the rest."
    elif report.mode is Mode.TESTING and report.counts.failed:
        case = next(r.case for r in report.results if r.outcome is Outcome.FAILED)
        command = f"evenhand explain {shell_word(case)} --run {report.run}"
        yield "Next", f"See all that stands behind a case with `{command}`."


def _is_incomplete(report: RunReport) -> bool:
    return bool(report.counts.error or report.pending)


def _sentences(reasons: tuple[str, ...]) -> str:
    return one_line(" ".join(reasons), 2000)
