"""The errors that users see. Each message names the cause and the fix."""

from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.domain.fix import Fix, Remark

MOST_PROBLEMS_LISTED = 50


class EvenhandError(Exception):
    """Bad input or set-up."""

    def __init__(self, *parts: str | Fix) -> None:
        super().__init__(Remark(*parts))


class Halt(EvenhandError):
    """A fault that every later call would meet too, such as a bad key. It stops the run."""


@dataclass(frozen=True, slots=True)
class Problem:
    """One fault in a file."""

    place: str
    """Such as "row 7" or "line 3"; empty when the fault is the whole file's."""
    message: str

    def __str__(self) -> str:
        return Remark.joined(": ", self.place, self.message)


class InputError(EvenhandError):
    """Everything that is wrong with one file, reported together."""

    def __init__(self, source: str, problems: Sequence[Problem], fix: Fix | None = None) -> None:
        self.source = source
        self.problems = tuple(problems)
        super().__init__(Remark.joined("\n", self._describe(), fix or ""))

    def _describe(self) -> str:
        if len(self.problems) == 1:
            (problem,) = self.problems
            return Remark(f"{self.source}{',' if problem.place else ':'}", str(problem))
        lines = [f"{self.source} has {len(self.problems):,} problems:"]
        lines += [str(problem) for problem in self.problems[:MOST_PROBLEMS_LISTED]]
        if (unlisted := len(self.problems) - MOST_PROBLEMS_LISTED) > 0:
            lines.append(f"and {unlisted:,} more")
        return Remark.joined("\n  ", *lines)
