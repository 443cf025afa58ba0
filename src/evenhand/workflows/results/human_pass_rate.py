"""The pass rate and the mean grade that people would give a run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection

from evenhand.domain.criterion import scale_of
from evenhand.domain.fix import Fix, Remark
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
from evenhand.store import ratings, samples, sightings

_ROUGH_UNDER = 30
_LOOKS_PICKED = Remark(
    "These spot checks do not look random: the judge graded them unlike the rest, so the estimate "
    "may be off.",
    Fix("Draw a random sample", "spot-check"),
)


@dataclass(frozen=True, slots=True)
class Estimated:
    rate: HumanPassRate | None = None
    unexplained: float = 1.0
    """The share of people's verdicts that the judge's grade leaves unexplained."""
    obstacle: str | None = None
    """Why there is no rate."""


def human_pass_rate(
    db: Connection, version: RubricVersion, results: Sequence[Result]
) -> HumanPassRate | None:
    """From one rubric's results. None until enough of a random sample has been graded."""
    criterion = version.rubric.criterion_key
    if not samples.exist(db, criterion):
        return None
    frame = frame_of(results)
    drawn = samples.of_frame(db, criterion, frame_fingerprint(frame))
    return estimate(db, criterion, frame, load_checks(db, criterion, drawn)).rate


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


def estimate(
    db: Connection, criterion: str, frame: Mapping[str, Result], checks: Checks
) -> Estimated:
    """Grades that were not blind count too: to drop them would drop what the judge had failed."""
    judged = {key: result for key, result in frame.items() if result.grade is not None}
    human = {key: g for key, g in (checks.blind | checks.not_blind).items() if key in judged}
    skipped = [key for key in checks.skipped if key in judged]
    if not human or len(human) < min(FEWEST_CHECKS, len(judged)):
        fewest = counted(min(FEWEST_CHECKS, len(judged)), "grade")
        return Estimated(obstacle=f"An estimate needs {fewest}.")
    seen = {one for rater in checks.raters for one in sightings.seen(db, rater, skipped)}
    if lost := sum(of == criterion for _, of in seen):
        return Estimated(
            obstacle=f"Raters skipped {counted(lost, 'sampled response')} whose grade they had "
            "seen, so the rest is no random sample. Grade those too, for an estimate."
        )
    scale, places = scale_of(criterion), {key: place for place, key in enumerate(judged)}
    judge = np.array([result.grade for result in judged.values()])
    scores = [result.score for result in judged.values()]
    finest = judge if None in scores else np.array(scores)
    passing = np.array([result.passing_grade for result in judged.values()])

    def supposing(given: Mapping[str, int]) -> tuple[Estimate, Estimate]:
        sample, grades = [places[key] for key in given], np.array(list(given.values()))
        # Cases may have passing grades of their own, so the distance from it is what predicts.
        rate = pass_rate(finest - passing, sample, grades >= passing[sample])
        return rate, mean_grade(finest, sample, grades, scale)

    swayed = [key for key in checks.not_blind if key in judged]
    outcomes = [supposing(human)]
    if doubtful := [*skipped, *swayed]:
        ends = (scale.lowest, scale.highest)
        outcomes += [supposing(human | dict.fromkeys(doubtful, grade)) for grade in ends]
    rates, means = zip(*outcomes, strict=True)
    caveats = [
        looks_picked(judge, [places[key] for key in (*human, *skipped)]) and _LOOKS_PICKED,
        swayed
        and f"Not blind: {len(swayed):,} of the {len(human):,} grades were given after seeing "
        "another's, so the interval allows for any grade there. Taken as given, it would be "
        f"{rates[0].interval[0]:.0%} to {rates[0].interval[1]:.0%}.",
        skipped
        and f"The interval allows for any grade on {counted(len(skipped), 'sampled response')} "
        "that raters skipped.",
        checks.changed
        and f"It leaves out {counted(checks.changed, 'change')} of a grade made after seeing "
        "another's, and keeps the blind grade.",
        len(human) < min(_ROUGH_UNDER, len(judged))
        and f"{len(human)} spot checks give only a rough figure. Grade more to narrow it.",
        len(judged) < len(frame)
        and f"It leaves out {counted(len(frame) - len(judged), 'response')} with no judge's grade.",
    ]
    rate = HumanPassRate(
        estimate=rates[0].value,
        interval=_spanning(rates),
        spot_checks=len(human),
        not_blind=len(swayed),
        scale=scale,
        mean_grade=means[0].value,
        mean_grade_interval=_spanning(means),
        caveats=tuple(caveat for caveat in caveats if caveat and isinstance(caveat, str)),
    )
    return Estimated(rate, rates[0].unexplained)


def _spanning(estimates: Sequence[Estimate]) -> tuple[float, float]:
    return min(e.interval[0] for e in estimates), max(e.interval[1] for e in estimates)
