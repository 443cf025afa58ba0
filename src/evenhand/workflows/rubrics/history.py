"""A rubric's versions, and what each one changed."""

from dataclasses import dataclass
from datetime import datetime

from evenhand.domain.rubric import RubricVersion
from evenhand.domain.rubric_diff import differences
from evenhand.store import rubrics
from evenhand.workflows.project.opening import WorkspaceLike, opened_if_any
from evenhand.workflows.rubrics.resolve import split_reference, stored_history, unknown_rubric


@dataclass(frozen=True, slots=True, kw_only=True)
class PastVersion:
    version: int
    label: str
    saved_at: datetime
    note: str | None
    changed: list[str]
    """The parts that differ from the version before."""
    unproven: bool
    corrected_for: str | None
    """The judge that its correction was fitted to."""
    runs: list[int]


@dataclass(frozen=True, slots=True, kw_only=True)
class History:
    name: str
    archived: bool
    versions: list[PastVersion]
    """Oldest first."""


def rubric_history(name: str, *, workspace: WorkspaceLike = None) -> History:
    name, _ = split_reference(name)
    with opened_if_any(workspace) as store:
        if store is None:
            raise unknown_rubric(None, name)
        with store.reading() as db:
            versions = stored_history(db, name)
            runs = rubrics.runs_by_version(db, name)
            archived = rubrics.is_archived(db, name)
    past = [
        _past(version, previous, runs.get(version.id, []))
        for previous, version in zip([versions[0], *versions], versions, strict=False)
    ]
    return History(name=versions[-1].rubric.name, archived=archived, versions=past)


def _past(version: RubricVersion, previous: RubricVersion, runs: list[int]) -> PastVersion:
    rubric = version.rubric
    return PastVersion(
        version=version.number,
        label=version.label,
        saved_at=version.created_at,
        note=version.note,
        changed=[change.part for change in differences(previous.rubric, rubric)],
        unproven=rubric.unproven,
        corrected_for=rubric.correction.judge if rubric.correction else None,
        runs=runs,
    )
