"""How each judge has done against people on a rubric.

A validation is worked out from a refinement run, that run's targets and today's human grades. So
it follows each new grade, and reading a run never has to write.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from evenhand.domain.alignment import FEWEST_CASES, Alignment, GradePair, Targets, Verdict
from evenhand.domain.form import Form
from evenhand.domain.grading_rules import correction_for
from evenhand.domain.proposal import Change, Lever
from evenhand.domain.rubric import Rubric, RubricVersion
from evenhand.domain.run import Mode, Run
from evenhand.domain.units import trace_of, unit_of, words_of
from evenhand.domain.validation import Validation, newest_of_each, validation_of
from evenhand.stats.alignment import measure_alignment
from evenhand.store import (
    judgements,
    proposals,
    ratings,
    responses,
    results,
    rubrics,
    runs,
    validations,
)
from evenhand.store.results import BothGrades
from evenhand.workflows.project.settings import load_settings

_MOST_UNJUDGED = 0.1
_AT_ONCE = 500


class _KnownAs(NamedTuple):
    unit: str
    words: str


class _Trial(NamedTuple):
    run: Run
    version: RubricVersion


def validations_of(db: Connection, rubric: Rubric, judge: str | None = None) -> list[Validation]:
    """On the rubric's present content: the latest of that judge, or of each."""
    return _latest(
        db, rubric, lambda content, by: content == rubric.fingerprint and judge in (None, by)
    )


def related_validations(db: Connection, rubric: Rubric, judge: str) -> list[Validation]:
    """That judge's on the rubric's other versions, and other judges' on this one."""
    return _latest(db, rubric, lambda content, by: (content == rubric.fingerprint) != (by == judge))


def with_validations(db: Connection, rubric: Rubric) -> Rubric:
    """As its file should hold it."""
    records = validations_of(db, rubric)
    counted = (r for r in records if r.cases >= FEWEST_CASES and not r.unjudged)
    return rubric.replace(validations=tuple(counted))


def targets_of(run: Run) -> Targets:
    return run.plan.targets or load_settings().targets


def alignment_in(run: Run, rubric: Rubric, cases: Sequence[BothGrades]) -> Alignment | None:
    if not cases:
        return None
    usual = Counter(case.passing_grade for case in cases)
    gating = {grade: run.plan.gating_grade(rubric, grade) for grade in usual}
    return measure_alignment(
        (GradePair(c.grade, c.human_grade, c.group, gating[c.passing_grade]) for c in cases),
        targets_of(run),
        scale=rubric.scale,
        passing_grade=gating[usual.most_common(1)[0][0]],
    )


def _latest(db: Connection, rubric: Rubric, wanted: Callable[[str, str], bool]) -> list[Validation]:
    """`wanted` is given a rubric's fingerprint and a judge."""
    by_pair: dict[tuple[str, str], list[_Trial]] = {}
    for run, version in _refinement_runs(db, rubric.criterion_key):
        if wanted(*(pair := (version.rubric.fingerprint, run.judge_name))):
            by_pair.setdefault(pair, []).append(_Trial(run, version))
    measured = filter(None, (_standing(db, trials) for trials in by_pair.values()))
    carried = (*validations.adopted(db, rubric.criterion_key), *rubric.validations)
    return list(newest_of_each([*measured, *(r for r in carried if wanted(r.rubric, r.judge))]))


def _standing(db: Connection, trials: Sequence[_Trial]) -> Validation | None:
    """The newest with enough cases, or else the one that comes nearest."""
    nearest = None
    for at, trial in enumerate(trials):
        if (record := _measure(db, *trial)) is None:
            continue
        if not record.fresh_needed:
            return _unanswered(db, record, trials[at:]) or record
        if not nearest or record.fresh_needed < nearest.fresh_needed:
            nearest = record
    return nearest


def _unanswered(db: Connection, record: Validation, trials: Sequence[_Trial]) -> Validation | None:
    """A finding against the judge that the first trial only steps around.

    Going back to cases that were measured before, or to a part of them, is no new evidence.
    """
    if record.verdict != Verdict.ALIGNED or len(trials) == 1:
        return None
    own, *earlier = (
        frozenset(case.response_key for case in results.graded_by_both(db, run.id, version.id))
        for run, version in trials
    )
    since = max((at for at, keys in enumerate(earlier, 1) if own <= keys), default=0)
    answered = [own]
    for trial, keys in zip(trials[1:], earlier[:since], strict=False):
        if any(keys <= later for later in answered):
            continue
        found = _measure(db, *trial)
        if found and found.verdict == Verdict.NOT_ALIGNED and found.model == record.model:
            return found
        answered.append(keys)
    return None


