"""The next step, in words and as a button."""

from dataclasses import dataclass
from urllib.parse import urlencode

from evenhand.reports.advice import step_in_words
from evenhand.workflows.results.loop import RubricProgress
from evenhand.workflows.results.next_step import NextStep, Stage


@dataclass(frozen=True, slots=True)
class Action:
    why: str
    label: str
    path: str
    posts: dict[str, str] | None = None
    """The fields to send, if it is done at once rather than on another page."""


def next_action(step: NextStep, number: int | None, rubric: str = "") -> Action:
    run, new_run = f"/runs/{number}", f"/runs/new?{urlencode({'rubric': rubric})}"
    label, path = {
        Stage.START: ("Start a run", new_run),
        Stage.FINISH: ("Open the run", run),
        Stage.REVIEW: ("Start grading", f"{run}/grade"),
        Stage.GRADE: ("Go on grading", f"{run}/grade"),
        Stage.ADD_CASES: ("Go to the sets", "/sets"),
        Stage.MARK: ("Mark examples", f"{run}/queue"),
        Stage.ANALYSE: ("Open the full view", f"{run}/full"),
        Stage.AGREE: ("Open a calibration round", "/raters/new"),
        Stage.CHECK_SCALE: ("Open the rubrics", "/rubrics"),
        Stage.CORRECT: ("Refine the rubric", f"{run}/refine"),
        Stage.REFINE: ("Refine the rubric", f"{run}/refine"),
        Stage.CHANGE_JUDGE: ("Run another judge", new_run),
        Stage.SAVE: ("Read the proposal", f"/proposals/{step.proposal}"),
        Stage.RERUN: ("Re-run", f"{run}/rerun"),
        Stage.REPEAT: ("Refine again", f"{run}/refine"),
        Stage.CONFIRM: ("Run fresh cases", new_run),
        Stage.GATE: ("Test with this rubric", f"{new_run}&mode=testing"),
        Stage.READ_FAILURES: ("See the failures", f"{run}/failures"),
        Stage.VALIDATE: ("Start a refinement run", f"{new_run}&mode=refinement"),
        Stage.SPOT_CHECK: ("Draw a sample", f"{run}/trust"),
    }[step.stage]
    why = step_in_words(step, number).worded()
    return Action(why, label, path, {} if step.stage is Stage.RERUN else None)


def action_for(progress: RubricProgress) -> Action:
    run = progress.run.id if progress.run else None
    return next_action(progress.next, run, progress.version.rubric.name)
