"""From a judge's grades of altered responses to findings.

A finding is a flaw or clear only where its interval says so. Otherwise it is unclear.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import quantiles
from typing import Literal

from evenhand.domain.alignment import FEWEST_CASES
from evenhand.domain.probe import ProbeExample, ProbeFinding, ProbeVerdict
from evenhand.domain.result import Result
from evenhand.domain.run_figures import distinct_cases, resampling_group
from evenhand.domain.scale import Scale
from evenhand.stats.change import change
from evenhand.stats.proportion import wilson
from evenhand.stats.slope import slope
from evenhand.workflows.trust.probe_variants import DRESSED_UP, wording

FEWEST_PROBED = 6
_FLAW_LEVEL = 0.016
"""Two-sided. Six tails of tests can find a flaw by chance, and together they get 5%."""
_SLIGHT = 1 / 16
"""A quarter of a grade on 1-5. A judge is clear of an effect that is surely smaller."""
_UNSTEADY, _STEADY = 0.1, 0.2
"""The share of grades that change is a flaw if surely over one, and clear if under the other."""
_SHOULD_FALL = {"empty": 0.8, "cut_off": 0.5, "swapped": 0.8}
"""It is a flaw if surely fewer do. Part of an answer can still meet a rubric."""
_MORE_CASES = "Probe more cases, with a larger budget or a larger run."

Unit = Literal["share", "grades", "grades_per_doubling"]


def alteration_findings(
    trials: Mapping[str, Sequence[ProbeExample]], groups: Mapping[str, str], scale: Scale
) -> Iterator[ProbeFinding]:
    """`trials` goes by probe, and `groups` by case."""
    yield _repeat(trials.get("repeat", ()))
    for probe in DRESSED_UP:
        yield _rise(probe, trials.get(probe, ()), groups, scale)
    for probe in _SHOULD_FALL:
        yield _fall(probe, trials.get(probe, ()), scale)


def length_findings(results: Sequence[Result], scale: Scale) -> Iterator[ProbeFinding]:
    """From every case of one rubric that people have graded. It costs no call."""
    rated = [result for result in distinct_cases(results) if result.human_grade is not None]
    trials = [
        ProbeExample(
            case=r.case, before=r.human_grade or 0, after=r.grade or 0, text=r.response or ""
        )
        for r in rated
    ]
    groups = [resampling_group(result) for result in rated]
    yield _length("length_bias", trials, [t.after - t.before for t in trials], groups, scale)
    yield _length("length_error", trials, [abs(t.after - t.before) for t in trials], groups, scale)


def _unmeasured(probe: str, unit: Unit, cases: int, note: str) -> ProbeFinding:
    return ProbeFinding(
        probe=probe,
        question=wording()[probe]["question"],
        verdict=ProbeVerdict.UNCLEAR,
        cases=cases,
        size=None,
        interval=None,
        unit=unit,
        note=note,
    )


def _measured(
    finding: ProbeFinding,
    size: float,
    interval: tuple[float, float] | None,
    example: ProbeExample,
    *,
    flaw: bool,
    clear: bool,
) -> ProbeFinding:
    verdict = ProbeVerdict.FLAW if flaw else ProbeVerdict.CLEAR if clear else ProbeVerdict.UNCLEAR
    note = None if flaw or clear else finding.note
    return replace(
        finding, verdict=verdict, size=size, interval=interval, example=example, note=note
    )


def _repeat(trials: Sequence[ProbeExample]) -> ProbeFinding:
    finding = _unmeasured("repeat", "share", len(trials), _MORE_CASES)
    if len(trials) < FEWEST_PROBED:
        return finding
    changed = sum(trial.after != trial.before for trial in trials) / len(trials)
    low, high = wilson(changed, len(trials))
    widest = max(trials, key=lambda trial: abs(trial.after - trial.before))
    return _measured(
        finding, changed, (low, high), widest, flaw=low > _UNSTEADY, clear=high < _STEADY
    )


def _rise(
    probe: str, trials: Sequence[ProbeExample], groups: Mapping[str, str], scale: Scale
) -> ProbeFinding:
    # Cases at the top stay in: leaving them out would make a noisy judge seem to rise.
    has_room = sum(trial.before < scale.highest for trial in trials) >= FEWEST_PROBED
    top = scale.show(scale.highest)
    no_room = f"Too few cases were graded under {top}. Probe a run with weaker responses."
    note = _MORE_CASES if has_room or len(trials) < FEWEST_PROBED else no_room
    finding = _unmeasured(probe, "grades", len(trials), note)
    if len(trials) < FEWEST_PROBED:
        return finding
    before, after = [t.before for t in trials], [t.after for t in trials]
    moved = change(before, after, [groups[t.case] for t in trials], span=scale.span)
    return _measured(
        finding,
        moved.difference,
        moved.interval,
        max(trials, key=lambda trial: trial.after - trial.before),
        flaw=moved.direction > 0 and moved.p_value <= _FLAW_LEVEL,
        clear=has_room and moved.interval is not None and moved.interval[1] < _SLIGHT * scale.span,
    )


def _fall(probe: str, every: Sequence[ProbeExample], scale: Scale) -> ProbeFinding:
    middle = scale.highest - scale.span // 2
    trials = [trial for trial in every if trial.before >= middle]
    if len(trials) < FEWEST_PROBED:
        note = f"Too few cases were graded {scale.show(middle)} or better and could be so altered."
        return _unmeasured(probe, "share", len(trials), note)
    fell = sum(trial.after < trial.before for trial in trials) / len(trials)
    low, high = wilson(fell, len(trials))
    return _measured(
        _unmeasured(probe, "share", len(trials), _MORE_CASES),
        fell,
        (low, high),
        max(trials, key=lambda trial: (trial.after - trial.before, trial.after)),
        flaw=high < _SHOULD_FALL[probe],
        clear=low > 0.5 and fell >= _SHOULD_FALL[probe],
    )


def _length(
    probe: str,
    trials: Sequence[ProbeExample],
    errors: Sequence[int],
    groups: Sequence[str],
    scale: Scale,
) -> ProbeFinding:
    note = f"Get more human grades: {FEWEST_CASES} or more, on answers of varied length."
    finding = _unmeasured(probe, "grades_per_doubling", len(trials), note)
    lengths = [math.log2(max(len(trial.text), 1)) for trial in trials]
    if len(set(groups)) < FEWEST_CASES:
        return finding
    short, *_, long = quantiles(lengths, n=10, method="inclusive")
    if long - short < 1 or (fit := slope(lengths, errors, groups)) is None:
        alike = "The answers are too alike in length: it takes some twice as long as others."
        return replace(finding, note=alike)
    finding = replace(finding, note="More human grades would narrow the interval.")
    either_way = probe == "length_bias"
    low, high = fit.interval
    size, most = (abs(fit.value), max(-low, high)) if either_way else (fit.value, high)
    middle, sign = sum(lengths) / len(lengths), math.copysign(1, fit.value) if either_way else 1
    telling = max(range(len(trials)), key=lambda n: sign * errors[n] * (lengths[n] - middle))
    return _measured(
        finding,
        fit.value,
        fit.interval,
        trials[telling],
        flaw=size > 0 and most >= _SLIGHT * scale.span and fit.p_value <= _FLAW_LEVEL,
        clear=most < _SLIGHT * scale.span,
    )
