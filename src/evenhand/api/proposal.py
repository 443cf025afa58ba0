"""The verbs of `evenhand proposal`."""

from evenhand.workflows.refinement.proposals import drop_proposal as drop
from evenhand.workflows.refinement.proposals import export_proposal as export
from evenhand.workflows.refinement.proposals import list_proposals as list
from evenhand.workflows.refinement.proposals import save_proposal as save
from evenhand.workflows.refinement.proposals import show_proposal as show
from evenhand.workflows.refinement.verbs import edit_proposal as edit

__all__ = ["drop", "edit", "export", "list", "save", "show"]
