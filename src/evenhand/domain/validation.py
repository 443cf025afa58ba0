"""The record that a judge was measured against people, and when it stops holding."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from math import hypot
from typing import Any

from pydantic import BaseModel, ConfigDict

from evenhand.domain.alignment import FEWEST_CASES, Alignment, Interval, Verdict, is_offset
from evenhand.domain.form import Form
from evenhand.domain.wording import counted

_BETWEEN_MODELS = ", "
_FEWEST_UNUSUAL = 5
_FORMS = {
    Form.GRADE: "a grade alone",
    Form.REASONS: "reasons and a grade",
    Form.SCORE: "reasons, a grade and a score",
}


class Validation(BaseModel):
    """How one judge did on one rubric version. It travels in the rubric's file."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    rubric: str
    """The `fingerprint` of the rubric that was measured."""
    judge: str
    model: str | None = None
    """The version that the endpoint reported; several, if it changed in mid-run."""
    asked_for: Form = Form.REASONS
    measured_on: date
    cases: int
    refined_on: int = 0
    """How many of them `refine` had learned from. Only records of stored format 0001 have any."""
    left_out: int = 0
    """Further graded cases, which do not count since the rubric was refined on them."""
    not_blind: int = 0
    """Further graded cases, which do not count since no one graded them blind."""
    copies: int = 0
    """Further graded cases, which do not count since they repeat another word for word."""
    unjudged: int = 0
    """The results that its run lacks, where they are too many for the rest to speak for them."""
    no_failures: bool = False
    """People failed none of its cases."""
    verdict: str
    linear: float | None = None
    linear_interval: Interval | None = None
    constant_linear: float | None = None
    weighted_kappa: float | None = None

    def covers(self, models: Iterable[str]) -> bool:
        """An endpoint that reports no version gives no sign of a change."""
        return self.model is None or set(models) <= set(self.model.split(_BETWEEN_MODELS))

    @property
    def fresh_needed(self) -> int:
        """How many more cases that count it would take."""
        return FEWEST_CASES if self.refined_on else max(self.unjudged, FEWEST_CASES - self.cases)

    @property
    def not_counted(self) -> str:
        """The graded cases that would flatter the judge, in words. Empty if there are none."""
        kinds = {
            "the rubric was refined on": self.refined_on + self.left_out,
            "no one graded blind": self.not_blind,
            "another case repeats": self.copies,
        }
        return " and ".join(f"{n:,} that {kind}" for kind, n in kinds.items() if n)


class TrustStatus(StrEnum):
    VALIDATED = "validated"
    NOT_VALIDATED = "not_validated"
    NOT_ALIGNED = "not_aligned"
    EXPIRED = "expired"
    """The rubric, the judge or its model has changed."""
    FALLEN = "fallen"
    """Spot checks since show that it does worse."""


Standing = TrustStatus
"""Its name in the first release."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Trust:
    """Whether a run's judge is known to agree with people on one rubric."""

    status: TrustStatus
    line: str
    validation: Validation | None
    """The record that the status rests on."""

    @property
    def holds(self) -> bool:
        return self.status is TrustStatus.VALIDATED

    @property
    def found_wanting(self) -> bool:
        """Measuring it again would only say the same."""
        return self.status in (TrustStatus.NOT_ALIGNED, TrustStatus.FALLEN)


def validation_of(
    alignment: Alignment | None,
    *,
    rubric: str,
    judge: str,
    models: Iterable[str],
    day: date,
    left_out: int,
    not_blind: int,
    copies: int,
    unjudged: int,
    form: Form,
) -> Validation:
    """`alignment` is on the cases that count, if there is one."""
    figures: dict[str, Any] = {"cases": 0, "verdict": Verdict.TOO_FEW_CASES.value}
    if alignment:
        interval, kappa = alignment.intervals["linear"], alignment.weighted_kappa
        figures = {
            "cases": alignment.cases,
            "verdict": alignment.verdict.value,
            "linear": round(alignment.linear, 4),
            "linear_interval": interval and (round(interval[0], 4), round(interval[1], 4)),
            "constant_linear": round(alignment.constant_linear, 4),
            "weighted_kappa": None if kappa is None else round(kappa, 4),
            "no_failures": not alignment.at_passing_grade.people_failed,
        }
    return Validation(
        rubric=rubric,
        judge=judge,
        model=_BETWEEN_MODELS.join(sorted(models)) or None,
        asked_for=form,
        measured_on=day,
        left_out=left_out,
        not_blind=not_blind,
        copies=copies,
        unjudged=unjudged,
        **figures,
    )


def newest_of_each(records: Iterable[Validation]) -> tuple[Validation, ...]:
    """One for each rubric and judge, newest first. On the same day, the first given wins.

    One with too few fresh cases stands only where there is no other.
    """
    newest: dict[tuple[str, str], Validation] = {}
    for record in sorted(records, key=lambda r: (not r.fresh_needed, r.measured_on), reverse=True):
        newest.setdefault((record.rubric, record.judge), record)
    return tuple(newest.values())


