"""All that is known about a run and its judge, gathered for one page."""

from dataclasses import dataclass
from datetime import UTC, datetime
from heapq import nsmallest

from evenhand.domain.conversation import Turn
from evenhand.domain.probe import RubricProbe
from evenhand.domain.result import Outcome, Result
from evenhand.domain.rubric import Rubric
from evenhand.formats.transcript import is_conversation
from evenhand.stats.agreement import DIVERGENT_ITEMS_LISTED, CriterionAgreement
from evenhand.stats.shares import TARGET
from evenhand.store import probes, responses, runs
from evenhand.workflows.grading.agreement import stored_agreement
from evenhand.workflows.project.opening import WorkspaceLike, opened
from evenhand.workflows.results.by_rubric import versions_by_name
from evenhand.workflows.results.failures import Failures, failures_of
from evenhand.workflows.results.report import RunReport

WORST_CASES = 8


@dataclass(frozen=True, slots=True, kw_only=True)
class Dossier:
    """The dictionaries go by rubric name."""

    report: RunReport
    rubrics: dict[str, Rubric]
    agreement: dict[str, CriterionAgreement]
    """Where two or more people graded the same responses blind."""
    probes: dict[str, tuple[int, RubricProbe]]
    """The latest probe of this judge on each rubric, with the run that it sampled."""
    failures: Failures
    worst: list[Result]
    conversations: dict[int, tuple[Turn, ...]]
    """Of the worst that are more than one exchange, by position."""
    made_at: datetime


def dossier(report: RunReport, *, workspace: WorkspaceLike = None) -> Dossier:
    with opened(workspace, create=False) as store:
        with store.reading() as db:
            run = runs.get(db, report.run)
            versions = versions_by_name(db, run)
            rubrics = {name: versions[name].rubric for name in report.rubrics}
            probed = {n: found for n, r in rubrics.items() if (found := probes.latest(db, run, r))}
            kinds = failures_of(db, run, report.results)
            worst = _worst(report.results)
            stored = responses.load(db, (one.response_key or "" for one in worst))
        shared = any(result.raters > 1 for result in report.results)
        criteria = (
            stored_agreement(run.id, TARGET, DIVERGENT_ITEMS_LISTED, store)[0].criteria
            if shared
            else {}
        )
    return Dossier(
        report=report,
        rubrics=rubrics,
        agreement={
            name: measured
            for name, rubric in rubrics.items()
            if (measured := criteria.get(rubric.criterion_key)) and measured.items
        },
        probes=probed,
        failures=kinds,
        worst=worst,
        conversations={
            one.position: response.conversation
            for one in worst
            if (response := stored.get(one.response_key or "")) and is_conversation(response)
        },
        made_at=datetime.now(UTC),
    )


def _worst(results: list[Result]) -> list[Result]:
    """Those that the judge or people failed, lowest first. A case shows once on each rubric."""

    def lowest(result: Result) -> tuple[float, float]:
        grades = (grade for grade in (result.grade, result.human_grade) if grade is not None)
        places = [result.scale.place(grade) for grade in grades] if result.scale else []
        return min(places, default=0), max(places, default=0)

    worst: dict[tuple[str, str | None], Result] = {}
    for result in results:
        by_people = result.human_grade is not None and result.human_grade < (
            result.passing_grade or 0
        )
        if result.outcome is Outcome.FAILED or by_people:
            key = result.case, result.rubric
            if key not in worst or lowest(result) < lowest(worst[key]):
                worst[key] = result
    return nsmallest(WORST_CASES, worst.values(), key=lowest)
