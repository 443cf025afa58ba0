"""Adding versions, copying, deleting and restoring."""

from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection

from evenhand.domain.errors import EvenhandError, InputError
from evenhand.domain.events import SILENT, Listener
from evenhand.domain.fix import Fix
from evenhand.domain.names import canonical
from evenhand.domain.rubric import Rubric, RubricVersion
from evenhand.domain.rubric_advice import has_lapsed_correction
from evenhand.domain.wording import counted
from evenhand.formats.catalogue import builtin_rubrics
from evenhand.formats.rubric_file import parse_name, parse_rubric, rubric_yaml
from evenhand.store import ratings, rubrics
from evenhand.workflows.project.opening import WorkspaceLike, opened, opened_if_any
from evenhand.workflows.rubrics.resolve import (
    as_next_version,
    content,
    find_named,
    find_rubric,
    split_reference,
    stored_history,
    unknown_rubric,
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Saved:
    name: str
    version: int
    label: str
    criterion: str
    added: bool
    """False when that version was already stored."""

    @staticmethod
    def of(version: RubricVersion, *, added: bool) -> "Saved":
        return Saved(
            name=version.rubric.name,
            version=version.number,
            label=version.label,
            criterion=version.rubric.criterion_name,
            added=added,
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Deleted:
    name: str
    versions: int
    archived: bool
    """True when it was kept out of sight, because runs or ratings point at it."""


def save_rubric(
    rubric: Rubric,
    *,
    note: str | None = None,
    based_on: int | None = None,
    workspace: WorkspaceLike = None,
    listener: Listener = SILENT,
) -> Saved:
    """Make the rubric the latest version of its name, unless the latest already says the same.

    `based_on` is the version that an editor started from, or 0 for a new rubric. If someone has
    saved since, nothing is saved.
    """
    rubric = _checked(rubric)
    if based_on == 0 and canonical(rubric.name) in builtin_rubrics():
        raise _taken(rubric.name)  # before opening, so that a refusal makes no workspace
    with opened(workspace) as store, store.writing() as db:
        latest = rubrics.find(db, rubric.name)
        if based_on == 0:
            require_free_name(db, rubric.name)
        elif based_on is not None and latest and latest.number != based_on:
            raise EvenhandError(
                f"{latest.label} was saved while you were editing version {based_on}. "
                "Make your change again on that one, or save yours under another name."
            )
        rubric = as_next_version(db, rubric)
        if left := grades_left_behind(db, rubric):
            listener.notice(left)
        return make_latest(db, without_lapsed(rubric), note)


def duplicate_rubric(reference: str | Path, name: str, *, workspace: WorkspaceLike = None) -> Saved:
    """Start a new rubric from another. It keeps the criterion, and so the human grades."""
    with opened_if_any(workspace) as existing:
        found = find_rubric(existing, reference)
    source = found.label if isinstance(found, RubricVersion) else str(reference)
    copy = copy_of(content(found), name)
    return save_rubric(copy, note=f"Copy of {source}", based_on=0, workspace=workspace)


def delete_rubric(name: str, *, workspace: WorkspaceLike = None) -> Deleted:
    """Remove a rubric with all its versions, or archive it if runs or ratings used it."""
    bare, number = split_reference(name)
    if number is not None:
        raise EvenhandError(
            f"A single version cannot be deleted. To delete them all, name {bare}.",
            Fix("Or go back to an earlier one", "rubric restore", "NAME@VERSION"),
        )
    with opened_if_any(workspace) as store:
        if store is None:
            raise unknown_rubric(None, name)
        with store.writing() as db:
            versions = stored_history(db, name)
            used = rubrics.is_used(db, name)
            if used:
                rubrics.set_archived(db, name, True)
            else:
                rubrics.remove_unused(db, (version.id for version in versions))
    return Deleted(name=versions[-1].rubric.name, versions=len(versions), archived=used)


def archive_rubric(name: str, *, workspace: WorkspaceLike = None) -> Deleted:
    """Put a rubric out of sight, whether or not it was used, so that it can always come back."""
    with opened(workspace, create=False) as store, store.writing() as db:
        versions = stored_history(db, name)
        rubrics.set_archived(db, name, True)
    return Deleted(name=versions[-1].rubric.name, versions=len(versions), archived=True)


def restore_rubric(reference: str, *, workspace: WorkspaceLike = None) -> Saved:
    """Bring back an archived rubric or, given `name@version`, make that text the latest again."""
    name, number = split_reference(reference)
    with opened_if_any(workspace) as store:
        if store is None:
            raise unknown_rubric(None, name)
        wanted = None if number is None else content(find_named(store, reference))
        with store.writing() as db:
            latest = stored_history(db, name)[-1]
            return make_latest(db, wanted or latest.rubric, f"Restored from version {number}")


def copy_of(rubric: Rubric, name: str) -> Rubric:
    """The same rubric under another name, on the same criterion."""
    return rubric.replace(name=checked_name(name), criterion=rubric.criterion or rubric.name)


def checked_name(name: str) -> str:
    try:
        return parse_name(name)
    except ValueError as fault:
        raise EvenhandError(f"Choose another name: {fault}.") from None


def require_free_name(db: Connection, name: str) -> None:
    if rubrics.is_archived(db, name):
        raise EvenhandError(
            f"An archived rubric is named {name}. Restore it, or pick another name."
        )
    if rubrics.find(db, name) or canonical(name) in builtin_rubrics():
        raise _taken(name)


def make_latest(db: Connection, rubric: Rubric, note: str | None) -> Saved:
    latest = rubrics.find(db, rubric.name)
    if latest and latest.rubric.fingerprint == rubric.fingerprint:
        rubrics.set_archived(db, rubric.name, False)
        return Saved.of(latest, added=False)
    return Saved.of(rubrics.add_version(db, rubric, note), added=True)


def grades_left_behind(db: Connection, rubric: Rubric) -> str | None:
    """What becomes of the human grades if this is stored as the next version of its name."""
    latest = rubrics.find(db, rubric.name)
    if latest is None or latest.rubric.criterion_key == rubric.criterion_key:
        return None
    was = latest.rubric
    if was.criterion_name != rubric.criterion_name:
        return (
            f"The criterion of {rubric.name} is now {rubric.criterion_name}, so human grades given "
            f"on {was.criterion_name} do not count towards this version."
        )
    if graded := len(ratings.histories(db, was.criterion_key)):
        return (
            f"The scale of {rubric.name} changes from {was.scale} to {rubric.scale}. The human "
            f"grades of {counted(graded, 'response')} are not converted, and do not count on "
            f"{rubric.scale}. They stay with the earlier runs, and count again if you go back to "
            f"{was.scale}. If they were on {rubric.scale} all along, export an earlier run and "
            "add that file to the new one as its grades."
        )
    return None


def without_lapsed(rubric: Rubric) -> Rubric:
    """Without the correction and the validations that belonged to the text before an edit."""
    if has_lapsed_correction(rubric):
        rubric = rubric.replace(correction=None)
    current = tuple(one for one in rubric.validations if one.rubric == rubric.fingerprint)
    return rubric.replace(validations=current)


def _taken(name: str) -> EvenhandError:
    return EvenhandError(f"There is already a rubric named {name}. Pick another name.")


def _checked(rubric: Rubric) -> Rubric:
    """Held to the rules of a file, so that whatever is stored can be exported and read again."""
    try:
        return parse_rubric(rubric_yaml(rubric), "the rubric")
    except InputError as fault:
        causes = "\n".join(f"  {problem.message}" for problem in fault.problems)
        raise EvenhandError(f"The rubric cannot be saved:\n{causes}") from None