def trust_from(
    records: Collection[Validation],
    *,
    rubric: str,
    judge: str,
    models: Collection[str],
    form: Form = Form.REASONS,
) -> Trust:
    """Takes the records of the rubric's criterion, newest first."""
    if own := next((r for r in records if (r.rubric, r.judge) == (rubric, judge)), None):
        return _trust_from_own(own, models, form)
    aligned = [r for r in records if r.verdict == Verdict.ALIGNED and not r.fresh_needed]
    if earlier := next((r for r in aligned if r.judge == judge), None):
        return _expired(earlier, "the rubric has changed")
    if other := next((r for r in aligned if r.rubric == rubric), None):
        return _expired(other, f"the judge has changed from {other.judge} to {judge}")
    line = "Not validated: this judge has not been measured against people on this rubric."
    return Trust(status=TrustStatus.NOT_VALIDATED, line=line, validation=None)


def after_spot_checks(trust: Trust, checks: Alignment) -> Trust:
    """A fall is real when it exceeds the two measurements' uncertainty, combined."""
    record, interval = trust.validation, checks.intervals["linear"]
    if not (record and record.linear and record.linear_interval and interval):
        return trust
    doubt = hypot(record.linear - record.linear_interval[0], interval[1] - checks.linear)
    if record.linear - checks.linear <= doubt:
        return trust
    line = (
        f"Fallen: linear alignment is {checks.linear:.1%} on {counted(checks.cases, 'spot check')}"
        f", down from {record.linear:.1%} {_basis(record)}."
    )
    return Trust(status=TrustStatus.FALLEN, line=line, validation=record)


def after_own_grades(trust: Trust, own: Alignment | None) -> Trust:
    """People's grades of the very run outweigh the lack of a record, or a better one."""
    if own is None or own.verdict is not Verdict.NOT_ALIGNED:
        return trust
    if trust.found_wanting:
        return trust
    record, before = trust.validation, ""
    if trust.holds and record:
        if not _contradicts(own, record):
            return trust
        before = f", though it was {_basis(record)}"
    line = (
        f"Not validated: the judge is not aligned on the {counted(own.cases, 'case')} of this run "
        f"that people graded{before}."
    )
    return Trust(status=TrustStatus.NOT_ALIGNED, line=line, validation=record)


def _contradicts(own: Alignment, record: Validation) -> bool:
    """Where people gave nearly every case one grade, kappa and the constant guess tell nothing."""
    unusual = own.cases - max(map(sum, own.confusion))
    far = own.linear < own.targets.linear or is_offset(own.mean_gap, own.scale)
    lower = round(own.linear, 4) < (record.linear or 1)
    lower_kappa = round(own.weighted_kappa or 0, 4) < (record.weighted_kappa or 1)
    return (far or unusual >= _FEWEST_UNUSUAL) and (lower or lower_kappa)


def _trust_from_own(record: Validation, models: Collection[str], form: Form) -> Trust:
    if record.unjudged:
        line = (
            f"Not validated: the run that measured the judge lacks "
            f"{counted(record.unjudged, 'grade')}, perhaps the hardest. Finish that run."
        )
        return Trust(status=TrustStatus.NOT_VALIDATED, line=line, validation=record)
    if record.fresh_needed and record.verdict != Verdict.NOT_ALIGNED:
        graded = record.cases + record.left_out + record.not_blind + record.copies
        line = (
            f"Not validated: of the {graded:,} graded cases, it cannot count {record.not_counted}. "
            f"It needs {counted(record.fresh_needed, 'more fresh case')}."
        )
        return Trust(status=TrustStatus.NOT_VALIDATED, line=line, validation=record)
    if record.verdict != Verdict.ALIGNED:
        line = f"Not validated: the judge was measured {_basis(record)}, and was not aligned."
        return Trust(status=TrustStatus.NOT_ALIGNED, line=line, validation=record)
    if not record.covers(models):
        now = _BETWEEN_MODELS.join(sorted(models))
        return _expired(record, f"the model has changed from {record.model} to {now}")
    if form is not record.asked_for:
        line = (
            f"Not validated: this run asked the judge for {_FORMS[form]}, but it was measured "
            f"{_basis(record)} giving {_FORMS[record.asked_for]}. A new run will ask that way."
        )
        return Trust(status=TrustStatus.NOT_VALIDATED, line=line, validation=record)
    line = f"Validated against people {_basis(record)}."
    if record.not_counted:
        line += f" That leaves out {record.not_counted}."
    if record.no_failures:
        line += " People failed none of the cases, so it is not known to catch a failure."
    return Trust(status=TrustStatus.VALIDATED, line=line, validation=record)


def _expired(record: Validation, change: str) -> Trust:
    line = f"Expired: {change} since it was validated {_basis(record)}."
    return Trust(status=TrustStatus.EXPIRED, line=line, validation=record)


def _basis(record: Validation) -> str:
    return f"on {counted(record.cases, 'case')} on {record.measured_on}"
