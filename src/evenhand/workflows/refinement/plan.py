"""What a refinement will try, on which cases and at what cost. Nothing here makes a call."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection

from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.proposal import Basis, Lever
from evenhand.domain.units import trace_of, words_of
from evenhand.domain.wording import counted
from evenhand.workflows.refinement.brief import Brief
from evenhand.workflows.refinement.budget import Allowance, allow
from evenhand.workflows.refinement.evidence import FEWEST_CASES, Evidence, GradedCase, units_of
from evenhand.workflows.refinement.examples import Mark, choose_examples, marks_on
from evenhand.workflows.refinement.recipes import Recipe, recipes_for


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    evidence: Evidence
    brief: Brief
    marks: list[Mark]
    allowance: Allowance
    basis: Basis = Basis.PROCEDURE
    cut_short: bool = False
    """The budget leaves out some cases or recipes."""

    @property
    def may_correct(self) -> bool:
        """New text makes a correction lapse, so a rubric that has one gets it fitted again."""
        return Lever.CORRECTION in self.brief.by or any(
            rubric.correction and rubric.correction.judge == self.evidence.run.judge_name
            for rubric in filter(None, (self.evidence.version.rubric, self.brief.edited))
        )

    @property
    def statement(self) -> str:
        allowance = self.allowance
        cost = (
            f"Up to {counted(allowance.most_calls, 'call')}, to test "
            f"{counted(len(allowance.recipes), 'new text')} on "
            f"{counted(len(allowance.cases), 'graded case')}."
        )
        if not self.cut_short:
            return cost
        return Remark(cost, "The budget leaves out some.", Fix("Raise it", budget=True))

    def material(self, left_out: Collection[str] = ()) -> tuple[list[GradedCase], list[Mark]]:
        """What a text may learn from, if it is to be tested on those units."""
        cases = [case for case in self.evidence.cases if case.unit not in left_out]
        tested = [case.response for case in self.evidence.cases if case.unit in left_out]
        return cases, [
            mark
            for mark in self.marks
            if mark.unit not in left_out and not any(map(mark.example.gives_away, tested))
        ]


def plan_for(db: Connection, evidence: Evidence, brief: Brief) -> Plan:
    marks, cases, basis = marks_on(db, evidence.criterion), evidence.cases, Basis.PROCEDURE
    if brief.edited is None:
        recipes = _recipes(evidence, brief, marks)
    else:
        # An edit of a proposal has learned from the cases that the proposal was written from.
        learned = set(brief.edited.learned_from) - set(evidence.version.rubric.learned_from)
        unseen = [
            case
            for case in cases
            if learned.isdisjoint(map(trace_of, (case.unit, words_of(case.response))))
        ]
        recipes, enough = [Recipe()], len(unseen) >= FEWEST_CASES
        cases, basis = (unseen, Basis.TEXT) if enough else (cases, Basis.SEEN_CASES)
    allowance = allow(cases, recipes, brief.rounds, brief.budget)
    return Plan(
        evidence=evidence,
        brief=brief,
        marks=marks,
        allowance=allowance,
        basis=basis,
        cut_short=len(allowance.cases) < len(cases) or allowance.recipes != recipes,
    )


def _recipes(evidence: Evidence, brief: Brief, marks: list[Mark]) -> list[Recipe]:
    if brief.by == {Lever.CORRECTION}:
        return []
    if len(set(units_of(evidence.cases))) < 2:
        raise EvenhandError(
            "All the graded cases are of one group, so a change cannot learn from some and be "
            "tested on others.",
            Fix("Grade cases from other groups", "grade"),
        )
    by = brief.by
    if not choose_examples(evidence, marks, evidence.cases):
        by -= {Lever.EXAMPLES}
    attempts = range(brief.first_attempt, brief.first_attempt + brief.candidates)
    if (recipes := recipes_for(by, attempts)) or Lever.CORRECTION in by:
        return recipes
    raise EvenhandError(
        "There are no examples to add: the rubric has ten already, or the graded cases are "
        "disputed or very long.",
        Fix("Mark your own", "examples mark"),
    )
