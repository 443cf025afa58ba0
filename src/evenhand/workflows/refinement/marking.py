"""Suggesting, marking and unmarking good and bad examples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import SILENT, Listener
from evenhand.domain.fix import Fix
from evenhand.domain.grading import each
from evenhand.domain.run import Run
from evenhand.domain.sealing import unit_of
from evenhand.formats.rubric_file import parse_label
from evenhand.store import marks, responses, results, runs, seals
from evenhand.store.marks import Label
from evenhand.workflows.project.opening import WorkspaceLike, opened
from evenhand.workflows.refinement.evidence import gather, version_in
from evenhand.workflows.refinement.examples import ExampleCase, choose_examples, marked_examples
from evenhand.workflows.refinement.split import split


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
    """What `refine` would add to the rubric: the marked cases, then others that are not sealed."""
    with opened(workspace, create=False) as store, store.writing() as db:
        evidence = gather(db, run, rubric)
        marked = marked_examples(db, evidence.criterion)
        chosen = choose_examples(evidence.version.rubric, marked, split(db, evidence).open)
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
    """Mark cases as "good" or "bad" examples, or unmark them with None. Marking unseals."""
    ids = each(cases)
    with opened(workspace, create=False) as store, store.writing() as db:
        found = runs.get(db, run)
        criterion = version_in(db, found, rubric).rubric.criterion_key
        if label is None:
            _unmark(db, criterion, ids)
        else:
            _mark(db, criterion, _keys(db, found, ids), _label(label), listener)
        return _marked(db, found, criterion)


def _mark(
    db: Connection, criterion: str, keys: list[str], label: Label, listener: Listener
) -> None:
    sealed = seals.sides(db, criterion)
    for key, response in responses.load(db, keys).items():
        if not response.text.strip():
            raise EvenhandError(f"The response of {response.case!r} is empty. Mark another case.")
        marks.set_mark(db, key, criterion, label)
        if sealed.get(unit := unit_of(response, key)):
            seals.set_sides(db, criterion, {unit: False})
            who = "it" if response.group is None else f"its group, {response.group},"
            listener.notice(f"{response.case} was sealed. From now on {who} cannot test a change.")


def _unmark(db: Connection, criterion: str, ids: Sequence[str]) -> None:
    marked = marked_examples(db, criterion)
    for case in ids:
        keys = [one.response_key for one in marked if one.case == case]
        if not keys:
            raise EvenhandError(f"{case!r} is not marked.", Fix("See what is", "examples list"))
        for key in keys:
            marks.set_mark(db, key, criterion, None)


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
    return Examples(run=run.id, criterion=criterion, examples=marked_examples(db, criterion))
