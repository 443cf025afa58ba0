"""How a run's judge and people agree on one rubric, in a form that one new grade can update."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from evenhand.domain.alignment import Alignment, GradePair, Targets
from evenhand.domain.rating import HumanGrade
from evenhand.domain.result import Result
from evenhand.domain.run_figures import RubricFigures, distinct_cases, resampling_group
from evenhand.stats.alignment import measure_alignment


def cell(human: int, judge: int) -> str:
    """The list of one cell of the confusion matrix."""
    return f"{human}-{judge}"


class Judged(NamedTuple):
    """A case that the figures count: of its repeats, only one."""

    position: int
    group: str
    judge: int
    human: int | None
    disputed: bool
    blind: bool | None

    @property
    def lists(self) -> Iterator[str]:
        if self.human is None:
            return
        gap = self.judge - self.human
        yield "graded"
        yield cell(self.human, self.judge)
        yield "lenient" if gap > 0 else "strict" if gap < 0 else "aligned"
        if abs(gap) > 1:
            yield "major"
        if self.disputed:
            yield "disputed"


class AgreementTally:
    def __init__(self, results: Sequence[Result]) -> None:
        self.cases: dict[str, Judged] = {}
        """By response key."""
        self.shared: dict[str, int] = {}
        """The judge's grade of each response that several people graded."""
        self._counts: Counter[str] = Counter()
        self._groups: dict[str, Counter[tuple[int, int]]] = {}
        for one in distinct_cases(results):
            if one.response_key and one.grade:
                group = resampling_group(one)
                case = Judged(
                    one.position, group, one.grade, one.human_grade, one.disputed, one.blind
                )
                self._put(one.response_key, case, one.raters)
        self.is_settled = all(one.response_key in self.cases for one in results if one.grade)
        """False where repeats drew different responses: a grade may change which one counts."""

    def regrade(self, key: str, human: HumanGrade) -> None:
        before = self.cases[key]
        self._count(before, -1)
        after = before._replace(human=human.grade, disputed=human.disputed, blind=human.blind)
        self._put(key, after, len(human.ratings))

    def alignment(self, targets: Targets) -> Alignment:
        rated = (one for one in self.cases.values() if one.human is not None)
        pairs = (GradePair(one.judge, one.human or 0, one.group) for one in rated)
        return measure_alignment(pairs, targets)

    def figures(self, earlier: RubricFigures) -> RubricFigures:
        return replace(
            earlier,
            awaiting_people=self._counts["awaiting"],
            disputed=self._counts["disputed"],
            not_blind=self._counts["not blind"],
        )

    def _put(self, key: str, case: Judged, raters: int) -> None:
        self.cases[key] = case
        self._count(case, 1)
        if raters > 1:
            self.shared[key] = case.judge

    def _count(self, case: Judged, change: int) -> None:
        table = self._groups.setdefault(case.group, Counter())
        if case.human is None:
            self._counts["awaiting"] += change
            return
        table[case.human, case.judge] += change
        self._counts["disputed"] += change * case.disputed
        self._counts["not blind"] += change * (not case.blind)
