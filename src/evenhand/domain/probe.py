"""What probing a judge finds."""

from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Literal

from evenhand.domain.alignment import Interval
from evenhand.domain.scale import ONE_TO_FIVE, Scale


class ProbeVerdict(StrEnum):
    CLEAR = "clear"
    FLAW = "flaw"
    UNCLEAR = "unclear"


@dataclass(frozen=True, slots=True, kw_only=True)
class ProbeExample:
    """The case that shows the effect most."""

    case: str
    before: int
    """The judge's grade of the response as it was or, in a length probe, people's."""
    after: int
    text: str
    """What the judge read."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ProbeFinding:
    probe: str
    question: str
    verdict: ProbeVerdict
    cases: int
    size: float | None
    interval: Interval | None
    unit: Literal["share", "grades", "grades_per_doubling"]
    note: str | None = None
    """Why it is unclear and what would settle it, or when a flaw was found."""
    example: ProbeExample | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class RubricProbe:
    probed_at: datetime
    cases: int
    errors: int
    """Calls that gave no grade. Each probe leaves out its own."""
    findings: tuple[ProbeFinding, ...]
    scale: Scale = ONE_TO_FIVE

    @property
    def quoted_cases(self) -> set[str]:
        """A flaw is shown with its example, which gives that case's grade away."""
        flaws = (one for one in self.findings if one.verdict is ProbeVerdict.FLAW)
        return {flaw.example.case for flaw in flaws if flaw.example}

    @property
    def settled(self) -> int:
        return sum(one.verdict is not ProbeVerdict.UNCLEAR for one in self.findings)

    def after(self, earlier: "RubricProbe", *, same_run: bool) -> "RubricProbe":
        """A flaw stands until a probe clears it. Its example names a case of its own run."""
        note = f"Found on {earlier.probed_at.date()}, and no probe since has cleared it."
        flaws = {
            one.probe: replace(
                one, note=one.note or note, example=one.example if same_run else None
            )
            for one in earlier.findings
            if one.verdict is ProbeVerdict.FLAW
        }
        findings = (
            flaws.get(one.probe, one) if one.verdict is ProbeVerdict.UNCLEAR else one
            for one in self.findings
        )
        return replace(self, findings=tuple(findings))
