"""The rubrics of a workspace, and what a command did to them."""

from rich.console import Group, RenderableType

from evenhand.domain.wording import counted, shell_word
from evenhand.reports.terminal.layout import BLANK, clipped, heading, labelled, plain_table
from evenhand.workflows.rubrics.adding import Added
from evenhand.workflows.rubrics.browsing import Checked, Listing
from evenhand.workflows.rubrics.files import RubricFile
from evenhand.workflows.rubrics.saving import Deleted, Saved


def listing(result: Listing) -> RenderableType:
    table = plain_table("Rubric", "Version", "Source", "Scale", "Description", fill="Description")
    for one in result.rubrics:
        version = str(one.version or "")
        name, description = clipped(one.name, "bold"), clipped(one.description)
        table.add_row(name, version, one.source, str(one.scale), description)
    return table


def advice(result: Checked) -> RenderableType:
    if not result.advice:
        return f"{result.rubric} is valid, and there is nothing to advise."
    return Group(
        heading(f"{result.rubric} is valid, with {counted(len(result.advice), 'suggestion')}:"),
        BLANK,
        labelled(*((f"{n}.", one.message) for n, one in enumerate(result.advice, 1))),
    )


def starter(result: RubricFile) -> str:
    file = shell_word(str(result.file), "FILE")
    return f"Wrote {result.file}. Fill it in, then:\n  evenhand rubric check {file}"


def exported(result: RubricFile) -> str:
    return f"Wrote {result.rubric} to {result.file}."


def added(result: Added) -> str:
    return "\n".join(
        f"Stored {one.label}." if one.added else f"Already stored as {one.label}."
        for one in result.rubrics
    )


def duplicated(result: Saved) -> str:
    return (
        f"Stored {result.label}. It shares the human grades given on {result.criterion}.\n"
        f"To edit it, write it to a file:\n"
        f"  evenhand rubric export {shell_word(result.name, 'NAME')} --to rubric.yaml"
    )


def restored(result: Saved) -> str:
    if result.added:
        return f"Restored that version as {result.label}."
    return f"{result.label} is in use, as the latest version."


def deleted(result: Deleted) -> str:
    if not result.archived:
        return f"Deleted {result.name} and its {counted(result.versions, 'version')}."
    return (
        f"Archived {result.name}, since runs or human grades used it. To bring it back:\n"
        f"  evenhand rubric restore {shell_word(result.name, 'NAME')}"
    )
