"""From what a user typed to the rubric that they meant. Nothing here writes."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import Connection

from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix
from evenhand.domain.names import canonical
from evenhand.domain.rubric import Rubric, RubricVersion
from evenhand.domain.wording import listed
from evenhand.formats.catalogue import builtin_rubrics
from evenhand.formats.rubric_file import SUFFIXES, read_rubric
from evenhand.formats.yaml_fields import closest, quoted
from evenhand.store import rubrics
from evenhand.store.workspace import Workspace

FoundRubric = Rubric | RubricVersion
RubricLike = str | Path | Rubric
"""A YAML file, a stored or built-in name, `name@version`, or a rubric itself."""

_VERSIONED = re.compile(r"(.+)@\s*(\d{1,9})")


class UnknownRubric(EvenhandError):
    """No rubric has that name."""


def find_rubric(
    store: Workspace | None, reference: str | Path, *, beside: Path | None = None
) -> Rubric | RubricVersion:
    """A file, else a stored rubric, else a built-in one.

    A relative path is looked for in the folder `beside` first, then in the current one.
    """
    typed = str(reference).strip()
    places = [beside / typed, Path(typed)] if beside else [Path(typed)]
    file = next(filter(_is_file, places), None)
    if isinstance(reference, Path) or typed.lower().endswith(SUFFIXES):
        return _from_file(store, file or places[0])
    try:
        return find_named(store, typed)
    except UnknownRubric as unknown:
        if file:
            return _from_file(store, file)
        files = (f"{place}{suffix}" for place in places for suffix in SUFFIXES)
        if meant := next(filter(_is_file, files), None):
            raise UnknownRubric(
                f"No rubric is stored as {quoted(typed)}. For the file, write {meant}."
            ) from None
        raise unknown


def find_named(store: Workspace | None, reference: str) -> Rubric | RubricVersion:
    """A stored or built-in name, or `name@version`. It never reads a file, so a browser may ask."""
    name, number = split_reference(reference)
    builtin = builtin_rubrics().get(canonical(name))
    if store is None:
        if builtin and number is None:
            return builtin
        raise unknown_rubric(None, name)
    with store.reading() as db:
        latest = rubrics.find(db, name)
        if latest and number is not None:
            return _numbered(db, latest, number)
        if latest and not rubrics.is_archived(db, name):
            return latest
        if builtin and number is None:
            return builtin
        if latest:
            raise EvenhandError(
                f"The rubric {quoted(name)} is archived.",
                Fix(f"Name a version, such as {latest.label}, or bring it back", "rubric restore"),
            )
        raise unknown_rubric(db, name)


def stored_history(db: Connection, name: str) -> list[RubricVersion]:
    """Every version, oldest first. There is at least one."""
    if versions := rubrics.history(db, name):
        return versions
    raise unknown_rubric(db, name)


def split_reference(reference: str) -> tuple[str, int | None]:
    """The name and, if there is one, the version."""
    match = _VERSIONED.fullmatch(reference.strip())
    return (match[1].strip(), int(match[2])) if match else (reference.strip(), None)


def content(found: Rubric | RubricVersion) -> Rubric:
    return found.rubric if isinstance(found, RubricVersion) else found


def unknown_rubric(db: Connection | None, name: str) -> UnknownRubric:
    """The error for a name under which nothing is stored."""
    if canonical(name) in builtin_rubrics():
        return UnknownRubric(
            f"{canonical(name)} is built in, so it has no versions and cannot be deleted.",
            Fix("Make one of your own", "rubric duplicate", canonical(name), "NEW-NAME"),
        )
    if name.lower().endswith(SUFFIXES):
        return UnknownRubric(f"Give the name of a stored rubric here, not the file {quoted(name)}.")
    stored = [] if db is None else rubrics.names(db)
    known = list(dict.fromkeys([*stored, *builtin_rubrics()]))
    meant = closest(canonical(name), known)
    fix = (
        f"Did you mean {meant}?" if meant else f"Give a .yaml file, or one of {listed(known, 10)}."
    )
    return UnknownRubric(f"There is no rubric named {quoted(name)}. {fix}")


def as_next_version(db: Connection, rubric: Rubric) -> Rubric:
    """New text that names no criterion inherits the stored rubric's, and so its human grades."""
    latest = rubrics.find(db, rubric.name)
    if rubric.criterion or latest is None or rubrics.with_content(db, rubric):
        return rubric
    return rubric.replace(criterion=latest.rubric.criterion)


def _from_file(store: Workspace | None, file: Path) -> Rubric:
    rubric = read_rubric(file)
    if store is None:
        return rubric
    with store.reading() as db:
        return as_next_version(db, rubric)


def _numbered(db: Connection, latest: RubricVersion, number: int) -> RubricVersion:
    version = rubrics.find(db, latest.rubric.name, number)
    if version is None:
        raise EvenhandError(
            f"{latest.rubric.name} has no version {number}. Its latest is {latest.label}."
        )
    return version


def _is_file(path: str | Path) -> bool:
    # Unlike Path.is_file, this says no to a name that is too long to be a file's.
    return os.path.isfile(path)  # noqa: PTH113


def find_own_rubrics(store: Workspace | None, given: Sequence[RubricLike]) -> list[FoundRubric]:
    found = [one if isinstance(one, Rubric) else find_rubric(store, one) for one in given]
    distinct = {(canonical(content(f).name), content(f).fingerprint): f for f in found}
    return list(distinct.values())
