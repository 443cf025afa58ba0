"""A proposed change to a rubric, kept with the grades that tested it."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from evenhand.domain.rubric import Rubric


class Lever(StrEnum):
    EXAMPLES = "examples"
    WORDING = "wording"
    CORRECTION = "correction"


class Basis(StrEnum):
    """What the cases of a proof were graded with."""

    PROCEDURE = "procedure"
    """Rubrics made in the same way as the proposed one, each without the cases that it graded."""
    TEXT = "text"
    """The proposed text itself, which is not known to have learned from them."""
    SEEN_CASES = "seen_cases"
    """The proposed text, which learned from them. They can show harm, but no gain."""


@dataclass(frozen=True, slots=True)
class Edit:
    part: str
    reason: str


@dataclass(frozen=True, slots=True)
class LeftOut:
    """A case that people marked as an example, and that the proposed rubric lacks."""

    case: str
    reason: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Regrade:
    """One case that tested a change, graded without it and with it."""

    case: str
    response_key: str
    unit: str
    human_grade: int
    before: int
    after: int
    passing_grade: int | None = None
    """At which `test` would gate it. None takes the rubric's."""

    @property
    def closer_by(self) -> int:
        return abs(self.before - self.human_grade) - abs(self.after - self.human_grade)


@dataclass(frozen=True, slots=True, kw_only=True)
class Attempt:
    """A candidate that was considered."""

    name: str
    gain: float | None = None
    """In linear alignment."""
    kappa_gain: float | None = None
    rejected: str | None = None
    chosen: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    rubric: Rubric
    by: tuple[Lever, ...]
    by_hand: bool = False
    edits: tuple[Edit, ...] = ()
    attempts: tuple[Attempt, ...] = ()
    regrades: tuple[Regrade, ...]
    ungraded: int = 0
    """Cases that the judge failed to grade with some candidate."""
    looks: int | None = None
    """How many changes its cases have tested. None for a correction alone."""
    known_units: tuple[str, ...] = ()
    """Those graded at the time. Any others can confirm or overturn it later."""
    calls: int = 0
    usd: float | None = None
    """What they cost, where that is known."""
    basis: Basis | None = None
    """None in stored format 0001, which kept some cases back and tested linear alignment alone."""
    rivals: tuple[tuple[int, ...], ...] = ()
    """The other candidates' grades of the same cases, so that the proof allows for the choice."""
    left_out: tuple[LeftOut, ...] = ()

    @property
    def learned_from(self) -> set[str]:
        """The units that shaped it, or that the author of an edit may have read."""
        kept_back = self.basis is None and self.looks is not None
        return set(self.known_units) - {case.unit for case in self.regrades if kept_back}


@dataclass(frozen=True, slots=True, kw_only=True)
class Proposal:
    id: int
    run_id: int
    base_version_id: int
    change: Change
    created_at: datetime
    saved: str | None
    """The version that it became, as `name@number`."""
    dropped: bool
