"""Which raters of a team server are given a run to grade. Makers may grade any."""

from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.domain.errors import EvenhandError
from evenhand.domain.grading import each
from evenhand.domain.run import Mode
from evenhand.domain.wording import listed
from evenhand.store import grading, runs, users
from evenhand.store.workspace import Workspace
from evenhand.workflows.accounts.rater_names import spelled_as_in
from evenhand.workflows.project.opening import WorkspaceLike, opened


@dataclass(frozen=True, slots=True, kw_only=True)
class Assignment:
    run: int
    raters: tuple[str, ...]

    def __str__(self) -> str:
        return f"Run {self.run} is given to {listed(self.raters, 12) or 'no rater'} to grade."


def assign(
    raters: Sequence[str], run: int | None = None, *, workspace: WorkspaceLike = None
) -> Assignment:
    """Give a run to just these users, in place of any earlier choice. Its re-runs follow it."""
    with opened(workspace, create=False) as store, store.writing() as db:
        found, accounts = runs.get(db, run), [one.name for one in users.everyone(db)]
        names = tuple(dict.fromkeys(spelled_as_in(accounts, rater) for rater in each(raters)))
        if unknown := [name for name in names if name not in accounts]:
            raise EvenhandError(
                f"There is no user {listed(unknown)}. A run is given to the users of a team server."
            )
        grading.choose_raters(db, found.id, names)
        return Assignment(run=found.id, raters=names)


def is_given(store: Workspace, run: int, rater: str) -> bool:
    """Until a maker chooses, a refinement run is given to everyone and a testing run to no one."""
    with store.reading() as db:
        found = earlier = runs.get(db, run)
        while (chosen := grading.chosen_raters(db, earlier.id)) is None and earlier.rerun_of:
            earlier = runs.get(db, earlier.rerun_of)
    return found.plan.mode is Mode.REFINEMENT if chosen is None else rater in chosen
