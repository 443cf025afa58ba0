"""Grading a queue in the terminal, one item at a time. Each grade is saved as it is given."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from evenhand.cli.output import complain, console
from evenhand.domain.conversation import Scope
from evenhand.domain.errors import EvenhandError
from evenhand.domain.grading import NOT_BLIND, GradingItem, StaleGrade, checked_reason
from evenhand.domain.scale import Scale
from evenhand.formats.cells import grade_or_none
from evenhand.reports.terminal.grading import render_item, render_response, render_rubric
from evenhand.reports.text import one_line
from evenhand.store.marks import Label
from evenhand.workflows.grading.queue import Queue
from evenhand.workflows.grading.run_queue import RunQueue

_MARKS: dict[str, Label | None] = {"good": "good", "bad": "bad", "unmark": None}
_MARKED = re.compile(rf"(.*?)\s*({'|'.join(_MARKS)})?")
_MOVES = {"s": 1, "skip": 1, "b": -1, "back": -1, "q": 0, "quit": 0}


def grade_in_terminal(queue: Queue, *, again: bool = False) -> None:
    """What is left to grade, or with `again` all of it."""
    session, waiting, progress = _Session(queue), queue.items(ungraded=not again), queue.progress()
    first = 1 if again else progress.graded + 1
    shown: list[GradingItem] = []
    place = 0
    while place < len(shown) or (following := next(waiting, None)):
        if place == len(shown) and following:
            shown.append(following)
        session.present(shown[place], first + place, progress.total)
        shown[place], step = session.ask(shown[place])
        if not step:
            return
        place = max(0, place + step)


def answer(prompt: str) -> str | None:
    """A line from the user, or None when they end the input or press Ctrl+C."""
    try:
        return input(prompt).strip()
    except (EOFError, KeyboardInterrupt):
        print()
        return None


def ask_grade(prompt: str, scale: Scale) -> int | Literal["skip", "quit"]:
    asking = f"{prompt} ({_grade_keys(scale)}, s skip, q quit): "
    while (typed := answer(asking)) is not None and typed.lower() not in ("q", "quit"):
        if typed.lower() in ("s", "skip"):
            return "skip"
        try:
            return scale.parse(typed)
        except ValueError as fault:
            complain(f"{fault}.")
    return "quit"


def _grade_keys(scale: Scale) -> str:
    return "p pass, f fail" if scale.pass_fail else f"{scale} grade"


def _keys(item: GradingItem) -> str:
    turns = " t turns in full," * any(not turn.is_spoken for turn in item.response.turns)
    return f"{_grade_keys(item.rubric.scale)}, s skip, b back,{turns} r whole rubric, q quit"


@dataclass
class _Session:
    queue: Queue
    rubrics_shown: set[int] = field(default_factory=set)
    in_sight: tuple[str, Scope] | None = None

    def present(self, item: GradingItem, number: int, total: int) -> None:
        screen, scale = console(), item.rubric.scale
        if item.rubric_version_id not in self.rubrics_shown:
            screen.print(render_rubric(item, examples=False))
            self.rubrics_shown.add(item.rubric_version_id)
        graded = (item.response_key, item.rubric.scope)
        read, self.in_sight = graded == self.in_sight, graded
        screen.print(render_item(item, number, total, read=read))
        best, worst = (scale.show(grade).lower() for grade in (scale.highest, scale.lowest))
        marks = f'; "{best} good" or "{worst} bad" marks an example'
        screen.print(_keys(item) + marks * isinstance(self.queue, RunQueue), style="dim")

    def ask(self, item: GradingItem) -> tuple[GradingItem, int]:
        """The item as it now stands, and how far to move: 0 to stop."""
        prompt = f"Grade on {one_line(item.rubric.criterion_name, 40)}: "
        while (typed := answer(prompt)) is not None:
            typed = " ".join(typed.lower().split())
            if typed in _MOVES:
                return item, _MOVES[typed]
            if typed in ("r", "rubric"):
                console().print(render_rubric(item, examples=True))
                continue
            if typed in ("t", "turns") and item.response.turns:
                console().print(render_response(item.response, item.rubric.scope, unfolded=True))
                continue
            try:
                return self._take(item, typed)
            except StaleGrade as stale:
                complain(f"You gave it a {stale.given} elsewhere just now. Grade it again.")
                item = replace(item, own=stale.current)
            except ValueError:
                complain(f"Type one of: {_keys(item)}.")
        return item, 0

    def _take(self, item: GradingItem, typed: str) -> tuple[GradingItem, int]:
        queue = self.queue
        marked = _MARKED.fullmatch(typed) if isinstance(queue, RunQueue) else None
        number, label = marked.groups() if marked else (typed, None)
        if (grade := grade_or_none(number, item.rubric.scale)) is None:
            raise ValueError(typed)
        kept = item.own.reason if item.own and item.own.grade == grade else None
        while True:
            reason = answer("Reason (Enter keeps yours): " if kept else "Reason (optional): ")
            try:
                reason_text = checked_reason(reason) or kept
                break
            except EvenhandError as fault:
                complain(str(fault))
        item = queue.grade(item, grade, reason_text)
        if item.own and not item.own.blind:
            console().print(NOT_BLIND, style="yellow")
        if isinstance(queue, RunQueue) and label:
            queue.mark(item.position, _MARKS[label])
        return item, 0 if reason is None else 1
