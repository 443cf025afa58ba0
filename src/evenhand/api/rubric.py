"""The verbs of `evenhand rubric`."""

from evenhand.workflows.judging.prompt_export import export_rubric as export
from evenhand.workflows.refinement.history import alignment_history as history
from evenhand.workflows.rubrics.adding import add_rubrics as add
from evenhand.workflows.rubrics.browsing import check_rubric as check
from evenhand.workflows.rubrics.browsing import diff_rubrics as diff
from evenhand.workflows.rubrics.browsing import list_rubrics as list
from evenhand.workflows.rubrics.browsing import list_themes as themes
from evenhand.workflows.rubrics.browsing import show_rubric as show
from evenhand.workflows.rubrics.files import new_rubric as new
from evenhand.workflows.rubrics.saving import delete_rubric as delete
from evenhand.workflows.rubrics.saving import duplicate_rubric as duplicate
from evenhand.workflows.rubrics.saving import restore_rubric as restore

__all__ = [
    "add",
    "check",
    "delete",
    "diff",
    "duplicate",
    "export",
    "history",
    "list",
    "new",
    "restore",
    "show",
    "themes",
]
