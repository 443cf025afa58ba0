"""The pass rate and the mean grade that people would give a run."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from sqlalchemy import Connection

from evenhand.domain.fix import Fix, Remark
from evenhand.domain.grade import GRADES
from evenhand.domain.result import Result
from evenhand.domain.rubric import RubricVersion
from evenhand.domain.spot_check import (
    FEWEST_CHECKS,
    Checks,
    HumanPassRate,
    Sample,
    checks_of,
    frame_fingerprint,
    frame_of,
)
from evenhand.domain.wording import counted
from evenhand.stats.prediction_powered import Estimate, mean_grade, pass_rate
from evenhand.stats.sampling import looks_picked
from evenhand.store import ratings, samples

_ROUGH_UNDER = 30


def human_pass_rate(
    db: Connection, version: RubricVersion, results: Sequence[Result]
) -> HumanPassRate | None:
    """From one rubric's results. None until enough of a random sample has been graded blind."""
    criterion = version.rubric.criterion_key
    if not samples.exist(db, criterion):
        return None
    frame = frame_of(results)
    drawn = samples.of_frame(db, criterion, frame_fingerprint(frame))
    estimated = estimate(frame, load_checks(db, criterion, drawn))
    return estimated and estimated[0]


def human_pass_rate_failures(
    least: float | None, rates: Mapping[str, HumanPassRate | None]
) -> Iterator[str]:
    """Why a gate on people's pass rate does not hold. It goes by the interval's lower end."""
    if least is None:
        return
    if not rates:
        yield "No case has a rubric, so people's pass rate cannot be estimated."
    for name, rate in rates.items():
        if rate is None:
            yield (
                Remark(
                    f"People's pass rate on {name} is not known.",
                    Fix(f"Grade at least {FEWEST_CHECKS} responses", "spot-check", grade=True),
                )
            )
        elif rate.interval[0] < least - 1e-12:
            yield (
                f"People's pass rate on {name} may be as low as {rate.interval[0]:.1%}, under "
                f"the {least * 100:g}% required."
            )


def load_checks(db: Connection, criterion: str, drawn: Sequence[Sample]) -> Checks:
    keys = [key for sample in drawn for key in sample.response_keys]
    return checks_of(drawn, ratings.histories(db, criterion, keys))


def estimate(frame: Mapping[str, Result], checks: Checks) -> tuple[HumanPassRate, float] | None:
    """With the share of people's verdicts that the judge's grade leaves unexplained."""
    judged = {key: result for key, result in frame.items() if result.grade is not None}
    human = {key: grade for key, grade in checks.grades.items() if key in judged}
    if not human or len(human) < min(FEWEST_CHECKS, len(judged)):
        return None
    places = {key: place for place, key in enumerate(judged)}
    judge = np.array([result.grade for result in judged.values()])
    passing = np.array([result.passing_grade for result in judged.values()])

    def supposing(given: Mapping[str, int]) -> tuple[Estimate, Estimate]:
        sample, grades = [places[key] for key in given], np.array(list(given.values()))
        # Cases may have passing grades of their own, so the distance from it is what predicts.
        rate = pass_rate(judge - passing, sample, grades >= passing[sample])
        return rate, mean_grade(judge, sample, grades)

    gaps = [key for key in checks.passed_over if key in judged]
    outcomes = [supposing(human)]
    if gaps:
        outcomes += [supposing(human | dict.fromkeys(gaps, g)) for g in (GRADES[0], GRADES[-1])]
    rates, means = zip(*outcomes, strict=True)
    picked = looks_picked(judge, [places[key] for key in (*human, *gaps)])
    rate = HumanPassRate(
        estimate=rates[0].value,
        interval=_spanning(rates),
        spot_checks=len(human),
        mean_grade=means[0].value,
        mean_grade_interval=_spanning(means),
        caveats=tuple(_caveats(len(human), len(gaps), len(judged), len(frame), picked)),
    )
    return rate, rates[0].unexplained


def _spanning(estimates: Sequence[Estimate]) -> tuple[float, float]:
    return min(e.interval[0] for e in estimates), max(e.interval[1] for e in estimates)


def _caveats(checks: int, gaps: int, judged: int, responses: int, picked: bool) -> Iterator[str]:
    if picked:
        yield (
            Remark(
                "These spot checks do not look random: the judge graded them unlike the rest, so "
                "the estimate may be off.",
                Fix("Draw a random sample", "spot-check"),
            )
        )
    if gaps:
        yield (
            f"The interval allows for any grade on {counted(gaps, 'sampled response')} that "
            "raters skipped, or had seen a grade for. Someone who has not can close the gap."
        )
    if checks < min(_ROUGH_UNDER, judged):
        yield f"{checks} spot checks give only a rough figure. Grade more to narrow it."
    if judged < responses:
        yield f"It leaves out {counted(responses - judged, 'response')} with no judge's grade."
