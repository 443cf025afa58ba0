"""Noting that someone has been shown a grade, so that their own are no longer blind.

The functions that end in `_here` are for whoever is at this terminal. They never fail: a read-only
workspace, or CI with no user, can still show things.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

from sqlalchemy import Connection

from evenhand.domain.errors import EvenhandError
from evenhand.domain.grading import GradingItem
from evenhand.domain.response import Response
from evenhand.domain.result import Result
from evenhand.domain.rubric import Rubric
from evenhand.store import grading, responses, rounds, runs, sightings
from evenhand.store import results as stored_results
from evenhand.workflows.accounts.rater_names import current_rater, spelled_as_in
from evenhand.workflows.project.opening import WorkspaceLike, opened

_Shown = Iterable[tuple[str, str]]
"""Response keys, each with a criterion."""


def is_blind(db: Connection, rater: str, item: GradingItem, grade: int) -> bool:
    """Of a grade given now. Keeping a blind grade, and changing its reason, leaves it blind."""
    if item.own and item.own.blind and item.own.grade == grade:
        return True
    return not sightings.has_seen(db, rater, item.criterion, item.response_key)


def example_sources(db: Connection, rubric: Rubric) -> dict[str, Response]:
    """By key, the stored responses whose grade one of the rubric's examples gives away."""
    texts = [own.example for own in rubric.grades.values() if own.example]
    texts += [example.response for example in rubric.examples]
    alike = responses.load(db, sightings.keys_saying(db, texts))
    return {k: r for k, r in alike.items() if rubric.fair_to(replace(r, group=None)) is not rubric}


def note_seen(
    run: int, results: Iterable[Result], *, rater: str, workspace: WorkspaceLike = None
) -> None:
    if graded := _graded(results):
        with opened(workspace, create=False) as store, store.writing() as db:
            _record(db, rater, _of_results(db, run, graded))


def note_seen_here(run: int, results: Iterable[Result], workspace: WorkspaceLike) -> None:
    if graded := _graded(results):
        _note_here(lambda db: _of_results(db, run, graded), workspace)


def note_cases_seen_here(
    run: int,
    cases: Iterable[tuple[str, str]],
    workspace: WorkspaceLike,
    rater: str | None = None,
) -> None:
    """Takes case ids, each with a rubric's name in that run."""

    def shown(db: Connection) -> _Shown:
        stored = runs.get(db, run)
        results = (
            result
            for case, rubric in cases
            for result in stored_results.of_case(db, stored, case)
            if result.rubric == rubric
        )
        return _of_results(db, run, _graded(results))

    _note_here(shown, workspace, rater)


def note_responses_seen_here(criterion: str, keys: Iterable[str], workspace: WorkspaceLike) -> None:
    _note_here(lambda _: ((key, criterion) for key in keys), workspace)


def note_round_seen_here(round: int, workspace: WorkspaceLike) -> None:
    _note_here(
        lambda db: ((item.response_key, item.criterion) for item in rounds.items(db, round)),
        workspace,
    )


def note_reference_seen_here(criterion: str, workspace: WorkspaceLike) -> None:
    _note_here(lambda db: (one for one in rounds.agreed(db) if one[1] == criterion), workspace)


def _note_here(
    shown: Callable[[Connection], _Shown], workspace: WorkspaceLike, rater: str | None = None
) -> None:
    with suppress(EvenhandError), opened(workspace, create=False) as store, store.writing() as db:
        _record(db, spelled_as_in(grading.raters(db), current_rater(rater)), shown(db))


def _graded(results: Iterable[Result]) -> list[tuple[str, str]]:
    """Response keys with rubric names, so that an export's texts are not all held."""
    return [
        (result.response_key, result.rubric)
        for result in results
        if result.response_key and result.rubric and (result.grade or result.human_grade)
    ]


def _of_results(db: Connection, run: int, graded: Iterable[tuple[str, str]]) -> _Shown:
    stored = runs.get(db, run)
    names, versions = stored_results.rubric_names(db, stored), runs.rubric_versions(db, stored)
    criteria = {names[key]: version.rubric.criterion_key for key, version in versions.items()}
    return ((key, criteria[rubric]) for key, rubric in graded)


def _record(db: Connection, rater: str, shown: _Shown) -> None:
    by_criterion: dict[str, set[str]] = {}
    for key, criterion in shown:
        by_criterion.setdefault(criterion, set()).add(key)
    for criterion, keys in by_criterion.items():
        sightings.record(db, rater, criterion, keys)
