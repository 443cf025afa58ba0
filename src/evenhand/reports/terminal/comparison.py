"""Two runs side by side."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from evenhand.domain.scale import ONE_TO_FIVE
from evenhand.domain.wording import counted
from evenhand.reports import comparison_words as words
from evenhand.reports.gate_words import closeness_column, figure_names
from evenhand.reports.terminal.layout import BLANK, clipped, heading, labelled, plain_table
from evenhand.reports.text import decimal, one_line, percent
from evenhand.workflows.results.changes import Changes
from evenhand.workflows.results.comparison import ChangedCase, Comparison, Direction
from evenhand.workflows.results.gate import INCOMPLETE
from evenhand.workflows.results.judge_comparison import Contest

CASES_SHOWN = 5
_STYLES = {Direction.BETTER: "bold green", Direction.WORSE: "bold red"}


def render_comparison(comparison: Comparison) -> Group:
    title = f"Run {comparison.before} to run {comparison.after}"
    parts: list[RenderableType] = [heading(title, words.extent(comparison)), BLANK]
    parts.append(labelled(*_verdict(comparison)))
    if comparison.overall:
        parts += [BLANK, _figures(comparison, comparison.overall)]
    for label, cases in (("Fell most", comparison.fell_most), ("Rose most", comparison.rose_most)):
        if cases:
            parts += [BLANK, _changed_cases(label, cases, len(comparison.rubrics) > 1)]
    for name, contest in comparison.judges.items():
        parts += _contest(name, contest)
    return Group(*parts)


def _figures(comparison: Comparison, overall: Changes) -> Table:
    columns = (f"Run {comparison.before}", f"Run {comparison.after}", "Change", "95% interval")
    table = plain_table("", *columns, right=columns)
    parts = {"": overall}
    if any(own != overall for own in comparison.rubrics.values()):
        parts |= {f"{one_line(name, 18)}: ": own for name, own in comparison.rubrics.items()}
    for prefix, changes in parts.items():
        for label, one, share in (
            ("mean grade", changes.mean_grade, False),
            ("pass rate", changes.pass_rate, True),
        ):
            if one:
                write = percent if share else decimal
                cells = (write(one.before), write(one.after), *words.moved(one, share))
                table.add_row(Text(f"{prefix}{label}" if prefix else label.capitalize()), *cells)
    return table


def _changed_cases(label: str, cases: Sequence[ChangedCase], name_rubrics: bool) -> Table:
    table = plain_table(label, "Change", "Utterance", fill="Utterance")
    for case in cases[:CASES_SHOWN]:
        name = f"{case.case} ({case.rubric})" if name_rubrics and case.rubric else case.case
        table.add_row(clipped(name), " to ".join(words.sides(case)), clipped(case.utterance))
    return table


def _contest(name: str, contest: Contest) -> Iterator[RenderableType]:
    measured = contest.after.alignment or contest.before.alignment
    scale = measured.scale if measured else ONE_TO_FIVE
    columns = (closeness_column(scale), "Kappa", "Tokens", "Seconds")
    table = plain_table("Run", "Judge", "Verdict", *columns, right=columns)
    for entrant in (contest.before, contest.after):
        cells = words.entrant_cells(entrant)
        table.add_row(str(entrant.run), clipped(entrant.judge), *cells[:3], *cells[5:])
    yield BLANK
    yield heading(
        f"Judges on {one_line(name, 30)}",
        f"same grade on {percent(contest.same_grade, 0)} of {contest.cases:,}; cost per case",
    )
    yield labelled(("Choice", words.choice(contest)))
    yield table
    rows = [
        (f"Run {one.run}", words.gate_mistakes(one))
        for one in (contest.before, contest.after)
        if one.alignment
    ]
    if linear := contest.linear_alignment:
        moved, interval = words.moved(linear, share=True)
        closeness = figure_names(scale)[0]
        rows.insert(
            0,
            (
                "People",
                f"{closeness} {moved} ({interval}) on {counted(linear.cases, 'case')}.",
            ),
        )
    yield labelled(*rows)


def _verdict(comparison: Comparison) -> Iterator[tuple[str, RenderableType]]:
    verdict = f"{comparison.verdict.replace('_', ' ').capitalize()}. "
    style = _STYLES.get(comparison.verdict, "bold")
    if comparison.same_responses and comparison.verdict in _STYLES:
        higher = comparison.verdict is Direction.BETTER
        verdict, style = f"The same responses, graded {'higher' if higher else 'lower'}. ", "bold"
    why = one_line(comparison.why_no_verdict or words.basis(comparison), 1000)
    yield "Verdict", Text.assemble((verdict, style), why)
    gate = comparison.gate
    if not gate.passed:
        word = "Incomplete. " if gate.exit_status == INCOMPLETE else "Failed. "
        yield "Gate", Text.assemble((word, "bold red"), one_line(" ".join(gate.reasons), 1000))
    elif gate.asked:
        yield "Gate", Text("Passed.", "bold green")
    for warning in comparison.warnings:
        yield "Warning", Text(one_line(warning, 1000), "yellow")
