"""What the pages on refinement need beyond the verbs."""

from evenhand.domain.response import Response
from evenhand.domain.rubric import RubricVersion
from evenhand.store import marks, responses, rubrics, runs
from evenhand.store.workspace import Workspace
from evenhand.workflows.refinement.history import AlignmentHistory, alignment_history
from evenhand.workflows.refinement.report import Refinement
from evenhand.workflows.refinement.verbs import Outlook, analyse
from evenhand.workflows.results.heading import RunHeading, describe
from evenhand.workflows.results.memo import remembered
from evenhand.workflows.rubrics.resolve import stored_history

_SHOWN = 20


def moved_responses(store: Workspace, shown: Refinement) -> dict[str, Response]:
    """By key, those that a proposal fixed and broke most."""
    keys = {case.response_key for cases in (shown.fixed, shown.broken) for case in cases[:_SHOWN]}
    with store.reading() as db:
        return responses.load(db, keys)


def lesson_responses(store: Workspace, outlook: Outlook) -> dict[str, Response]:
    with store.reading() as db:
        return responses.load(db, {one.response_key for one in outlook.analysis.lessons})


def history_of(store: Workspace, name: str) -> AlignmentHistory:
    with store.reading() as db:
        versions = stored_history(db, name)
        used = [describe(db, run) for run in runs.using(db, [version.id for version in versions])]
        topic = "history", name, rubrics.is_archived(db, name)
    return remembered(store, topic, lambda: alignment_history(name, workspace=store), *used)


def outlook_of(store: Workspace, run: RunHeading, version: RubricVersion) -> Outlook:
    criterion = version.rubric.criterion_key
    with store.reading() as db:
        marked = tuple(marks.marked(db, criterion).items())
        topic = "outlook", version.id, marked
    return remembered(
        store, topic, lambda: analyse(run.id, rubric=version.label, workspace=store), run
    )
