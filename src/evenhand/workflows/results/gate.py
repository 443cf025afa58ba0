"""Whether a run lets a release through."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from evenhand.domain.alignment import Alignment, Verdict
from evenhand.domain.result import Counts
from evenhand.domain.run_figures import RubricFigures
from evenhand.domain.wording import counted

GATE_FAILED = 1
INCOMPLETE = 3


@dataclass(frozen=True, slots=True, kw_only=True)
class Demands:
    """What a gate asks for. The default asks for nothing."""

    max_errors: int | None = None
    min_pass_rate: float | None = None
    aligned: bool = False
    validated: bool = False
    min_human_pass_rate: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Gate:
    asked: bool
    """Whether anything was demanded beyond a complete run."""
    passed: bool
    exit_status: int
    reasons: tuple[str, ...]
    """Each demand that was not met, in words."""


def decide(demands: Demands, counts: Counts, pending: int, failures: list[str]) -> Gate:
    incomplete = list(_gaps(demands, counts, pending))
    status = INCOMPLETE if incomplete else GATE_FAILED if failures else 0
    return Gate(
        asked=replace(demands, max_errors=None) != Demands(),
        passed=status == 0,
        exit_status=status,
        reasons=(*incomplete, *failures),
    )


def _gaps(demands: Demands, counts: Counts, pending: int) -> Iterator[str]:
    """Why the run is too incomplete to decide on."""
    if demands.max_errors is not None and counts.error > demands.max_errors:
        allowed = f" ({demands.max_errors:,} allowed)" if demands.max_errors else ""
        yield f"{counted(counts.error, 'case')} ended in an error{allowed}."
    if pending and demands != Demands():
        yield f"{counted(pending, 'case')} did not run."


def pass_rate_failures(demands: Demands, counts: Counts) -> Iterator[str]:
    least = demands.min_pass_rate
    if least is None:
        return
    if counts.pass_rate is None:
        yield "Nothing was checked."
    elif least == 1 and counts.failed:
        yield f"{counted(counts.failed, 'case')} failed."
    elif counts.pass_rate < least - 1e-12:
        yield f"The pass rate is {counts.pass_rate:.1%}, under the {least * 100:g}% required."


def alignment_failures(
    demands: Demands, rubrics: Mapping[str, RubricFigures], alignment: Mapping[str, Alignment]
) -> Iterator[str]:
    if not demands.aligned:
        return
    if not rubrics:
        yield "No case has a rubric, so alignment cannot be measured."
    for name in rubrics:
        if name not in alignment or alignment[name].verdict is Verdict.TOO_FEW_CASES:
            yield f"Too few cases have a human grade on {name} to tell if the judge is aligned."
        elif alignment[name].verdict is Verdict.NOT_ALIGNED:
            yield f"The judge is not aligned on {name}."
