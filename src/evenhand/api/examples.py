"""The verbs of `evenhand examples`."""

from collections.abc import Sequence
from typing import Literal

from evenhand.domain.events import SILENT, Listener
from evenhand.workflows.project.opening import WorkspaceLike
from evenhand.workflows.refinement.marks import Examples, mark_examples
from evenhand.workflows.refinement.marks import list_examples as list
from evenhand.workflows.refinement.marks import suggest_examples as suggest

__all__ = ["list", "mark", "suggest", "unmark"]


def mark(
    label: Literal["good", "bad"],
    cases: str | Sequence[str],
    *,
    run: int | None = None,
    rubric: str | None = None,
    workspace: WorkspaceLike = None,
    listener: Listener = SILENT,
) -> Examples:
    """Mark cases as examples. That unseals their groups for good."""
    return mark_examples(
        cases, label, run=run, rubric=rubric, workspace=workspace, listener=listener
    )


def unmark(
    cases: str | Sequence[str],
    *,
    run: int | None = None,
    rubric: str | None = None,
    workspace: WorkspaceLike = None,
) -> Examples:
    """Stop using these cases as examples."""
    return mark_examples(cases, None, run=run, rubric=rubric, workspace=workspace)
