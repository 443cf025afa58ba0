"""Kinds of failure, in words."""

from collections.abc import Iterator

from evenhand.domain.wording import counted
from evenhand.workflows.results.failures import FailureCounts, FailureKind


def headline(counts: FailureCounts) -> str:
    on = f" on {counts.rubric}" if counts.rubric else ""
    return f"{counts.failed:,} of {counted(counts.checked, 'case')} failed{on}"


def caveats(counts: FailureCounts) -> Iterator[str]:
    if counts.failed_by_people:
        yield f"That includes {counts.failed_by_people:,} that people failed and the judge did not."
    if counts.passed_by_people:
        yield f"It leaves out {counts.passed_by_people:,} that the judge failed and people passed."
    if 0 < counts.unsorted < counts.failed:
        yield f"{counts.unsorted:,} of them are not sorted yet, so each count is too low."


def share(kind: FailureKind, counts: FailureCounts) -> str:
    """Of all the cases checked, so that it can stand beside an earlier run's."""
    now = "" if counts.unsorted else f"{_percent(len(kind.cases), counts.checked)} of all cases"
    if (was := kind.earlier) is None:
        return now
    then = f"{_percent(was.count, was.checked)} ({was.count:,} of {was.checked:,})"
    return f"{now}; {then} in run {was.run}"


def _percent(count: int, of: int) -> str:
    return "under 1%" if 0 < count < of / 100 else f"{count / of:.0%}"