def _refinement_runs(db: Connection, criterion: str) -> Iterator[tuple[Run, RubricVersion]]:
    """Newest first."""
    used = rubrics.by_id(db, validations.versions_run(db))
    versions = {key: one for key, one in used.items() if one.rubric.criterion_key == criterion}
    for run in runs.using(db, list(versions)):
        if run.plan.mode is Mode.REFINEMENT:
            yield from ((run, versions[key]) for key in run.plan.rubrics if key in versions)


def _measure(db: Connection, run: Run, version: RubricVersion) -> Validation | None:
    rubric, graded = version.rubric, results.graded_by_both(db, run.id, version.id)
    if len(graded) < FEWEST_CASES:
        return None
    swayed = ratings.never_blind(db, rubric.criterion_key)
    unseen, content = _fresh(db, run, rubric, graded), responses.contents_in(db, run.id)
    # Of copies, the last stands, so the blind ones go last.
    blind_last = sorted(unseen, key=lambda case: case.response_key not in swayed)
    once = {content[case.response_key]: case for case in blind_last}
    fresh = [case for case in unseen if once[content[case.response_key]] is case]
    blind = [case for case in fresh if case.response_key not in swayed]
    measured = alignment_in(run, rubric, fresh)
    # A grade given in sight of the judge's may count against the judge, but never for it.
    if measured and measured.verdict is not Verdict.NOT_ALIGNED and len(blind) < len(fresh):
        measured = alignment_in(run, rubric, blind)
    record = validation_of(
        measured,
        rubric=rubric.fingerprint,
        judge=run.judge_name,
        models=judgements.usage(db, run.id).models,
        form=run.plan.forms.get(rubric.fingerprint, Form.REASONS),
        day=run.created_at.date(),
        left_out=len(graded) - len(unseen),
        copies=len(unseen) - len(fresh),
        unjudged=_unjudged(db, run) if measured and measured.verdict is Verdict.ALIGNED else 0,
        not_blind=len(fresh) - (measured.cases if measured else 0),
    )
    # Stored format 0001 kept a run's verdict, and not the targets behind it.
    kept = None if run.plan.targets else validations.measured_in(db, run.id, rubric.fingerprint)
    if kept and (kept.cases, kept.linear) == (record.cases, record.linear):
        return record.model_copy(update={"verdict": kept.verdict})
    return record


def _unjudged(db: Connection, run: Run) -> int:
    counts, pending = results.tally(db, run.id)
    lacking = counts.error + pending
    return lacking if lacking > _MOST_UNJUDGED * (counts.total + pending) else 0


def _known_as(db: Connection, keys: Sequence[str]) -> dict[str, _KnownAs]:
    """A few at a time, since responses can be long."""
    return {
        key: _KnownAs(unit_of(response, key), words_of(response) if response.text else key)
        for start in range(0, len(keys), _AT_ONCE)
        for key, response in responses.load(db, keys[start : start + _AT_ONCE]).items()
    }


def _fresh(
    db: Connection, run: Run, rubric: Rubric, graded: Sequence[BothGrades]
) -> Sequence[BothGrades]:
    """The cases that the rubric did not learn from.

    A case that only its correction was fitted on counts with the grade that a correction fitted
    on the other cases gave it.
    """
    changes, correction = _changes_behind(db, rubric), correction_for(rubric, run.judge_name)
    corrections = [c for c in changes if c.by == (Lever.CORRECTION,) and not c.by_hand]
    fit = next((c for c in corrections if correction and c.rubric.correction == correction), None)
    written_from = {
        trace_of(unit) for c in changes if c not in corrections for unit in c.learned_from
    }.union(rubric.learned_from)
    if not (written_from or fit):
        return graded
    known = _known_as(db, [case.response_key for case in graded])
    fitted_on, regrades = (fit.learned_from, fit.regrades) if fit else (set(), ())
    fitted = _known_as(db, [case.response_key for case in regrades])
    held_out = {fitted[case.response_key].words: case.after for case in regrades}
    own = {case.response_key: case.after for case in regrades}
    fresh = []
    for case in graded:
        unit, words = known[case.response_key]
        of_a_copy = held_out.get(words, None if unit in fitted_on else case.grade)
        grade = own.get(case.response_key, of_a_copy)
        if grade is not None and written_from.isdisjoint(map(trace_of, (unit, words))):
            fresh.append(case._replace(grade=grade))
    return fresh


def _changes_behind(db: Connection, rubric: Rubric) -> list[Change]:
    """Those saved on its criterion up to this content, newest first.

    A restored version is as old as its content.
    """
    saved = [one.change for one in proposals.on_criterion(db, rubric.criterion_key) if one.saved]
    first = validations.first_version_id(db, rubric.fingerprint) if saved else 0
    return [
        change
        for change in reversed(saved)
        if validations.first_version_id(db, change.rubric.fingerprint) <= first
    ]
