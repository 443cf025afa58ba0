"""The one rule: a grade is blind unless its giver had been shown another's grade of the response.

Whatever shows grades describes them as `Shown`, with the `of_` functions, and hands that to its
front end's `disclosure` module. That asks first where something is `at_stake`, and calls `record`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce

from sqlalchemy import Connection

from evenhand.domain.alignment import FEWEST_CASES
from evenhand.domain.grading import GradingItem
from evenhand.domain.rating import Rating
from evenhand.domain.response import Response
from evenhand.domain.result import Result
from evenhand.domain.rubric import Rubric
from evenhand.store import grading, responses, results, rounds, runs, samples, sightings
from evenhand.store.workspace import Workspace

Shown = set[tuple[str, str]]
"""The responses whose grade something gives away: each one's key, with the criterion."""


def is_blind(db: Connection, rater: str, item: GradingItem, grade: int) -> bool:
    """Of a grade given now. Keeping a blind grade, and changing its reason, leaves it blind."""
    if item.own and item.own.blind and item.own.grade == grade:
        return True
    return not sightings.has_seen(db, rater, item.criterion, item.response_key)


def imported(db: Connection, given: Sequence[Rating]) -> list[Rating]:
    """A file does not say when it was graded, so what its raters have seen by now counts."""
    unblind = set()
    for rater in {one.rater for one in given}:
        if seen := sightings.everything_seen(db, rater):
            own = grading.own_grades(db, rater, (key for key, _ in seen))
            kept = {(*of, one.grade) for of, one in own.items() if one.blind}
            unblind |= {
                one
                for one in given
                if one.rater == rater
                and (one.response_key, one.criterion) in seen
                and (one.response_key, one.criterion, one.grade) not in kept
            }
    return [replace(one, blind=False) if unblind and one in unblind else one for one in given]


def at_stake(store: Workspace, rater: str, shown: Shown) -> Shown:
    """Those that the rater could still grade blind: not yet graded, or in an open round."""
    if not shown or store.read_only:
        return set()
    with store.reading() as db:
        unseen = shown - sightings.seen(db, rater, (key for key, _ in shown))
        graded = grading.own_grades(db, rater, (key for key, _ in unseen))
        return unseen - (graded.keys() - _in_open_rounds(db, rater))


def is_awaited(store: Workspace, rater: str, stake: Shown) -> bool:
    """Whether there is a sign that the rater will grade these: a round, a sample or past grades."""
    criteria = {criterion for _, criterion in stake}
    with store.reading() as db:
        raters = grading.raters_by_criterion(db)
        return bool(stake & _in_open_rounds(db, rater)) or any(
            rater in raters.get(one, ()) or samples.exist(db, one) for one in criteria
        )


def record(store: Workspace, rater: str, shown: Shown) -> None:
    if not shown or store.read_only:
        return
    with store.reading() as db:
        unseen = shown - sightings.seen(db, rater, (key for key, _ in shown))
    if unseen:
        with store.writing() as db:
            sightings.record(db, rater, unseen)


def of_responses(criterion: str, keys: Iterable[str]) -> Shown:
    return {(key, criterion) for key in keys}


def of_results(store: Workspace, run: int, shown: Iterable[Result]) -> Shown:
    with store.reading() as db:
        stored = runs.get(db, run)
        names, versions = results.rubric_names(db, stored), runs.rubric_versions(db, stored)
    criteria = {names[key]: version.rubric.criterion_key for key, version in versions.items()}
    return {
        (one.response_key, criteria[one.rubric])
        for one in shown
        if one.response_key and one.rubric and (one.grade, one.human_grade) != (None, None)
    }


def of_run(store: Workspace, run: int) -> Shown:
    """A list of all the failures gives away the passes too."""
    with store.reading() as db:
        every = list(results.of_run(db, runs.get(db, run), texts=False))
    return of_results(store, run, every)


def of_cases(store: Workspace, run: int, cases: Iterable[tuple[str, str | None]]) -> Shown:
    """Takes case ids, each with a rubric's name in that run."""
    wanted = set(cases)
    with store.reading() as db:
        every = results.of_run(db, runs.get(db, run)) if wanted else ()
        found = [one for one in every if (one.case, one.rubric) in wanted]
    return of_results(store, run, found)


def of_graded(store: Workspace, run: int, criterion: str) -> Shown:
    """All of a run's that people have graded."""
    with store.reading() as db:
        graded = [r for r in results.of_run(db, runs.get(db, run)) if r.human_grade is not None]
    return {one for one in of_results(store, run, graded) if one[1] == criterion}


def of_matrices(store: Workspace, run: int) -> Shown:
    """A confusion matrix over too few cases for a verdict all but lists their grades."""
    shown: Shown = set()
    with store.reading() as db:
        for version in runs.rubric_versions(db, runs.get(db, run)).values():
            if (
                len(keys := sightings.graded_by_both(db, run, version.id, FEWEST_CASES))
                < FEWEST_CASES
            ):
                shown |= of_responses(version.rubric.criterion_key, keys)
    return shown


def of_round(store: Workspace, round: int) -> Shown:
    with store.reading() as db:
        return {(item.response_key, item.criterion) for item in rounds.items(db, round)}


def of_reference(store: Workspace, criterion: str) -> Shown:
    with store.reading() as db:
        return {one for one in rounds.agreed(db) if one[1] == criterion}


def of_examples(store: Workspace, *rubrics: Rubric) -> Shown:
    with store.reading() as db:
        return {(key, r.criterion_key) for r in rubrics for key in example_sources(db, r)}


def of_prompts(store: Workspace, run: int) -> Shown:
    """A run's prompts hold its rubrics' examples."""
    with store.reading() as db:
        versions = runs.rubric_versions(db, runs.get(db, run))
    return of_examples(store, *(version.rubric for version in versions.values()))


def example_sources(db: Connection, rubric: Rubric) -> dict[str, Response]:
    """By key, the stored responses that are examples in the rubric. `fair_to` takes one out."""
    texts = [own.example for own in rubric.grades.values() if own.example]
    texts += [example.response for example in rubric.examples]
    alike = responses.load(db, sightings.keys_saying(db, texts))
    alone = {key: replace(response, group=None) for key, response in alike.items()}
    return {key: one for key, one in alone.items() if rubric.fair_to(one) is not rubric}


def without_stored_examples(store: Workspace, rubric: Rubric) -> Rubric:
    with store.reading() as db:
        sources = example_sources(db, rubric)
    return reduce(Rubric.fair_to, sources.values(), rubric)


def _in_open_rounds(db: Connection, rater: str) -> Shown:
    still_open = (one for one in rounds.every(db) if not one.closed_at)
    own = (one for one in still_open if rater.casefold() in map(str.casefold, one.raters))
    return {(item.response_key, item.criterion) for one in own for item in rounds.items(db, one.id)}
