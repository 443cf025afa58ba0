"""Whether a run's judge can be trusted on a rubric. Every report and gate shows this one answer."""

from collections.abc import Collection, Iterator
from datetime import UTC, datetime, time

from sqlalchemy import Connection

from evenhand.domain.alignment import FEWEST_CASES, Alignment, GradePair
from evenhand.domain.rubric import Rubric
from evenhand.domain.run import Run
from evenhand.domain.spot_check import Sample, frame_fingerprint, frame_of
from evenhand.domain.validation import (
    Trust,
    Validation,
    after_own_grades,
    after_spot_checks,
    trust_from,
)
from evenhand.stats.alignment import measure_alignment
from evenhand.store import judgements, samples
from evenhand.workflows.judging.questions import form_of
from evenhand.workflows.results.by_rubric import Graded
from evenhand.workflows.results.human_pass_rate import load_checks
from evenhand.workflows.rubrics.validations import related_validations, validations_of


def on_record(db: Connection, run: Run, rubric: Rubric, models: Collection[str]) -> Trust:
    """What the validations alone say. Only `trust_of` gives the answer."""
    judge = run.judge_name
    return trust_from(
        validations_of(db, rubric, judge) or related_validations(db, rubric, judge),
        rubric=rubric.fingerprint,
        judge=judge,
        models=models,
        form=form_of(run.plan, rubric),
    )


def trust_of(db: Connection, part: Graded, trust: Trust, own: Alignment | None) -> Trust:
    """The `trust` on record, after spot checks since, and then the run's `own` human grades."""
    if trust.holds and trust.validation and (checks := _spot_checks(db, part, trust.validation)):
        trust = after_spot_checks(trust, checks)
    return after_own_grades(trust, own)


def _spot_checks(db: Connection, part: Graded, record: Validation) -> Alignment | None:
    if not samples.exist(db, part.criterion):
        return None
    rubric = part.version.rubric
    for run_id, drawn in _fresh_samples(db, part, record):
        human = load_checks(db, part.criterion, drawn).blind
        judge = samples.judge_grades(db, run_id, rubric.fingerprint, human)
        if len(judge) >= FEWEST_CASES:
            # Responses were drawn one by one, so each is its own group.
            pairs = [GradePair(grade, human[key], None) for key, grade in judge.items()]
            return measure_alignment(pairs, scale=rubric.scale)
    return None


def _fresh_samples(
    db: Connection, part: Graded, record: Validation
) -> Iterator[tuple[int, list[Sample]]]:
    """Samples by run: those of this one, then any drawn since the validation, newest first.

    A fall found in one run still stands in the next, which no one has checked yet.
    """
    since = datetime.combine(record.measured_on, time(), UTC)
    frame = frame_fingerprint(frame_of(part.results))
    yield part.run.id, samples.of_frame(db, part.criterion, frame)
    by_run: dict[int, list[Sample]] = {}
    for sample in samples.drawn_since(db, part.criterion, part.run.judge_name, since):
        by_run.setdefault(sample.run_id, []).append(sample)
    for run_id in sorted(by_run, reverse=True):
        if record.covers(judgements.usage(db, run_id).models):
            yield run_id, by_run[run_id]
