"""A run's figures without its texts, and the lists by which pages filter its results."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from evenhand.domain.result import Result
from evenhand.domain.run_figures import against_people, distinct_cases
from evenhand.domain.scale import ONE_TO_FIVE
from evenhand.store import paging, runs
from evenhand.store.workspace import Workspace
from evenhand.workflows.results.heading import RunHeading
from evenhand.workflows.results.memo import remembered
from evenhand.workflows.results.report import RunReport, build_report

EVERYTHING = "all"


@dataclass(frozen=True, slots=True)
class Summary:
    report: RunReport
    """Without its results."""
    lists: dict[tuple[str | None, str], list[int]]

    def positions(self, rubric: str | None, kind: str) -> Sequence[int]:
        """Of the results of one rubric, or of all. `kind` is "all", an outcome, or of `_kinds`."""
        if rubric is None:
            return sorted(at for (_, of), own in self.lists.items() if of == kind for at in own)
        return self.lists.get((rubric, kind), ())


def cell(human: int, judge: int) -> str:
    """The list of one cell of the confusion matrix."""
    return f"{human}-{judge}"


def summary_of(store: Workspace, run: RunHeading) -> Summary:
    def work_out() -> Summary:
        report = build_report(store, run.id, texts=False)
        return Summary(replace(report, results=[], consistency=[]), _lists(report.results))

    return remembered(store, "summary", work_out, run)


def results_at(store: Workspace, run: RunHeading, positions: Sequence[int]) -> list[Result]:
    with store.reading() as db:
        return paging.results_at(db, runs.get(db, run.id), positions)


def _lists(results: Sequence[Result]) -> dict[tuple[str | None, str], list[int]]:
    lists: dict[tuple[str | None, str], list[int]] = defaultdict(list)
    by_rubric = defaultdict(list)
    for result in results:
        by_rubric[result.rubric].append(result)
        lists[result.rubric, EVERYTHING].append(result.position)
        if result.outcome:
            lists[result.rubric, result.outcome].append(result.position)
    for rubric, own in by_rubric.items():
        for result in distinct_cases(own):
            for kind in _kinds(result):
                lists[rubric, kind].append(result.position)
    return {key: sorted(positions) for key, positions in lists.items()}


def _kinds(result: Result) -> Iterator[str]:
    if result.grade is None or result.human_grade is None:
        return
    yield "graded"
    yield cell(result.human_grade, result.grade)
    yield against_people(result)
    if abs(result.grade - result.human_grade) >= (result.scale or ONE_TO_FIVE).major_gap:
        yield "major"
    if result.disputed:
        yield "disputed"
