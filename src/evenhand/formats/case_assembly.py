"""Drafts become cases: each gets its id, and steps join their multi-turn case."""

from collections.abc import Iterable
from dataclasses import replace
from math import inf

from evenhand.domain.case import Case, CaseType
from evenhand.domain.errors import InputError, Problem
from evenhand.domain.rating import FileRating
from evenhand.formats.case_fields import lacking
from evenhand.formats.case_rows import Draft, DraftReader
from evenhand.formats.table import table_of


class Assembly:
    def __init__(self, problems: list[Problem]) -> None:
        self.cases: list[Case] = []
        self.ratings: list[FileRating] = []
        self.places: dict[str, str] = {}
        self.has_ids = False
        self._problems = problems

    def add_all(self, drafts: Iterable[Draft], positions: Iterable[int] = ()) -> None:
        """`positions` are those of a sample's rows in their file, which stand in for ids."""
        numbers = iter(positions)
        children: dict[str, list[Draft]] = {}
        for draft in drafts:
            if parent := draft.fields.pop("parent", None):
                children.setdefault(parent, []).append(draft)
            else:
                self.has_ids |= "id" in draft.fields
                self.cases.append(self._case(draft, str(next(numbers, len(self.cases) + 1))))
        for position, case in enumerate(self.cases):
            if case.type is CaseType.MULTI_TURN:
                self.cases[position] = self._with_children(case, children.pop(case.id, []))
        for parent, orphans in children.items():
            fix = "set its type to multi_turn" if parent in self.places else "check its spelling"
            for draft in orphans:
                self._report(draft.place, f"its parent {parent!r} is no multi-turn case; {fix}")

    def _case(self, draft: Draft, default_id: str) -> Case:
        fields = draft.fields
        case_id = fields.setdefault("id", default_id)
        if case_id in self.places:
            first = self.places[case_id]
            self._report(draft.place, f"the id {case_id!r} is also on {first}; give each its own")
        self.places.setdefault(case_id, draft.place)
        self.ratings += [replace(rating, case=case_id) for rating in draft.ratings]
        fields.pop("order", None)
        if steps := fields.pop("steps", None):
            if fields.setdefault("type", CaseType.MULTI_TURN) is not CaseType.MULTI_TURN:
                self._report(draft.place, "a case with steps is multi_turn; correct its type")
            fields["steps"] = self._steps(case_id, self._listed_steps(draft, steps))
        case = Case(**fields, recorded_grades=tuple(draft.recorded), extra=draft.extra or None)
        if not draft.faulty and case.type is not CaseType.GENERATIVE_ANSWER:
            self._problems.extend(Problem(draft.place, message) for message in lacking(case))
        return case

    def _with_children(self, case: Case, children: list[Draft]) -> Case:
        if case.steps and children:
            self._report(children[0].place, f"{case.id!r} lists its own steps; add this one there")
        elif children:
            children.sort(key=lambda draft: draft.fields.get("order", inf))
            return replace(case, steps=self._steps(case.id, children))
        elif not case.steps:
            fix = f"list them under steps, or add rows whose parent is {case.id!r}"
            self._report(self.places[case.id], f"this multi-turn case has no steps; {fix}")
        return case

    def _steps(self, parent: str, drafts: Iterable[Draft]) -> tuple[Case, ...]:
        steps = []
        for number, draft in enumerate(drafts, 1):
            fields = draft.fields
            nests = [fields.pop("steps", None), fields.pop("parent", None)]
            if any(nests) or fields.get("type") is CaseType.MULTI_TURN:
                self._report(draft.place, "a step cannot be multi-turn; list the steps in one case")
            if fields.get("id") in self.places:  # Two cases may each have a step "Greet".
                fields["id"] = f"{parent}.{fields['id']}"
            steps.append(self._case(draft, f"{parent}.{number}"))
        return tuple(steps)

    def _listed_steps(self, draft: Draft, steps: object) -> list[Draft]:
        if not isinstance(steps, list):
            self._report(draft.place, 'steps must be a list, such as [{"utterance": "Hello"}]')
            return []
        records = [{"utterance": step} if isinstance(step, str) else step for step in steps]
        try:
            table = table_of(records, draft.place, unit=f"{draft.place}, step")
            return list(DraftReader(table, self._problems, of_steps=True))
        except InputError as error:
            for problem in error.problems:
                self._report(problem.place or f"{draft.place}, steps", problem.message)
            return []

    def _report(self, place: str, message: str) -> None:
        self._problems.append(Problem(place, message))
