"""Random samples of a run, and which of people's grades may stand for the whole of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median_low

from evenhand.domain.alignment import Interval
from evenhand.domain.fingerprint import fingerprint
from evenhand.domain.rating import Occasion, Rating
from evenhand.domain.result import Outcome, Result
from evenhand.domain.scale import ONE_TO_FIVE, Scale

FEWEST_CHECKS = 10
USUAL_SIZE = 50


@dataclass(frozen=True, slots=True, kw_only=True)
class Sample:
    id: int
    run_id: int
    frame: str
    """The fingerprint of the responses that it was drawn from. It serves any run of just those."""
    response_keys: tuple[str, ...]
    """In the random order in which they are to be graded."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Checks:
    """What people have made of some samples, by response key."""

    blind: dict[str, int]
    not_blind: dict[str, int]
    """Graded only by people who had seen another's grade of it."""
    skipped: tuple[str, ...]
    """The rater may have chosen these, so they are not random."""
    changed: int
    """Blind grades that were changed after seeing another's. The blind ones count."""
    raters: set[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class HumanPassRate:
    """What people would give a run on one rubric, with 95% intervals."""

    estimate: float
    interval: Interval
    spot_checks: int
    mean_grade: float
    mean_grade_interval: Interval
    caveats: tuple[str, ...]
    not_blind: int = 0
    """Of the spot checks. The interval allows for any grade in their place."""
    scale: Scale = ONE_TO_FIVE


def frame_of(results: Iterable[Result]) -> dict[str, Result]:
    """What a sample is drawn from, by response key: each case's first response on one rubric.

    The judge's errors stay in, so that mending them leaves a sample valid.
    """
    by_case: dict[str, Result] = {}
    for result in results:
        if result.response_key and result.outcome is not Outcome.SKIPPED:
            by_case.setdefault(result.case, result)
    return {result.response_key: result for result in by_case.values() if result.response_key}


def frame_fingerprint(frame: Iterable[str]) -> str:
    return fingerprint(sorted(frame))


def first_drawn(samples: Iterable[Sample]) -> dict[str, int]:
    """The sample that first drew each response, in the order of grading."""
    ids: dict[str, int] = {}
    for sample in samples:
        for key in sample.response_keys:
            ids.setdefault(key, sample.id)
    return ids


def checks_of(samples: Sequence[Sample], histories: Mapping[str, Sequence[Rating]]) -> Checks:
    """A sample's order is random, so the part that no one has reached yet can be ignored."""
    ids = {sample.id for sample in samples}
    given = {key: own for key, history in histories.items() if (own := given_in(ids, history))}
    blind, not_blind, changed = {}, {}, 0
    for key, ratings in given.items():
        latest = {rating.rater: rating.grade for rating in ratings}
        if unswayed := {rating.rater: rating.grade for rating in ratings if rating.blind}:
            blind[key] = median_low(unswayed.values())
            changed += sum(latest[rater] != grade for rater, grade in unswayed.items())
        else:
            not_blind[key] = median_low(latest.values())
    skipped: dict[str, None] = {}
    for keys in (sample.response_keys for sample in samples):
        end = max((place for place, key in enumerate(keys) if key in given), default=0)
        skipped |= dict.fromkeys(key for key in keys[:end] if key not in given)
    return Checks(
        blind=blind,
        not_blind=not_blind,
        skipped=tuple(skipped),
        changed=changed,
        raters={rating.rater for ratings in given.values() for rating in ratings},
    )


def given_in(sample_ids: set[int], history: Iterable[Rating]) -> list[Rating]:
    """A response's spot checks, with the changes that their raters have since made on any sheet."""
    given: list[Rating] = []
    for rating in history:
        is_check = rating.occasion is Occasion.SPOT_CHECK and rating.occasion_id in sample_ids
        if is_check or any(earlier.rater == rating.rater for earlier in given):
            given.append(rating)
    return given
