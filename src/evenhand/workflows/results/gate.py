"""Whether a run lets a release through."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from evenhand.domain.alignment import Alignment, Verdict
from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.names import canonical
from evenhand.domain.result import Counts, Result
from evenhand.domain.run_figures import RubricFigures, count
from evenhand.domain.validation import Trust
from evenhand.domain.wording import counted, listed
from evenhand.workflows.project.settings import OTHER_RUBRICS

GATE_FAILED = 1
INCOMPLETE = 3


@dataclass(frozen=True, slots=True, kw_only=True)
class Demands:
    """What a gate asks for. The default asks for nothing."""

    max_errors: int | None = None
    min_pass_rates: Mapping[str, float] | None = None
    """By rubric. The one under `OTHER_RUBRICS` serves the rest, and the cases with no rubric."""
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

    @property
    def outcome(self) -> str:
        """A gate that demanded nothing has not been passed, whatever its exit status."""
        if self.exit_status:
            return "incomplete" if self.exit_status == INCOMPLETE else "failed"
        return "passed" if self.asked else "not set"


def decide(
    demands: Demands, counts: Counts, pending: int, failures: list[str], *, stopped: bool
) -> Gate:
    incomplete = list(_gaps(demands, counts, pending, stopped))
    status = INCOMPLETE if incomplete else GATE_FAILED if failures else 0
    return Gate(
        asked=replace(demands, max_errors=None) != Demands(),
        passed=status == 0,
        exit_status=status,
        reasons=(*incomplete, *failures),
    )


def _gaps(demands: Demands, counts: Counts, pending: int, stopped: bool) -> Iterator[str]:
    """Why the run is too incomplete to decide on."""
    if demands.max_errors is not None and counts.error > demands.max_errors:
        allowed = f" ({demands.max_errors:,} allowed)" if demands.max_errors else ""
        yield f"{counted(counts.error, 'case')} ended in an error{allowed}."
    elif stopped and counts.error and demands != Demands():
        # An allowance for stray errors does not make the start of a file stand for all of it.
        yield "The run stopped before its last case."
    if pending and demands != Demands():
        yield f"{counted(pending, 'case')} did not run."


def refuse_unknown_rubrics(
    rates: float | Mapping[str, float] | None, names: Collection[str]
) -> None:
    """A misspelt name would leave its rubric at another rate."""
    known = {OTHER_RUBRICS, *(_plain(name) for name in names)}
    for name in rates if isinstance(rates, Mapping) else ():
        if _plain(name) not in known:
            raise EvenhandError(
                f"A pass rate is set for {name!r}, but this run has "
                f"{f'only {listed(names)}' if names else 'no rubric'}."
            )


def pass_rate_failures(
    demands: Demands, rubrics: Mapping[str, RubricFigures], results: Sequence[Result]
) -> Iterator[str]:
    """Each rubric must reach its rate on its own, and so must the cases that have none."""
    if demands.min_pass_rates is None:
        return
    rates = {_plain(name): rate for name, rate in demands.min_pass_rates.items()}
    parts = [
        (f" on {name}", figures.counts, rates.get(_plain(name), rates[OTHER_RUBRICS]))
        for name, figures in rubrics.items()
    ]
    others = count(result for result in results if result.rubric is None)
    if others.checked or not parts:
        parts.append((" among those with no rubric", others, rates[OTHER_RUBRICS]))
    for named, counts, least in parts:
        where = named if len(parts) > 1 else ""
        if counts.pass_rate is None:
            yield f"Nothing was checked{where}."
        elif least == 1 and counts.failed:
            yield f"{counted(counts.failed, 'case')} failed{where}, and all must pass."
        elif counts.pass_rate < least - 1e-12:
            rate = f"{counts.pass_rate:.1%}"
            yield f"The pass rate{where} is {rate}, under the {least * 100:g}% required."


def _plain(name: str) -> str:
    """A rate holds for every version of its rubric."""
    return canonical(re.sub(r"@\d+$", "", name))


def validation_failures(demands: Demands, trust: Mapping[str, Trust]) -> Iterator[str]:
    if not demands.validated:
        return
    if not trust:
        yield "No case has a rubric, so the judge cannot have been validated."
    for name, own in trust.items():
        if not own.holds:
            mend = (
                Fix("Try another judge, or bring this one closer to people", "refine")
                if own.found_wanting
                else Fix("Measure it", "align")
            )
            yield Remark(f"The judge is not validated on {name}.", mend)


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
