"""Comparing recipes on cases that they never saw, and making the change by the one that wins.

Each recipe is carried out once for each fold, without that fold's cases, and the fold is graded
with the result. That tests the recipe. The text that is proposed is then made from all the cases.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from evenhand.domain.errors import EvenhandError
from evenhand.domain.proposal import Basis, Change, Lever
from evenhand.domain.rubric import Rubric
from evenhand.workflows.refinement.candidates import (
    Candidate,
    correction_alone,
    cross_fitted,
    merit,
    with_correction,
)
from evenhand.workflows.refinement.choice import Choice, choose
from evenhand.workflows.refinement.drafting import Graded, Models, Order
from evenhand.workflows.refinement.evidence import Evidence, GradedCase
from evenhand.workflows.refinement.examples import choose_examples, with_examples
from evenhand.workflows.refinement.plan import Plan
from evenhand.workflows.refinement.recipes import Draft, Recipe, folds_of

_MOST_UNGRADED = 0.1
"""Failures may fall on the hard cases, so a comparison that lacks more than this is not made."""


@dataclass
class Comparison:
    evidence: Evidence
    plan: Plan
    models: Models
    rejected: dict[str, str] = field(default_factory=dict)

    async def change(self) -> Change:
        tested, edited = self.plan.allowance.cases, self.plan.brief.edited
        folds = [{case.unit for case in tested}] if edited else folds_of(tested)
        # The last text of each recipe leaves nothing out.
        drafts = await self._drafts([*folds, set()])
        graded = await self._grade(drafts, folds)
        candidates = [one for recipe in graded for one in self._candidates(recipe, graded[recipe])]
        alone, corrected_base = correction_alone(self.plan)
        if Lever.CORRECTION in self.plan.brief.by and not edited:
            candidates.insert(0, alone)
        if not candidates:
            why = "".join(f"\n  {name}: {fault}" for name, fault in self.rejected.items())
            raise EvenhandError(f"No candidate could be tested, so nothing has changed.{why}")
        cases = [case for case in tested if all(case.key in one.grades for one in candidates)]
        choice = choose(self.evidence, self.plan.brief, cases, candidates, self.rejected)
        if (recipe := choice.chosen.recipe) is None:
            change = choice.change(corrected_base, Basis.PROCEDURE)
        else:
            change = await self._finish(choice, recipe, drafts[recipe][-1], graded[recipe])
        return replace(
            change, ungraded=len(tested) - len(cases), calls=self.models.calls, usd=self.models.usd
        )

    async def _drafts(self, left_out: Sequence[set[str]]) -> dict[Recipe, list[Draft]]:
        """For each recipe that could be carried out, a text for each set of units to leave out."""
        recipes, brief = self.plan.allowance.recipes, self.plan.brief
        start = Draft(brief.edited or self.evidence.version.rubric)
        attempts = sorted({recipe.wording for recipe in recipes if recipe.wording is not None})
        wordings, drafts = await self._wordings(attempts, left_out), {}
        for recipe in recipes:
            texts = [start] * len(left_out) if recipe.wording is None else wordings[recipe.wording]
            if isinstance(texts, str):
                self.rejected[self._name(recipe)] = texts
            elif recipe.examples:
                drafts[recipe] = list(map(self._with_examples, texts, left_out))
            else:
                drafts[recipe] = texts
        return drafts

    async def _wordings(
        self, attempts: Sequence[int], left_out: Sequence[set[str]]
    ) -> dict[int, list[Draft] | str]:
        if not attempts:
            return {}
        orders = [self._order(attempt, units) for attempt in attempts for units in left_out]
        written = await self.models.write(orders)
        for _ in range(self.plan.brief.rounds - 1):
            written = await self._written_again(orders, written)
        found: dict[int, list[Draft] | str] = {}
        for place, attempt in enumerate(attempts):
            texts = written[place * len(left_out) : (place + 1) * len(left_out)]
            faults = [text for text in texts if isinstance(text, str)]
            found[attempt] = faults[0] if faults else [t for t in texts if isinstance(t, Draft)]
        return found

    async def _written_again(
        self, orders: Sequence[Order], written: Sequence[Draft | str]
    ) -> list[Draft | str]:
        """The proposer sees how its text graded the same cases. If it fails, that text stays."""
        paid_for = {case.key for case in self.plan.allowance.cases}
        again = {
            place: replace(order, start=text, cases=[c for c in order.cases if c.key in paid_for])
            for place, (order, text) in enumerate(zip(orders, written, strict=True))
            if isinstance(text, Draft)
        }
        batches = [(order.start.rubric, order.cases) for order in again.values()]
        graded = await self.models.grade(batches, "Trying the new wording")
        texts = await self.models.write(
            [replace(o, cases=_answered(g)) for o, g in zip(again.values(), graded, strict=True)]
        )
        newer = {p: text for p, text in zip(again, texts, strict=True) if isinstance(text, Draft)}
        return [newer.get(place, text) for place, text in enumerate(written)]

    def _order(self, attempt: int, left_out: set[str]) -> Order:
        cases, marked = self.plan.material(left_out)
        examples = [one.example for one in marked]
        return Order(attempt, Draft(self.evidence.version.rubric), cases, examples)

    def _with_examples(self, draft: Draft, left_out: set[str]) -> Draft:
        cases, marked = self.plan.material(left_out)
        return with_examples(draft, choose_examples(self.evidence, marked, cases))

    async def _grade(
        self, drafts: dict[Recipe, list[Draft]], folds: Sequence[set[str]]
    ) -> dict[Recipe, list[GradedCase]]:
        """The cases as each recipe grades them, each by the text that was made without it."""
        parts = [[c for c in self.plan.allowance.cases if c.unit in units] for units in folds]
        batches = [
            (draft.rubric, part)
            for texts in drafts.values()
            for draft, part in zip(texts, parts, strict=False)
        ]
        answers, graded = iter(await self.models.grade(batches, "Testing on unseen cases")), {}
        for recipe in drafts:
            own = [case for _ in parts for case in next(answers)]
            if fault := _too_many_failed(own):
                self.rejected[self._name(recipe)] = fault
            else:
                graded[recipe] = _answered(own)
        return graded

    def _candidates(self, recipe: Recipe, cases: Sequence[GradedCase]) -> list[Candidate]:
        name = self._name(recipe)
        found = [Candidate(name, recipe, False, {case.key: case.raw_grade for case in cases})]
        if self.plan.may_correct:
            grades = cross_fitted(self.plan, cases)
            found.append(Candidate(f"{name} + correction", recipe, True, grades))
        return found

    async def _finish(
        self, choice: Choice, recipe: Recipe, draft: Draft, unseen: list[GradedCase]
    ) -> Change:
        rubric = draft.rubric.replace(correction=None)
        own = await self._own_grades(rubric, unseen) if recipe.by else unseen
        if choice.chosen.corrected:
            rubric = with_correction(self.plan, rubric, own)
        basis = self.plan.basis
        if recipe.by:
            # The recipe's record cannot vouch for a text that gains nothing on its own cases.
            grades = {case.key: case.under(rubric.correction) for case in own}
            final = replace(choice.chosen, grades=grades)
            promised, found = (
                merit(self.evidence, choice.cases, one.grades_of(choice.cases))
                for one in (choice.chosen, final)
            )
            if found <= 0 < promised:
                choice, basis = replace(choice, chosen=final), Basis.SEEN_CASES
        return replace(choice.change(rubric, basis), edits=draft.edits)

    async def _own_grades(self, rubric: Rubric, unseen: list[GradedCase]) -> list[GradedCase]:
        """A correction belongs to its text, so the final text grades the cases too."""
        # A case that would need one of the examples taken out keeps the grade that it has.
        asked = [case for case in unseen if rubric.fair_to(case.response) is rubric]
        (graded,) = await self.models.grade([(rubric, asked)], "Trying the final text")
        if fault := _too_many_failed(graded):
            raise EvenhandError(f"The final text could not be used, so nothing changed. {fault}")
        own = {case.key: case for case in _answered(graded)}
        return [own.get(case.key, case) for case in unseen]

    def _name(self, recipe: Recipe) -> str:
        brief, words = self.plan.brief, ["examples"] * recipe.examples
        if recipe.wording is not None:
            number = f" {recipe.wording - brief.first_attempt + 1}" * (brief.candidates > 1)
            words.insert(0, f"wording{number}")
        return " + ".join(words) or "your edit"


def _answered(graded: Sequence[Graded]) -> list[GradedCase]:
    return [case for case in graded if isinstance(case, GradedCase)]


def _too_many_failed(graded: Sequence[Graded]) -> str | None:
    faults = [case for case in graded if isinstance(case, str)]
    if len(faults) <= _MOST_UNGRADED * len(graded):
        return None
    return f"The judge failed on {len(faults):,} of {len(graded):,} cases: {faults[0]}"
