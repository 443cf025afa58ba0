"""Repeating a stored run."""

from collections.abc import Sequence

from evenhand.domain.events import Listener
from evenhand.domain.run import Run
from evenhand.store import runs
from evenhand.store.workspace import Workspace
from evenhand.workflows.project.settings import Settings
from evenhand.workflows.rubrics.resolve import RubricLike
from evenhand.workflows.runs.launching import Ready
from evenhand.workflows.runs.preparing import prepare_rerun


def stored_run(store: Workspace, run: int) -> Run:
    with store.reading() as db:
        return runs.get(db, run)


def prepare_duplicate(
    store: Workspace,
    earlier: Run,
    rubrics: Sequence[RubricLike],
    judge: str | None,
    settings: Settings,
    listener: Listener,
    run_here: bool,
) -> Ready:
    """With the run's own judge and passing grade, unless another judge is named."""
    settings = settings.model_copy(update={"passing_grade": None})
    if judge is None:
        settings = settings.overridden(judge=earlier.plan.judge, **earlier.plan.judge_settings)
    return prepare_rerun(
        store, earlier, rubrics, None, settings.overridden(judge=judge), listener, run_here=run_here
    )
