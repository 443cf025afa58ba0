"""Where each rubric stands in the loop of nine steps."""

from dataclasses import dataclass, replace
from enum import Enum

from evenhand.domain.alignment import Alignment, Targets, Verdict
from evenhand.domain.rubric import RubricVersion
from evenhand.domain.run import Mode, Status
from evenhand.store import marks, progress, proposals, rubrics, runs
from evenhand.store.workspace import Workspace
from evenhand.workflows.results.counts import progress_of
from evenhand.workflows.results.heading import RunHeading, describe
from evenhand.workflows.results.summary import summary_of

STEPS = ("Run", "Review", "Grade", "Mark", "Analyse", "Refine", "Save", "Re-run", "Repeat")
ENOUGH_GRADES = 30
"""A large run need not be graded to its end before the loop goes on."""
ENOUGH_MARKS = 6


class Stage(Enum):
    """Its step, from 1, and what tells it from others at that step."""

    START = 1, "start"
    FINISH = 1, "finish"
    ADD_CASES = 1, "add cases"
    REVIEW = 2, "review"
    GRADE = 3, "grade"
    MARK = 4, "mark"
    ANALYSE = 5, "analyse"
    REFINE = 6, "refine"
    SAVE = 7, "save"
    RERUN = 8, "re-run"
    REPEAT = 9, "repeat"
    ALIGNED = 10, "aligned"

    @property
    def step(self) -> int:
        return self.value[0]


@dataclass(frozen=True, slots=True, kw_only=True)
class Standing:
    version: RubricVersion
    """The latest."""
    stage: Stage
    run: RunHeading | None = None
    """Its latest in refinement mode."""
    graded: int = 0
    awaiting: int = 0
    marked: int = 0
    alignment: Alignment | None = None
    """Only once there is a verdict: over a few cases it would give the judge's grades away."""
    proposal: int | None = None


def standings(store: Workspace, rater: str, targets: Targets) -> list[Standing]:
    """Of every rubric that is not archived, the one last worked on first."""
    with store.reading() as db:
        names = rubrics.names(db)
    found = [standing_of(store, name, rater, targets) for name in names]
    return sorted(
        found, key=lambda one: max(one.version.created_at, (one.run or one.version).created_at)
    )[::-1]


def standing_of(
    store: Workspace, name: str, rater: str, targets: Targets, run: RunHeading | None = None
) -> Standing:
    """As of one run, or of the rubric's latest."""
    with store.reading() as db:
        versions = rubrics.history(db, name)
        ids = [version.id for version in versions]
        if run is None:
            refining = (one for one in runs.using(db, ids) if one.plan.mode is Mode.REFINEMENT)
            latest = next(refining, None)
            run = describe(db, latest) if latest else None
    standing = Standing(version=versions[-1], stage=Stage.START, run=run)
    if run is None:
        return standing
    if run.status is not Status.FINISHED or run.stopped_by:
        return replace(standing, stage=Stage.FINISH)
    used = max((one for one in run.rubrics if one.id in ids), key=lambda one: one.number)
    standing = _measured(store, standing, run, used, targets)
    return replace(standing, stage=_stage(store, standing, run, used, rater))


def _measured(
    store: Workspace, standing: Standing, run: RunHeading, used: RubricVersion, targets: Targets
) -> Standing:
    report = summary_of(store, run, targets).report
    name = used.label if used.label in report.rubrics else used.rubric.name
    figures, alignment = report.rubrics.get(name), report.alignment.get(name)
    with store.reading() as db:
        marked = len(marks.marked(db, used.rubric.criterion_key))
        proposed = [one for one in proposals.kept(db, run.id) if one.base_version_id == used.id]
    return replace(
        standing,
        graded=alignment.cases if alignment else 0,
        awaiting=figures.awaiting_people if figures else 0,
        marked=marked,
        alignment=alignment
        if alignment and alignment.verdict is not Verdict.TOO_FEW_CASES
        else None,
        proposal=proposed[0].id if proposed and not proposed[0].saved else None,
    )


def _stage(
    store: Workspace, standing: Standing, run: RunHeading, used: RubricVersion, rater: str
) -> Stage:
    if standing.version.rubric.fingerprint != used.rubric.fingerprint:
        return Stage.RERUN
    if standing.awaiting and standing.graded < ENOUGH_GRADES:
        return Stage.GRADE if standing.graded else Stage.REVIEW
    if standing.alignment is None:
        return Stage.ADD_CASES
    if standing.alignment.verdict is Verdict.ALIGNED:
        return Stage.ALIGNED
    if standing.proposal:
        return Stage.SAVE
    if run.rerun_of:
        return Stage.REPEAT
    with store.reading() as db:
        if progress.has_seen_any(db, rater, used.rubric.criterion_key):
            return Stage.REFINE
    # Marks are given on the grading sheet, which someone whose grades came in a file never saw.
    can_mark = standing.marked < ENOUGH_MARKS and progress_of(store, run, rater).graded
    return Stage.MARK if can_mark else Stage.ANALYSE
