"""Choosing the cases that would serve a rubric as examples."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from sqlalchemy import Connection

from evenhand.domain.proposal import Edit
from evenhand.domain.rubric import Example
from evenhand.domain.units import unit_of
from evenhand.store import marks, ratings, responses
from evenhand.store.marks import Label
from evenhand.workflows.refinement.evidence import Evidence, GradedCase
from evenhand.workflows.refinement.recipes import Draft
from evenhand.workflows.refinement.rewording import portable

USUAL_EXAMPLES = 8
MOST_EXAMPLES = 10
"""The most that a rubric is filled up to. Users may mark more."""
_LONGEST = 8_000
"""Characters. Every later call to the judge pays for each example."""
_SHORT = 1_500


@dataclass(frozen=True, slots=True, kw_only=True)
class ExampleCase:
    case: str
    response_key: str
    marked: bool
    example: Example


@dataclass(frozen=True, slots=True)
class Mark:
    shown: ExampleCase
    unit: str

    @property
    def example(self) -> Example:
        return self.shown.example


def marks_on(db: Connection, criterion: str) -> list[Mark]:
    labels = marks.marked(db, criterion)
    stored, people = responses.load(db, labels), ratings.current(db, criterion, labels)
    found = []
    for key, label in labels.items():
        human, response = people.get(key), stored[key]
        grade, reason = (human.grade, human.reason) if human else (None, None)
        example = Example.of(response, label, grade, reason)
        shown = ExampleCase(case=response.case, response_key=key, marked=True, example=example)
        found.append(Mark(shown, unit_of(response, key)))
    return found


def choose_examples(
    evidence: Evidence, marked: Sequence[Mark], cases: Sequence[GradedCase]
) -> list[ExampleCase]:
    """The marked cases that the rubric lacks, then others of these from across the scale."""
    own = evidence.version.rubric.examples
    held = {example.words for example in own}
    chosen = [mark.shown for mark in marked if mark.example.words not in held]
    held |= {one.example.words for one in chosen}
    wanted = min(USUAL_EXAMPLES, MOST_EXAMPLES - len(own))
    for case in _across_the_scale(evidence, cases):
        if len(chosen) >= wanted:
            break
        label: Label = "good" if case.human >= evidence.scale.usual_passing_grade else "bad"
        example = Example.of(case.response, label, case.human, case.reason)
        if example.words not in held:
            held.add(example.words)
            chosen.append(
                ExampleCase(
                    case=case.response.case, response_key=case.key, marked=False, example=example
                )
            )
    return chosen


def with_examples(draft: Draft, chosen: Sequence[ExampleCase]) -> Draft:
    examples = (*draft.rubric.examples, *(one.example for one in chosen))
    marked = sum(one.marked for one in chosen)
    origins = {"that you marked": marked, "chosen from across the scale": len(chosen) - marked}
    reason = f"Adds {' and '.join(f'{n} {origin}' for origin, n in origins.items() if n)}."
    edits = (*draft.edits, Edit("examples", reason))
    return Draft(portable(draft.rubric.replace(examples=examples)), edits)


def _across_the_scale(evidence: Evidence, cases: Sequence[GradedCase]) -> list[GradedCase]:
    """Grades take turns. Within one, the best example is short, explained and misjudged."""
    sizes = {c.key: _size(c) for c in cases if c.response.text.strip() and not c.disputed}
    usable = [case for case in cases if case.key in sizes and sizes[case.key] <= _LONGEST]
    usable.sort(key=lambda c: (not c.reason, sizes[c.key] // _SHORT, -c.gap, sizes[c.key], c.key))
    # The ends come first, then whichever grade is furthest from those that have had a turn.
    order, rest = [evidence.scale.highest], set(evidence.scale.grades[:-1])
    while rest:
        order.append(max(rest, key=lambda g: (min(abs(g - other) for other in order), g)))
        rest.remove(order[-1])
    by_grade = ([case for case in usable if case.human == grade] for grade in order)
    return [case for turn in zip_longest(*by_grade) for case in turn if case]


def _size(case: GradedCase) -> int:
    """Without the system prompt, which examples share."""
    shown = case.response
    said = sum(len(turn.text) for turn in shown.conversation if turn.role != "system")
    return said + len(shown.context or "") + len(shown.expected_response or "")
