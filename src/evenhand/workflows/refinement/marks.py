"""Suggesting, marking and unmarking good and bad examples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import SILENT, Listener
from evenhand.domain.fix import Fix
from evenhand.domain.grading import each
from evenhand.domain.run import Run
from evenhand.formats.rubric_file import parse_label
from evenhand.store import marks, responses, results, runs
from evenhand.store.marks import Label
from evenhand.store.workspace import Workspace
from evenhand.workflows.project.opening import WorkspaceLike, opened
from evenhand.workflows.refinement.evidence import gather, version_in
from evenhand.workflows.refinement.examples import ExampleCase, choose_examples, marks_on


@dataclass(frozen=True, slots=True, kw_only=True)
class Examples:
    run: int
    criterion: str
    examples: list[ExampleCase]


def suggest_examples(
    run: int | None = None,
    *,
    rubric: str | None = None,
    mark: bool = False,
    workspace: WorkspaceLike = None,
) -> Examples:
    """What `refine` would add to the rubric: the marked cases, then others across the scale."""
    with opened(workspace, create=False) as store, store.writing() as db:
        evidence = gather(db, run, rubric)
        chosen = choose_examples(evidence, marks_on(db, evidence.criterion), evidence.cases)
        if mark:
            for one in chosen:
                marks.set_mark(db, one.response_key, evidence.criterion, one.example.label)
            chosen = [replace(one, marked=True) for one in chosen]
    return Examples(run=evidence.run.id, criterion=evidence.criterion, examples=chosen)


def list_examples(
    run: int | None = None, *, rubric: str | None = None, workspace: WorkspaceLike = None
) -> Examples:
    """Every marked example on the criterion of the run's rubric."""
    with opened(workspace, create=False) as store, store.reading() as db:
        found = runs.get(db, run)
        return _marked(db, found, version_in(db, found, rubric).rubric.criterion_key)


def mark_examples(
    cases: str | Sequence[str],
    label: str | None,
    *,
    run: int | None = None,
    rubric: str | None = None,
    workspace: WorkspaceLike = None,
    listener: Listener = SILENT,
) -> Examples:
    """Mark cases as "good" or "bad" examples, or unmark them with None."""
    ids = each(cases)
    with opened(workspace, create=False) as store, store.writing() as db:
        found = runs.get(db, run)
        criterion = version_in(db, found, rubric).rubric.criterion_key
        if label is None:
            _unmark(db, found, criterion, ids)
        else:
            _mark(db, criterion, _keys(db, found, ids), _label(label))
        return _marked(db, found, criterion)


def _mark(db: Connection, criterion: str, keys: list[str], label: Label) -> None:
    for key, response in responses.load(db, keys).items():
        if not response.text.strip():
            raise EvenhandError(f"The response of {response.case!r} is empty. Mark another case.")
        marks.set_mark(db, key, criterion, label)


def _unmark(db: Connection, run: Run, criterion: str, ids: Sequence[str]) -> None:
    """An id means the run's own case, if it has one: another set may use the same id."""
    marked = _marked(db, run, criterion).examples
    for case in ids:
        own = {result.response_key for result in results.of_case(db, run, case)}
        keys = [one.response_key for one in marked if one.response_key in own]
        if not own:
            keys = [one.response_key for one in marked if one.case == case]
            if len(keys) > 1:
                raise EvenhandError(
                    f"{len(keys)} marked cases of other runs are called {case!r}.",
                    Fix("Name the run of the one that you mean", run=True),
                )
        if not keys:
            raise EvenhandError(
                f"{case!r} of run {run.id} is not marked.", Fix("See what is", "examples list")
            )
        for key in keys:
            marks.set_mark(db, key, criterion, None)


def unmark_response(store: Workspace, criterion: str, response_key: str) -> None:
    """The very one that a page showed, whichever set it is from."""
    with store.writing() as db:
        marks.set_mark(db, response_key, criterion, None)


def _keys(db: Connection, run: Run, ids: Sequence[str]) -> list[str]:
    """Of repeats that were answered differently, the first that people graded."""
    keys = []
    for case in ids:
        answered = sorted(results.of_case(db, run, case), key=lambda r: r.human_grade is None)
        key = next(filter(None, (result.response_key for result in answered)), None)
        if key is None:
            raise EvenhandError(
                f"Run {run.id} has no response for a case {case!r}.",
                Fix("List its cases", "report", run.id, all=True),
            )
        keys.append(key)
    return keys


def _label(typed: str) -> Label:
    try:
        return parse_label(typed)
    except ValueError:
        raise EvenhandError(f"An example is good or bad, not {typed[:40]!r}.") from None


def _marked(db: Connection, run: Run, criterion: str) -> Examples:
    marked = [mark.shown for mark in marks_on(db, criterion)]
    return Examples(run=run.id, criterion=criterion, examples=marked)
