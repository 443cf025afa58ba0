"""What the pages on refinement need beyond the verbs."""

from collections.abc import Hashable
from functools import lru_cache

from evenhand.domain.response import Response
from evenhand.domain.rubric import RubricVersion
from evenhand.domain.run import Status
from evenhand.store import marks, proposals, ratings, responses, rubrics, runs, sightings
from evenhand.store.workspace import Workspace
from evenhand.workflows.refinement.history import AlignmentHistory, alignment_history
from evenhand.workflows.refinement.report import Refinement
from evenhand.workflows.refinement.verbs import Outlook, analyse
from evenhand.workflows.results.heading import RunHeading
from evenhand.workflows.results.memo import Memory
from evenhand.workflows.rubrics.resolve import stored_history

_SHOWN = 20
_outlooks: Memory[tuple[object, Outlook]] = Memory(20)


def outlook_for(store: Workspace, run: RunHeading, version: RubricVersion, viewer: str) -> Outlook:
    """The viewer can no longer grade its lessons and examples blind."""
    outlook = _outlook(store, run, version)
    with store.writing() as db:
        sightings.record(db, viewer, outlook.criterion, outlook.responses_named)
    return outlook


def moved_responses(store: Workspace, shown: Refinement, viewer: str) -> dict[str, Response]:
    """By key, those that a proposal fixed and broke most. The viewer has then seen their grades."""
    keys = {case.response_key for cases in (shown.fixed, shown.broken) for case in cases[:_SHOWN]}
    with store.writing() as db:
        sightings.record(db, viewer, shown.proposed.criterion_key, keys)
        return responses.load(db, keys)


def history_of(store: Workspace, name: str) -> AlignmentHistory:
    """Worked out once, and kept until a grade, a version, a run or a proposal changes."""
    with store.reading() as db:
        versions = stored_history(db, name)
        used = runs.using(db, [version.id for version in versions])
        criterion = versions[-1].rubric.criterion_key
        state = (
            ratings.latest_id(db),
            (versions[-1].id, versions[-1].created_at, rubrics.is_archived(db, name)),
            tuple((run.id, run.finished_at) for run in used),
            tuple((one.id, one.saved) for one in proposals.on_criterion(db, criterion)),
            frozenset(marks.ever_marked(db, criterion)),
        )
    if any(run.status is Status.UNFINISHED for run in used):
        return alignment_history(name, workspace=store)
    return _history(store, name, state)


@lru_cache(maxsize=20)
def _history(store: Workspace, name: str, _state: Hashable) -> AlignmentHistory:
    return alignment_history(name, workspace=store)


def _outlook(store: Workspace, run: RunHeading, version: RubricVersion) -> Outlook:
    """Worked out once, and kept until someone gives a grade or marks an example."""
    criterion = version.rubric.criterion_key
    with store.reading() as db:
        state = ratings.latest_id(db), marks.marked(db, criterion), marks.ever_marked(db, criterion)
    known = _outlooks.recall(store, run, version.id)
    if known and known[0] == state:
        return known[1]
    outlook = analyse(run.id, rubric=version.label, workspace=store)
    return _outlooks.keep(store, run, (state, outlook), version.id)[1]
