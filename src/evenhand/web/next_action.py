"""The one thing to do next about a rubric, in words and as a button."""

from dataclasses import dataclass
from urllib.parse import urlencode

from evenhand.domain.alignment import FEWEST_CASES
from evenhand.domain.wording import counted
from evenhand.workflows.results.next_step import ENOUGH_GRADES, Stage, Standing


@dataclass(frozen=True, slots=True)
class Action:
    why: str
    label: str
    path: str
    posts: dict[str, str] | None = None
    """The fields to send, if it is done at once rather than on another page."""


def next_action(standing: Standing) -> Action:
    name = standing.version.rubric.name
    new_run = f"/runs/new?{urlencode({'rubric': name})}"
    if standing.run is None:
        return Action("The judge has not been measured on this rubric yet.", "Start a run", new_run)
    number, graded = standing.run.id, standing.graded
    run = f"/runs/{number}"
    enough = min(ENOUGH_GRADES, graded + standing.awaiting)
    return {
        Stage.FINISH: Action(f"Run {number} has not finished.", "Open the run", run),
        Stage.ADD_CASES: Action(
            f"A verdict needs {FEWEST_CASES} cases that both people and the judge have graded, "
            f"and run {number} has {graded}. Run a larger set: 30 to 50 is a good size.",
            "Go to the sets",
            "/sets",
        ),
        Stage.REVIEW: Action(
            "The judge has graded. Now give your own grades, without seeing the judge's.",
            "Start grading",
            f"{run}/grade",
        ),
        Stage.GRADE: Action(
            f"People have graded {counted(graded, 'case')}. Go on to at least {enough}.",
            "Go on grading",
            f"{run}/grade",
        ),
        Stage.MARK: Action(
            "Mark six to ten responses as good or bad examples for the judge to learn from. "
            f"So far: {standing.marked}.",
            "Mark examples",
            f"{run}/queue",
        ),
        Stage.ANALYSE: Action(
            "Read where the judge and people disagree, and why.",
            "Open the full view",
            f"{run}/full",
        ),
        Stage.REFINE: Action(
            "Have a better rubric proposed, and tested on cases that it has not seen.",
            "Refine the rubric",
            f"{run}/refine",
        ),
        Stage.SAVE: Action(
            "A proposed change waits for your decision.",
            "Read the proposal",
            f"/proposals/{standing.proposal}",
        ),
        Stage.RERUN: Action(
            f"The rubric has changed since run {number}. Judge the same responses again with "
            f"version {standing.version.number}; people's grades carry over.",
            "Re-run",
            f"{run}/rerun",
            {},
        ),
        Stage.REPEAT: Action(
            "The judge is still short of the target. See whether another round is worth it.",
            "Refine again",
            f"{run}/refine",
        ),
        Stage.ALIGNED: Action(
            "The judge has reached the target. Use it to test responses, and confirm it on "
            "10 to 20 fresh cases.",
            "Test with this rubric",
            f"{new_run}&mode=testing",
        ),
    }[standing.stage]
