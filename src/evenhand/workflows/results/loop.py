"""How far each rubric has come in the loop of nine steps."""

from dataclasses import dataclass

from evenhand.domain.alignment import Alignment, Verdict
from evenhand.domain.rubric import RubricVersion
from evenhand.domain.run import Mode, Status
from evenhand.store import marks, proposals, rubrics, runs, sightings
from evenhand.store.workspace import Workspace
from evenhand.workflows.results.counts import progress_of
from evenhand.workflows.results.heading import RunHeading, describe
from evenhand.workflows.results.next_step import ENOUGH_MARKS, NextStep, Stage, for_a_rater
from evenhand.workflows.results.summary import summary_of

STEPS = ("Run", "Review", "Grade", "Mark", "Analyse", "Refine", "Save", "Re-run", "Repeat")
_STAGES = {
    "Run": (Stage.START, Stage.FINISH, Stage.ADD_CASES),
    "Review": (Stage.REVIEW,),
    "Grade": (Stage.GRADE, Stage.AGREE, Stage.CHECK_SCALE),
    "Mark": (Stage.MARK,),
    "Analyse": (Stage.ANALYSE,),
    "Refine": (Stage.CORRECT, Stage.REFINE),
    "Save": (Stage.SAVE,),
    "Re-run": (Stage.RERUN,),
    "Repeat": (Stage.REPEAT, Stage.CHANGE_JUDGE, Stage.CONFIRM),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class RubricProgress:
    version: RubricVersion
    """The latest."""
    next: NextStep
    run: RunHeading | None = None
    """Its latest in refinement mode."""
    done: frozenset[str] = frozenset()
    """The steps that someone has really taken, which need not be all those before the next."""
    graded: int = 0
    awaiting: int = 0
    alignment: Alignment | None = None
    """Only once there is a verdict: over a few cases it would give the judge's grades away."""
    earlier: Alignment | None = None
    """In the run that this one repeats."""

    @property
    def step(self) -> str | None:
        """None once the judge is validated."""
        return next((step for step in STEPS if self.next.stage in _STAGES[step]), None)


def progress_of_all(store: Workspace, rater: str) -> list[RubricProgress]:
    """Of every rubric that is not archived, the one last worked on first."""
    with store.reading() as db:
        names = rubrics.names(db)
    found = [rubric_progress(store, name, rater) for name in names]
    return sorted(
        found, key=lambda one: max(one.version.created_at, (one.run or one.version).created_at)
    )[::-1]


def rubric_progress(
    store: Workspace, name: str, rater: str, run: RunHeading | None = None
) -> RubricProgress:
    """As of one run, or of the rubric's latest."""
    with store.reading() as db:
        versions = rubrics.history(db, name)
        ids = [version.id for version in versions]
        if run is None:
            refining = (one for one in runs.using(db, ids) if one.plan.mode is Mode.REFINEMENT)
            latest = next(refining, None)
            run = describe(db, latest) if latest else None
    if run is None or run.status is not Status.FINISHED or run.stopped_by:
        stage = Stage.FINISH if run else Stage.START
        return RubricProgress(version=versions[-1], next=NextStep(stage=stage), run=run)
    used = max((one for one in run.rubrics if one.id in ids), key=lambda one: one.number)
    report, criterion = summary_of(store, run).report, used.rubric.criterion_key
    key = used.label if used.label in report.rubrics else used.rubric.name
    figures, alignment = report.rubrics.get(key), report.alignment.get(key)
    decided = alignment is not None and alignment.verdict is not Verdict.TOO_FEW_CASES
    with store.reading() as db:
        marked = len(marks.marked(db, criterion))
        proposed = [p for p in proposals.on_criterion(db, criterion) if p.base_version_id in ids]
        analysed = decided and bool(proposed or sightings.has_seen_any(db, rater, criterion))
    own = (step for step in report.next_steps if step.rubric in (key, None))
    step = next(own, NextStep(stage=Stage.START))
    # Marks are given on the grading sheet, which someone whose grades came in a file never saw.
    could_mark = not analysed and marked < ENOUGH_MARKS and progress_of(store, run, rater).graded
    taken = {
        "Run": step.stage is not Stage.FINISH,
        "Review": alignment is not None,
        "Grade": decided and step.stage is not Stage.GRADE,
        "Mark": marked > 0,
        "Analyse": analysed,
        "Refine": bool(proposed),
        "Save": any(one.saved for one in proposed),
        "Re-run": run.rerun_of is not None,
    }
    return RubricProgress(
        version=versions[-1],
        next=for_a_rater(step, could_mark=bool(could_mark), has_analysed=analysed),
        run=run,
        done=frozenset(name for name in taken if taken[name]),
        graded=alignment.cases if alignment else 0,
        awaiting=figures.awaiting_people if figures else 0,
        alignment=alignment if decided else None,
        earlier=report.earlier_alignment.get(key) if decided else None,
    )
