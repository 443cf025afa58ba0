"""Recording that a judge was measured against people, and whether that still holds."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import UTC, datetime, time

from sqlalchemy import Connection

from evenhand.domain.alignment import FEWEST_CASES, Alignment, GradePair, Verdict
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.result import Result
from evenhand.domain.rubric import Rubric, RubricVersion
from evenhand.domain.run import Mode, Run
from evenhand.domain.sealing import unit_of
from evenhand.domain.spot_check import Sample, frame_fingerprint, frame_of
from evenhand.domain.validation import (
    Trust,
    Validation,
    after_spot_checks,
    trust_from,
    validation_of,
)
from evenhand.stats.alignment import measure_alignment
from evenhand.store import judgements, proposals, responses, samples, validations
from evenhand.store.workspace import Workspace
from evenhand.workflows.judging.questions import form_of
from evenhand.workflows.results.by_rubric import versions_by_name
from evenhand.workflows.results.human_pass_rate import load_checks


def record_validations(
    store: Workspace,
    run: Run,
    alignment: Mapping[str, Alignment],
    models: Collection[str],
    *,
    recount: bool = True,
) -> None:
    """Keep a refinement run's verdicts, by rubric name. They are dated by the run.

    Counting the cases refined on reads them all. Without `recount`, the last count stands.
    """
    decided = {n: a for n, a in alignment.items() if a.verdict is not Verdict.TOO_FEW_CASES}
    if run.plan.mode is not Mode.REFINEMENT or not decided:
        return
    with store.writing() as db:
        versions = versions_by_name(db, run)
        for name, measured in decided.items():
            rubric = versions[name].rubric
            held = None if recount else validations.measured_in(db, run.id, rubric.fingerprint)
            record = validation_of(
                measured,
                rubric=rubric.fingerprint,
                judge=run.judge_name,
                models=models,
                form=form_of(run.plan, rubric),
                day=run.created_at.date(),
                refined_on=held.refined_on if held else _refined_on(db, run, versions[name]),
            )
            validations.record(db, rubric.criterion_key, record, run.id)


def trust_of(
    db: Connection,
    run: Run,
    version: RubricVersion,
    results: Sequence[Result],
    models: Collection[str],
    *,
    frame: str | None = None,
) -> Trust:
    """From one rubric's results, or their `frame` fingerprint, and the model versions met."""
    rubric = version.rubric
    trust = trust_from(
        validations.known(db, rubric),
        rubric=rubric.fingerprint,
        judge=run.judge_name,
        models=models,
        form=form_of(run.plan, rubric),
    )
    if not (trust.holds and trust.validation and samples.exist(db, rubric.criterion_key)):
        return trust
    frame = frame or frame_fingerprint(frame_of(results))
    for run_id, drawn in _fresh_samples(db, run, rubric, frame, trust.validation):
        human = load_checks(db, rubric.criterion_key, drawn).grades
        judge = samples.judge_grades(db, run_id, rubric.fingerprint, human)
        if len(judge) >= FEWEST_CASES:
            # Responses were drawn one by one, so each is its own group.
            pairs = [GradePair(grade, human[key], None) for key, grade in judge.items()]
            return after_spot_checks(trust, measure_alignment(pairs))
    return trust


def validation_failures(required: bool, trust: Mapping[str, Trust]) -> Iterator[str]:
    """Why a gate on validation does not hold."""
    if not required:
        return
    if not trust:
        yield "No case has a rubric, so the judge cannot have been validated."
    for name, standing in trust.items():
        if not standing.holds:
            yield Remark(f"The judge is not validated on {name}.", Fix("Measure it", "align"))


def _refined_on(db: Connection, run: Run, version: RubricVersion) -> int:
    """How many of the run's graded cases shaped this text, or one saved before it."""
    saved = [one for one in proposals.on_criterion(db, version.rubric.criterion_key) if one.saved]
    if not saved:
        return 0
    # A restored version is as old as its content.
    first = validations.first_version_id(db, version.rubric.fingerprint)
    learned = {
        unit
        for one in saved
        if validations.first_version_id(db, one.change.rubric.fingerprint) <= first
        for unit in one.change.learned_from
    }
    measured = responses.load(db, validations.measured_responses(db, run.id, version.id))
    return len({one.case for key, one in measured.items() if unit_of(one, key) in learned})


def _fresh_samples(
    db: Connection, run: Run, rubric: Rubric, frame: str, record: Validation
) -> Iterator[tuple[int, list[Sample]]]:
    """Samples by run: those of this one, then any drawn since the validation, newest first.

    A fall found in one run still stands in the next, which no one has checked yet.
    """
    since = datetime.combine(record.measured_on, time(), UTC)
    yield run.id, samples.of_frame(db, rubric.criterion_key, frame)
    by_run: dict[int, list[Sample]] = {}
    for sample in samples.drawn_since(db, rubric.criterion_key, run.judge_name, since):
        by_run.setdefault(sample.run_id, []).append(sample)
    for run_id in sorted(by_run, reverse=True):
        if record.covers(judgements.usage(db, run_id).models):
            yield run_id, by_run[run_id]
