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
    now = f"{len(kind.cases) / counts.checked:.0%} of all cases" if not counts.unsorted else ""
    if (was := kind.earlier) is None:
        return now
    return (
        f"{now}; {was.count / was.checked:.0%} ({was.count:,} of {was.checked:,}) in run {was.run}"
    )
