"""Holding the grades that came with a run's files and settings against its rubrics' scales."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from evenhand.domain.case import Case
from evenhand.domain.errors import EvenhandError, Problem
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.names import canonical
from evenhand.domain.rating import FileRating
from evenhand.domain.rubric import Rubric
from evenhand.domain.run import Mode
from evenhand.domain.scale import ONE_TO_FIVE, PASS_FAIL, Scale
from evenhand.domain.scale_doubt import likely_scale
from evenhand.domain.written_grade import off_scale

if TYPE_CHECKING:
    from evenhand.workflows.runs.blueprint import Blueprint

_FEW_SLIPS = 5
_READY = {PASS_FAIL: "task-success", ONE_TO_FIVE: "relevance"}


def with_passing_grade(blueprint: "Blueprint", grade: int | None) -> "Blueprint":
    """With the one that the user chose for the whole run, if any."""
    plan, rubrics = blueprint.plan, blueprint.rubrics
    refuse_passing_grade(grade, rubrics)
    usual = plan.mode.default_passing_grade(next(iter(rubrics), None))
    chosen = usual if grade is None else int(grade)
    plan = replace(plan, passing_grade=chosen, passing_grade_given=grade is not None)
    return replace(blueprint, plan=plan)


def refuse_passing_grade(grade: int | None, rubrics: Sequence[Rubric]) -> None:
    if fault := _passing_fault(grade, rubrics):
        raise EvenhandError(f"The passing grade does not fit: {fault}.")


def grades_off_scale(blueprint: "Blueprint", *, recorded: bool) -> list[Problem]:
    """In the cases file. `recorded` says whether the run reads its judge's grades from there."""
    given: dict[str, list[FileRating]] = {}
    for rating in blueprint.case_set.ratings if blueprint.plan.agent is None else ():
        given.setdefault(rating.case, []).append(rating)
    problems: list[Problem] = []
    for case in blueprint.checked_cases():
        grades = [("human_grade", one.grade, one.criterion) for one in given.get(case.id, ())]
        if recorded:
            grades += [("ai_grade", one.grade, one.criterion) for one in case.recorded_grades]
        if grades or case.passing_grade is not None:
            place = blueprint.case_set.places.get(case.id, f"case {case.id}")
            problems += (Problem(place, fault) for fault in _faults(blueprint, case, grades))
    ratings = [rating for own in given.values() for rating in own]
    return _on_another_scale(blueprint.rubrics, ratings) or problems


def _on_another_scale(rubrics: Sequence[Rubric], ratings: Sequence[FileRating]) -> list[Problem]:
    """A whole column on another scale is one fault, and not one in every row."""
    if len(rubrics) != 1 or any(rating.criterion for rating in ratings):
        return []
    (rubric,) = rubrics
    off = sum(bool(off_scale(rating.grade, rubric.scale)) for rating in ratings)
    if off <= max(_FEW_SLIPS, len(ratings) / 4) or not (scale := _scale_of(ratings)):
        return []
    cause = (
        f"people's grades seem to be on the scale {scale}, but {rubric.name} is on "
        f"{rubric.scale}, which {off:,} of them do not fit."
    )
    return [Problem("", Remark(cause, *_rubrics_for(ratings)))]


def no_rubric(ratings: Sequence[FileRating]) -> EvenhandError:
    cause = "The judge needs a rubric, which says what a good response is."
    return EvenhandError(cause, *_rubrics_for(ratings))


def _rubrics_for(ratings: Sequence[FileRating]) -> list[Fix]:
    """How to get a rubric on the scale that these grades seem to be on."""
    scale = _scale_of(ratings) or ONE_TO_FIVE
    new = ("rubric new", "my-rubric")
    if ready := _READY.get(scale):
        return [
            Fix(f"Start from the built-in rubric {ready}", rubric=ready),
            Fix("Or write your own", *new, scale=scale),
        ]
    return [Fix(f"Write a rubric on the scale {scale}", *new, scale=scale)]


def _scale_of(ratings: Sequence[FileRating]) -> Scale | None:
    grades = [rating.grade for rating in ratings]
    scale = likely_scale(grades) if grades else None
    return scale if scale and not any(off_scale(grade, scale) for grade in grades) else None


def ratings_off_scale(blueprint: "Blueprint", given: Iterable[FileRating]) -> list[Problem]:
    cases = {case.id: case for case in blueprint.case_set.cases}
    return [
        Problem(f"case {rating.case}, {rating.rater}", fault)
        for rating in given
        if (case := cases.get(rating.case))
        for rubric in _meant(_rubrics(blueprint, case), rating.criterion)
        if (fault := off_scale(rating.grade, rubric.scale, rubric.name))
    ]


def _faults(
    blueprint: "Blueprint", case: Case, grades: Iterable[tuple[str, int, str | None]]
) -> Iterator[str]:
    rubrics = _rubrics(blueprint, case)
    testing = blueprint.plan.mode is Mode.TESTING
    if testing and (fault := _passing_fault(case.passing_grade, rubrics)):
        yield f"passing_grade: {fault}"
    for column, grade, criterion in grades:
        for rubric in _meant(rubrics, criterion):
            if fault := off_scale(grade, rubric.scale, rubric.name):
                yield f"{column}: {fault}"


def _rubrics(blueprint: "Blueprint", case: Case) -> list[Rubric]:
    return [rubric for rubric in blueprint.rubrics_for(case) if rubric]


def _meant(rubrics: Sequence[Rubric], criterion: str | None) -> Sequence[Rubric]:
    if criterion:
        return [rubric for rubric in rubrics if rubric.criterion_name == canonical(criterion)]
    return rubrics if len(rubrics) == 1 else ()


def _passing_fault(grade: int | None, rubrics: Sequence[Rubric]) -> str | None:
    """Beside rubrics with numbers, one of pass/fail needs no passing grade, and goes by its own."""
    if grade is None:
        return None
    numbered = [rubric for rubric in rubrics if not rubric.scale.pass_fail]
    for rubric in numbered or rubrics:
        if fault := off_scale(grade, rubric.scale):
            return f"{fault}, since {rubric.name} is on the scale {rubric.scale}"
    return None
