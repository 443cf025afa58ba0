from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.domain.proposal import Lever
from evenhand.workflows.refinement.budget import OverBudget, allow
from evenhand.workflows.refinement.recipes import folds_of, recipes_for

pytestmark = pytest.mark.sqlite_only
sizes = st.integers(1, 300)
levers = st.sets(st.sampled_from([Lever.WORDING, Lever.EXAMPLES]), min_size=1).map(frozenset)


@given(sizes, sizes, levers, st.integers(1, 4), st.integers(1, 3))
def test_a_plan_fits_its_budget_or_names_one_that_works(count, budget, by, attempts, rounds):
    cases = [SimpleNamespace(key=str(n)) for n in range(count)]
    recipes = recipes_for(by, range(attempts))
    try:
        plan = allow(cases, recipes, rounds, budget)
    except OverBudget as refusal:
        budget = int(str(refusal).split("--budget ")[1].split(".")[0])
        plan = allow(cases, recipes, rounds, budget)
    assert plan.recipes
    assert min(count, 30) <= len(plan.cases) <= plan.most_calls <= budget


def test_folds_part_the_groups_evenly_and_share_out_the_grades():
    cases = [SimpleNamespace(unit=f"u{n // 2}", human=n // 24) for n in range(120)]
    folds = folds_of(cases)
    assert sum(map(len, folds)) == len(set().union(*folds)) == 60
    for fold in folds:
        grades = [case.human for case in cases if case.unit in fold]
        assert {grades.count(grade) for grade in range(5)} == {24 // len(folds)}
