"""Grading a run or a round from a test, in the workspace that `cli` uses."""

from evenhand.domain.grading import Entered
from evenhand.workflows.grading.round_queue import RoundQueue
from evenhand.workflows.grading.run_queue import RunQueue
from evenhand.workflows.project.opening import opened


def save_grade(run, position, grade, *, rater, workspace=None, kind=RunQueue, **more):
    with opened(workspace, create=False) as store:
        return kind(store, run, rater).save(Entered(position=position, grade=grade, **more))[0]


def save_round_grade(round, position, grade, **more):
    return save_grade(round, position, grade, kind=RoundQueue, **more)


def item_at(run, position, *, rater, workspace=None):
    with opened(workspace, create=False) as store:
        items = RunQueue(store, run, rater).sheet(position).items
        return next(item for item in items if item.position == position)


def mark_example(run, position, label, *, workspace=None):
    with opened(workspace, create=False) as store:
        RunQueue(store, run, "Anyone").mark(position, label)


def progress(run=None, *, rater, workspace=None):
    with opened(workspace, create=False) as store:
        return RunQueue(store, run, rater).progress()
