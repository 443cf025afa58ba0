"""Did the agent get better from one run to another?"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from heapq import nlargest

from sqlalchemy import Connection

from evenhand.domain.fix import Fix, Remark
from evenhand.domain.scale import Scale
from evenhand.domain.wording import counted, listed
from evenhand.stats.change import Change
from evenhand.store import judgements
from evenhand.workflows.project.opening import WorkspaceLike, opened
from evenhand.workflows.project.settings import load_settings
from evenhand.workflows.results.changes import Changes, paired_changes, sampled_changes
from evenhand.workflows.results.gate import GATE_FAILED, INCOMPLETE, Gate
from evenhand.workflows.results.judge_comparison import Contest, contest
from evenhand.workflows.results.next_step import MANY_MISSING
from evenhand.workflows.results.pairs import Pair, Paired, Side, pair_up, shared_rubrics

CHANGES_LISTED = 10


class Direction(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    NO_CLEAR_DIFFERENCE = "no_clear_difference"
    TOO_LITTLE_EVIDENCE = "too_little_evidence"


@dataclass(frozen=True, slots=True, kw_only=True)
class ChangedCase:
    """With repeats, grades are means and `passed` is a share."""

    case: str
    rubric: str | None
    utterance: str
    grade: tuple[float, float] | None
    passed: tuple[float, float]


@dataclass(frozen=True, slots=True, kw_only=True)
class Comparison:
    before: int
    after: int
    verdict: Direction
    measure: str
    """The one figure that the verdict rests on: "mean_grade", or "pass_rate" if some have none."""
    why_no_verdict: str | None
    gate: Gate
    samples: tuple[int, int] | None
    """How many results each run checked, where they were weighed as random samples."""
    pairs: int
    unchecked: int
    """Left out for an error, or for having no outcome yet."""
    unmatched: int
    """Left out for being in one run only, or skipped."""
    same_responses: bool
    overall: Changes | None
    rubrics: dict[str, Changes]
    judges: dict[str, Contest]
    """By rubric, where both runs graded the same responses in different ways."""
    warnings: tuple[str, ...]
    fell_most: tuple[ChangedCase, ...]
    rose_most: tuple[ChangedCase, ...]


def compare(
    before: int,
    after: int,
    *,
    samples: bool = False,
    fail_if_worse: bool = False,
    max_errors: int | None = None,
    workspace: WorkspaceLike = None,
) -> Comparison:
    """Pair two runs by case, and say whether the second is better than the first.

    With `samples`, each run is a random draw from the same kind of traffic, and nothing is paired.
    """
    settings = load_settings().overridden(max_errors=max_errors)
    with opened(workspace, create=False) as store, store.reading() as db:
        old, new = Side.load(db, before), Side.load(db, after)
        names = shared_rubrics(old, new)
        found = _as_samples(old, new, names) if samples else _case_by_case(old, new)
        pairs = found.paired.pairs
        judges = _contests(db, old, new, pairs, names)
    overall, same_responses = found.overall, bool(pairs) and all(p.same_response for p in pairs)
    by_grade = overall and overall.mean_grade and found.all_graded
    measure = "mean_grade" if by_grade else "pass_rate"
    deciding: Change | None = getattr(overall, measure, None)
    why = _why_no_verdict(old, new, names, found, deciding, same_responses)
    verdict = (
        Direction.TOO_LITTLE_EVIDENCE if why or not deciding else _DIRECTIONS[deciding.direction]
    )
    fallen = [] if why or verdict is Direction.WORSE else _fallen(found.rubrics)
    return Comparison(
        before=before,
        after=after,
        verdict=verdict,
        measure=measure,
        why_no_verdict=why,
        gate=_gate(fail_if_worse, verdict, fallen, found.paired.unchecked, settings.max_errors),
        samples=found.samples,
        pairs=len(pairs),
        unchecked=found.paired.unchecked,
        unmatched=found.paired.unmatched,
        same_responses=same_responses,
        overall=overall,
        rubrics=found.rubrics,
        judges=judges,
        warnings=tuple(_warnings(old, new, names, found.paired, same_responses, fallen)),
        fell_most=_moved_most(new, pairs, -1),
        rose_most=_moved_most(new, pairs, 1),
    )


_DIRECTIONS = {1: Direction.BETTER, 0: Direction.NO_CLEAR_DIFFERENCE, -1: Direction.WORSE}


@dataclass(frozen=True, slots=True)
class _Weighed:
    paired: Paired
    overall: Changes | None
    rubrics: dict[str, Changes]
    all_graded: bool
    samples: tuple[int, int] | None = None


def _case_by_case(old: Side, new: Side) -> _Weighed:
    paired = pair_up(old, new)
    by_rubric = _by_rubric(paired.pairs)
    return _Weighed(
        paired,
        paired_changes(paired.pairs, new.scale_of(by_rubric)) if paired.pairs else None,
        {name: paired_changes(own, new.scale_of([name])) for name, own in by_rubric.items()},
        all(pair.grades for pair in paired.pairs),
    )


def _as_samples(old: Side, new: Side, names: Mapping[str, str]) -> _Weighed:
    sides = {name: (old.checked([first]), new.checked([name])) for name, first in names.items()}
    plain = (None,) if old.checked([None]) and new.checked([None]) else ()
    before, after = old.checked({*names.values(), *plain}), new.checked({*names, *plain})
    unchecked = old.unchecked + new.unchecked
    unmatched = len(old.results) + len(new.results) - len(before) - len(after) - unchecked
    return _Weighed(
        Paired(pairs=[], unchecked=unchecked, unmatched=unmatched, strangers=0),
        sampled_changes(before, after, new.scale_of(names)) if before and after else None,
        {n: sampled_changes(*both, new.scale_of([n])) for n, both in sides.items() if all(both)},
        not plain,
        (len(before), len(after)),
    )


def _by_rubric(pairs: Sequence[Pair]) -> dict[str, list[Pair]]:
    grouped = defaultdict(list)
    for pair in pairs:
        if name := pair.after.first.rubric:
            grouped[name].append(pair)
    return grouped


def _why_no_verdict(
    old: Side,
    new: Side,
    names: Mapping[str, str],
    found: _Weighed,
    deciding: Change | None,
    same_responses: bool,
) -> str | None:
    paired = found.paired
    shared = sum(found.samples or [len(paired.pairs)]) + paired.unchecked
    as_samples = Fix("If each is a random sample of the same traffic, say so", samples=True)
    alike = Fix("Judge the first run's responses as the second's were", "rerun", old.run.id)
    if not found.overall and not names and (old.versions or new.versions):
        first, second = (
            listed(f"{name} ({one.rubric.scale})" for name, one in side.versions.items())
            or "no rubric"
            for side in (old, new)
        )
        on_second = {"rubric": tuple(version.label for version in new.versions.values())}
        return Remark(
            f"The runs are graded on different things: {first}, and {second}.",
            Fix(alike.advice, "rerun", old.run.id, **on_second),
        )
    if paired.strangers > len(paired.pairs):
        asked = f"The runs share ids, but {paired.strangers:,} of those cases ask something else."
        return Remark(asked, "Run both on the same cases.", as_samples)
    if not shared:
        return Remark("The runs have no case in common. Run both on the same cases.", as_samples)
    if paired.unchecked > MANY_MISSING * shared:
        return Remark(
            f"{paired.unchecked:,} of {shared:,} cases ended in an error or did not run.",
            Fix("Finish the runs", resume=True),
            "Then compare them again.",
        )
    if deciding is None or deciding.interval is None:
        return "A verdict needs six cases or groups of cases. Add more; 30 or more is better."
    by_rate = found.overall and deciding is found.overall.pass_rate
    other_bar = _rubric_changes(old, new, names) or (by_rate and _other_passing(old, new, names))
    if other_bar and not same_responses:
        return Remark("The grading changed as well as the responses.", alike)
    if old.run.judge_name != new.run.judge_name and not same_responses:
        with_second = Fix(alike.advice, "rerun", old.run.id, judge=new.run.plan.judge)
        return Remark("The judge changed as well as the responses.", with_second)
    return None


def _fallen(rubrics: Mapping[str, Changes]) -> list[str]:
    """A gain on one rubric must not hide a clear fall on another."""
    moves = {name: own.mean_grade or own.pass_rate for name, own in rubrics.items()}
    return [n for n, one in moves.items() if one.direction < 0 and one.p_value * len(moves) <= 0.05]


def _gate(
    asked: bool, verdict: Direction, fallen: Sequence[str], unchecked: int, max_errors: int
) -> Gate:
    status, reason = 0, None
    if asked and unchecked > max_errors:
        status, reason = INCOMPLETE, f"{counted(unchecked, 'case')} could not be compared."
    elif asked and verdict is Direction.WORSE:
        status, reason = GATE_FAILED, "The second run is worse."
    elif asked and fallen:
        status, reason = GATE_FAILED, f"The second run is worse on {listed(fallen)}."
    elif asked and verdict is Direction.TOO_LITTLE_EVIDENCE:
        status, reason = GATE_FAILED, "There is too little evidence to rule out a regression."
    return Gate(
        asked=asked, passed=not status, exit_status=status, reasons=(reason,) if reason else ()
    )


def _moved_most(side: Side, pairs: Sequence[Pair], sign: int) -> tuple[ChangedCase, ...]:
    scales: dict[str | None, Scale] = {n: v.rubric.scale for n, v in side.versions.items()}

    def grades(pair: Pair) -> tuple[float, float] | None:
        scale = scales.get(pair.after.first.rubric)
        return pair.grades if scale and not scale.pass_fail else None

    def gain(pair: Pair) -> tuple[float, float]:
        passed, both = pair.after.passed - pair.before.passed, grades(pair)
        moved = (both[1] - both[0]) / scales[pair.after.first.rubric].span if both else passed
        return sign * moved, sign * passed

    return tuple(
        ChangedCase(
            case=pair.after.first.case,
            rubric=pair.after.first.rubric,
            utterance=pair.after.first.utterance,
            grade=grades(pair),
            passed=(pair.before.passed, pair.after.passed),
        )
        for pair in nlargest(CHANGES_LISTED, (p for p in pairs if gain(p) > (0, 0)), key=gain)
    )


def _rubric_changes(old: Side, new: Side, names: Mapping[str, str]) -> dict[str, str]:
    """What became of each rubric that changed, by its name in the second run."""
    return {
        second: f"{old.versions[first].label} to {new.versions[second].label}"
        for second, first in names.items()
        if old.versions[first].rubric.fingerprint != new.versions[second].rubric.fingerprint
    }


def _other_passing(old: Side, new: Side, names: Mapping[str, str]) -> bool:
    before = {(r.rubric, r.passing_grade) for r in old.results if r.rubric in names.values()}
    paired = (r for r in new.results if r.rubric in names)
    return before != {(names[r.rubric or ""], r.passing_grade) for r in paired}


def _contests(
    db: Connection, old: Side, new: Side, pairs: Sequence[Pair], names: Mapping[str, str]
) -> dict[str, Contest]:
    other_judge = (old.run.judge_name, old.models) != (new.run.judge_name, new.models)
    shared = {
        name: [(p.before.first, p.after.first) for p in own if p.same_response and p.grades]
        for name, own in _by_rubric(pairs).items()
        if other_judge or name in _rubric_changes(old, new, names)
    }
    if not any(shared.values()):
        return {}
    answers = [judgements.of_run(db, side.run.id) for side in (old, new)]
    return {
        name: contest((old.run, new.run), new.versions[name].rubric, own, answers)
        for name, own in shared.items()
        if own
    }


def _warnings(
    old: Side,
    new: Side,
    names: Mapping[str, str],
    paired: Paired,
    same_responses: bool,
    fallen: Sequence[str],
) -> Iterator[str]:
    if fallen:
        yield f"The second run is clearly worse on {listed(fallen)}."
    differences = [f"the rubric ({one})" for one in _rubric_changes(old, new, names).values()]
    if old.run.judge_name != new.run.judge_name:
        differences.append(f"the judge ({old.run.judge_name} to {new.run.judge_name})")
    elif old.models and new.models and old.models != new.models:
        differences.append(f"the judge's model ({listed(old.models)} to {listed(new.models)})")
    if _other_passing(old, new, names):
        differences.append("the passing grade")
    if differences:
        cause = "" if same_responses else " A change may come from that, and not from the agent."
        yield f"The runs differ in {' and '.join(differences)}.{cause}"
    if same_responses:
        yield "Both runs hold the same responses, so a change comes from the judging alone."
    if reworded := {pair.after.first.case for pair in paired.pairs if pair.reworded}:
        yield f"The utterance differs between the runs in {counted(len(reworded), 'case')}."
    if 0 < paired.strangers <= len(paired.pairs):
        yield f"Left out {paired.strangers:,} that share an id but ask something else."
