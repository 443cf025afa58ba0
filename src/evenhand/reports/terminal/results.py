"""A run's cases, a line each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import nsmallest

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from evenhand.domain.result import Outcome, Result
from evenhand.domain.run import Mode
from evenhand.domain.run_figures import against_people
from evenhand.domain.scale import ONE_TO_FIVE, PASS_FAIL, Scale
from evenhand.domain.wording import counted, listed
from evenhand.reports.terminal.layout import BLANK, clipped, heading, labelled, plain_table
from evenhand.reports.text import one_line
from evenhand.workflows.results.report import RunReport

MOST_LISTED = 10
_MOST_CAUSES = 3
OUTCOME_STYLES = {
    Outcome.PASSED: "green",
    Outcome.FAILED: "red",
    Outcome.ERROR: "yellow",
    Outcome.SKIPPED: "dim",
    None: "dim",
}


def case_table(
    report: RunReport, results: Sequence[Result], *, hide_ungraded: bool = False
) -> Table:
    """With `hide_ungraded`, nothing of the judge's shows on a case that no one has graded."""
    testing = report.mode is Mode.TESTING
    columns = {
        "Case": True,
        "Repeat": any(result.repeat for result in results),
        "Rubric": len({result.rubric for result in results}) > 1,
        "Outcome": True,
        "Grade": any(result.grade is not None for result in results),
        "People": any(result.human_grade is not None for result in results),
        "Detail": True,
    }
    titles = [title for title, wanted in columns.items() if wanted]
    table = plain_table(*titles, right=("Repeat", "Grade", "People"), fill="Detail")
    for result in results:
        hidden = hide_ungraded and result.grade is not None and result.human_grade is None
        cells = _cells(result, hidden=hidden, testing=testing)
        table.add_row(*(cells[title] for title in titles))
    return table


def worst_failures(results: Sequence[Result]) -> list[Result]:
    failed = (result for result in results if result.outcome is Outcome.FAILED)
    return nsmallest(MOST_LISTED, failed, key=_place)


def _place(result: Result) -> float:
    return result.scale.place(result.grade) if result.scale and result.grade is not None else -1


def failures(report: RunReport) -> Iterator[RenderableType]:
    if worst := worst_failures(report.results):
        failed = report.counts.failed
        more = f"the worst {len(worst)} of {failed:,}; --all lists every case"
        yield BLANK
        yield heading("Failed", more if failed > len(worst) else "")
        yield case_table(report, worst)


def causes(results: Sequence[Result]) -> Iterator[RenderableType]:
    """Errors and skips, with the cases that share a cause on one line."""
    for outcome, title in ((Outcome.ERROR, "Errors"), (Outcome.SKIPPED, "Skipped")):
        cases: dict[str, list[str]] = {}
        for result in results:
            if result.outcome is outcome:
                cases.setdefault(result.error or result.rationale or "", []).append(result.case)
        if not cases:
            continue
        common = Counter({cause: len(ids) for cause, ids in cases.items()})
        more = f"{_MOST_CAUSES} of {len(cases):,} causes; --all lists every case"
        yield BLANK
        yield heading(title, more if len(cases) > _MOST_CAUSES else "")
        yield labelled(
            *(
                (_ids(cases[cause]), one_line(cause, 400))
                for cause, _ in common.most_common(_MOST_CAUSES)
            )
        )


def repeats(report: RunReport, every: bool) -> Iterator[RenderableType]:
    if not (cases := report.consistency):
        return
    unsteady = [case for case in cases if not case.steady]
    steady = f"{len(cases) - len(unsteady):,} of {counted(len(cases), 'case')}"
    yield BLANK
    yield heading("Consistency", f"{steady} had the same result in every repeat")
    shown = cases if every else unsteady[:MOST_LISTED]
    if shown:
        table = plain_table(
            "Case", "Rubric", "Grades", "Passed", "Responses", right=("Passed", "Responses")
        )
        for case in shown:
            table.add_row(
                clipped(case.case, "cyan"),
                clipped(case.rubric),
                " ".join(map(_scale(report, case.rubric).show, case.grades)),
                f"{case.passed} of {case.passed + case.failed}",
                str(case.responses),
            )
        yield table


def _scale(report: RunReport, rubric: str | None) -> Scale:
    return report.rubrics[rubric].scale if rubric else ONE_TO_FIVE


def _ids(cases: list[str]) -> Text:
    ids = listed((one_line(case, 16) for case in dict.fromkeys(cases)), 2)
    return Text(f"{ids}:", "not bold cyan")


def _cells(result: Result, *, hidden: bool, testing: bool) -> dict[str, Text]:
    shown = result.shown
    grade = shown(result.grade)
    if result.raw_grade != result.grade:
        grade += f" (raw {shown(result.raw_grade)})"
    outcome = Text(result.outcome or "not run", OUTCOME_STYLES[result.outcome])
    detail = result.error or result.rationale or result.response
    if result.grade is not None and not testing:
        outcome = Text(against_people(result))
    elif result.outcome is Outcome.FAILED and result.grade is not None and not result.rationale:
        needs = f"Needs {shown(result.passing_grade)}. " * (result.scale != PASS_FAIL)
        detail = f"{needs}Response: {detail}"
    return {
        "Case": clipped(result.case, "cyan"),
        "Repeat": Text(str(result.repeat + 1)),
        "Rubric": clipped(result.rubric),
        "Outcome": Text("hidden", "dim") if hidden else outcome,
        "Grade": Text("" if hidden else grade),
        "People": Text(f"{shown(result.human_grade)}{' disputed' * result.disputed}"),
        "Detail": clipped(result.utterance, "dim") if hidden else clipped(detail),
    }
