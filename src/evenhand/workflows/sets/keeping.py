"""Adding, listing and removing stored sets."""

from collections import defaultdict
from dataclasses import replace
from importlib.resources import as_file
from pathlib import Path

from evenhand.domain.case import CaseSet
from evenhand.domain.errors import EvenhandError, InputError
from evenhand.domain.fingerprint import fingerprint
from evenhand.domain.rubric import Rubric
from evenhand.domain.stored_set import Origin, SetCase, StoredSet
from evenhand.domain.wording import counted, listed
from evenhand.formats.cases import read_cases
from evenhand.formats.column_map import NO_MAP, ColumnMap
from evenhand.formats.rubric_file import read_rubric
from evenhand.store import rubrics, sets
from evenhand.workflows.project.init import SAMPLE, SAMPLE_CASES, SAMPLE_RUBRIC
from evenhand.workflows.project.opening import WorkspaceLike, opened

LONGEST_NAME = 200
UNANSWERED = "Some cases cannot be graded"
LEFT_OUT = "The set leaves out"
_IN_A_RUN = "Fill them in or leave them out; otherwise each is an error, unless an agent is asked."
SAMPLE_NAME = "Sample (model-labelled)"


def add_set(
    file: Path,
    name: str = "",
    column_map: ColumnMap = NO_MAP,
    *,
    answered_only: bool = False,
    workspace: WorkspaceLike = None,
) -> StoredSet:
    """A file with any fault is refused whole, so that no case drops out unnoticed."""
    name = _checked_name(name.strip() or file.stem[:LONGEST_NAME])
    read = read_cases(file, column_map)
    if read.problems:
        raise InputError(file.name, read.problems)
    # A file with no response at all is for an agent to answer.
    blank = {c.id: read.places[c.id] for c in read.cases if not (c.steps or c.recorded_reply)}
    if any(case.recorded_reply for case in read.cases) and blank:
        which = f"{counted(len(blank), 'row')} with no response ({listed(blank.values())})"
        if answered_only:
            read = replace(read, cases=[case for case in read.cases if case.id not in blank])
        said = f"{LEFT_OUT} {which}." if answered_only else f"{UNANSWERED}: {which}. {_IN_A_RUN}"
        read.notices.insert(0, said)
    with opened(workspace) as store, store.writing() as db:
        return sets.add(db, name, Origin.of(read), _numbered(read))


def add_empty_set(name: str, *, workspace: WorkspaceLike = None) -> StoredSet:
    with opened(workspace) as store, store.writing() as db:
        return sets.add(db, _checked_name(name), Origin(), [])


def add_sample(*, workspace: WorkspaceLike = None) -> tuple[StoredSet, Rubric]:
    """The sample's cases and rubric, unless the workspace has them."""
    with opened(workspace) as store, as_file(SAMPLE / SAMPLE_RUBRIC) as rubric_file:
        rubric = read_rubric(rubric_file)
        with store.writing() as db:
            if rubrics.find(db, rubric.name) is None:
                rubrics.add_version(db, rubric)
            kept = next((one for one in sets.recent(db) if one.name == SAMPLE_NAME), None)
        with as_file(SAMPLE / SAMPLE_CASES) as cases_file:
            return kept or add_set(cases_file, SAMPLE_NAME, workspace=store), rubric


def list_sets(
    limit: int | None = None, offset: int = 0, *, workspace: WorkspaceLike = None
) -> list[StoredSet]:
    """Newest first."""
    with opened(workspace, create=False) as store, store.reading() as db:
        return sets.recent(db, limit, offset)


def find_set(set_id: int, *, workspace: WorkspaceLike = None) -> StoredSet | None:
    with opened(workspace, create=False) as store, store.reading() as db:
        return sets.find(db, set_id)


def list_cases(
    stored: StoredSet, limit: int | None = None, offset: int = 0, *, workspace: WorkspaceLike = None
) -> list[SetCase]:
    with opened(workspace, create=False) as store, store.reading() as db:
        return list(sets.cases_of(db, stored.id, limit, offset))


def load_set(stored: StoredSet, *, workspace: WorkspaceLike = None) -> CaseSet:
    """As a run takes it."""
    every = list_cases(stored, workspace=workspace)
    return CaseSet(
        name=stored.name,
        cases=[one.case for one in every],
        has_ids=stored.reading.has_ids,
        reading=stored.reading.as_reading(),
        ratings=[rating for one in every for rating in one.ratings],
        places={c.id: f"case {c.id}" for one in every for c in (one.case, *one.case.steps)},
    )


def content_of(stored: StoredSet, *, workspace: WorkspaceLike = None) -> str:
    """A fingerprint that any edit changes."""
    return fingerprint([repr(one) for one in list_cases(stored, workspace=workspace)])


def remove_set(stored: StoredSet, *, workspace: WorkspaceLike = None) -> None:
    """Its runs and their grades stay."""
    with opened(workspace, create=False) as store, store.writing() as db:
        sets.remove(db, stored.id)


def _numbered(read: CaseSet) -> list[SetCase]:
    ratings = defaultdict(list)
    for rating in read.ratings:
        ratings[rating.case].append(rating)
    return [
        SetCase(number=number, case=case, ratings=tuple(ratings.get(case.id, ())))
        for number, case in enumerate(read.cases, 1)
    ]


def _checked_name(typed: str) -> str:
    name = " ".join(typed.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise EvenhandError(f"A set needs a name of 1 to {LONGEST_NAME} characters.")
    return name
