"""Human grades from a file, tied to the responses of a run."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from typing import Any

from evenhand.domain.criterion import name_of, scale_of
from evenhand.domain.errors import EvenhandError, InputError, Problem
from evenhand.domain.events import Listener
from evenhand.domain.fix import Fix
from evenhand.domain.names import canonical
from evenhand.domain.rating import FileRating, Occasion, Rating
from evenhand.domain.run import Run
from evenhand.domain.wording import counted, listed
from evenhand.domain.written_grade import off_scale
from evenhand.formats.graded_wording import ShownRating, wording_of
from evenhand.store import exporting, ratings, results
from evenhand.store.results import Gradable
from evenhand.store.workspace import Workspace
from evenhand.workflows.grading import blindness


class _LeftOut(Enum):
    OTHER_CRITERION = "for other criteria"
    OTHER_CASE = "for cases that this run does not grade"
    NO_CRITERION = "that name no criterion, on cases with several rubrics"
    SEVERAL_RESPONSES = "for cases whose repeats drew different responses"
    OTHER_RESPONSE = "for responses that differ from this run's"


_Contents = Mapping[Any, tuple[str | None, ...]]
"""The wording and the fingerprints of each response, by its key."""


def refuse_unclear_ratings(
    given: Sequence[FileRating], source: str, criteria: Collection[str], case_ids: Collection[str]
) -> None:
    """A ratings file of which nothing would apply is a mistake, best found before any call."""
    named = {canonical(rating.criterion) if rating.criterion else None for rating in given}
    criteria = set(map(name_of, criteria))
    if not criteria:
        raise EvenhandError(
            f"{source} holds grades, but this run has no rubric.", Fix("Name one", rubric=True)
        )
    if None not in named and named.isdisjoint(criteria):
        raise EvenhandError(
            f"{source} has no grades for the criterion {listed(map(repr, sorted(criteria)))}, only "
            f"for {listed(sorted(filter(None, named)), 12)}. Use a rubric of that name, or set "
            "`criterion:` in this one."
        )
    if not any(_case_named(rating, case_ids) in case_ids for rating in given):
        raise EvenhandError(
            f"{source} grades none of these cases. It has ids like {given[0].case!r}, and the "
            f"cases have ids like {next(iter(case_ids), '')!r}. Use the same ids in both files."
        )


def tie_to_run(
    store: Workspace, run: Run, given: Sequence[FileRating], listener: Listener
) -> list[Rating]:
    """The ratings that apply to this run's responses. A notice counts those that do not."""
    contents: _Contents = {}
    with store.reading() as db:
        gradable = results.gradable(db, run.id)
        if any(isinstance(rating, ShownRating) for rating in given):
            contents = {
                whole.result.response_key: (
                    wording_of(whole.result.response),
                    whole.fingerprint,
                    whole.whole_fingerprint,
                )
                for whole in exporting.whole_results(db, run)
            }
    return tie_to(gradable, contents, given, listener)


def tie_to(
    gradable: Mapping[str, list[Gradable]],
    contents: _Contents,
    given: Sequence[FileRating],
    listener: Listener,
) -> list[Rating]:
    left_out: Counter[_LeftOut] = Counter()
    problems: list[Problem] = []
    tied = list(_tie(given, gradable, contents, left_out, problems))
    if problems:
        raise InputError("The set of human grades", problems)
    if left_out:
        parts = (f"{counted(count, 'human grade')} {why.value}" for why, count in left_out.items())
        listener.notice(f"Left out {' and '.join(parts)}.")
    return tied


def import_ratings(
    store: Workspace, run: Run, given: Sequence[FileRating], listener: Listener
) -> int:
    """Add those that the workspace lacks, and return how many."""
    if not given:
        return 0
    tied = tie_to_run(store, run, given, listener)
    with store.writing() as db:
        return ratings.add_unless_known(db, blindness.imported(db, tied))


def _case_named(rating: FileRating, case_ids: Collection[str]) -> str:
    """Reading an export calls the second response to the case 007 "007#2"."""
    is_exported = isinstance(rating, ShownRating) and rating.fingerprint
    if is_exported and rating.case not in case_ids:
        return rating.case.rpartition("#")[0]
    return rating.case


def _tie(
    given: Iterable[FileRating],
    gradable: Mapping[str, list[Gradable]],
    contents: _Contents,
    left_out: Counter[_LeftOut],
    problems: list[Problem],
) -> Iterator[Rating]:
    for rating in given:
        targets = gradable.get(_case_named(rating, gradable))
        if not targets:
            left_out[_LeftOut.OTHER_CASE] += 1
            continue
        if isinstance(rating, ShownRating):
            targets = [one for one in targets if rating.is_of(*contents[one.response_key])]
            if not targets:
                left_out[_LeftOut.OTHER_RESPONSE] += 1
                continue
        if rating.criterion:
            criterion = canonical(rating.criterion)
            targets = [target for target in targets if name_of(target.criterion) == criterion]
        if not targets:
            left_out[_LeftOut.OTHER_CRITERION] += 1
        elif any(target.criterion != targets[0].criterion for target in targets):
            left_out[_LeftOut.NO_CRITERION] += 1
        elif any(target.response_key != targets[0].response_key for target in targets):
            left_out[_LeftOut.SEVERAL_RESPONSES] += 1
        elif fault := off_scale(rating.grade, scale_of(targets[0].criterion), "the rubric"):
            problems.append(Problem(f"case {rating.case}, {rating.rater}", fault))
        else:
            yield Rating(
                response_key=targets[0].response_key,
                criterion=targets[0].criterion,
                rubric_version_id=targets[0].rubric_version_id,
                rater=rating.rater,
                grade=int(rating.grade),
                reason=rating.reason,
                occasion=Occasion.IMPORT,
            )
