"""Did the agent get better from one run to another?"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from heapq import nlargest

from sqlalchemy import Connection

from evenhand.domain.alignment import Targets
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.grade import WIDEST_GAP
from evenhand.domain.run_figures import resampling_group
from evenhand.domain.wording import counted, listed
from evenhand.stats.change import Change, change
from evenhand.store import judgements
from evenhand.workflows.project.opening import WorkspaceLike, opened
from evenhand.workflows.project.settings import load_settings
from evenhand.workflows.results.gate import GATE_FAILED, INCOMPLETE, Gate
from evenhand.workflows.results.judge_comparison import Contest, contest
from evenhand.workflows.results.pairs import Pair, Paired, Side, pair_up

CHANGES_LISTED = 10
_MOST_UNCHECKED = 0.1
"""Errors may fall on just the cases that changed, so past this share there is no verdict."""


class Direction(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    NO_CLEAR_DIFFERENCE = "no_clear_difference"
    TOO_LITTLE_EVIDENCE = "too_little_evidence"


@dataclass(frozen=True, slots=True, kw_only=True)
class Changes:
    mean_grade: Change | None
    pass_rate: Change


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
    fail_if_worse: bool = False,
    max_errors: int | None = None,
    workspace: WorkspaceLike = None,
) -> Comparison:
    """Pair two runs by case, and say whether the second is better than the first."""
    settings = load_settings().overridden(max_errors=max_errors)
    with opened(workspace, create=False) as store, store.reading() as db:
        old, new = Side.load(db, before), Side.load(db, after)
        paired = pair_up(old, new)
        pairs, by_rubric = paired.pairs, _by_rubric(paired.pairs)
        judges = _contests(db, old, new, by_rubric, settings.targets)
    overall = _changes(pairs) if pairs else None
    graded = sum(_grades(pair) is not None for pair in pairs)
    measure = "mean_grade" if graded == len(pairs) else "pass_rate"
    deciding: Change | None = getattr(overall, measure, None)
    why = _why_no_verdict(paired, deciding)
    verdict = (
        Direction.TOO_LITTLE_EVIDENCE if why or not deciding else _DIRECTIONS[deciding.direction]
    )
    same_responses = bool(pairs) and all(pair.same_response for pair in pairs)
    return Comparison(
        before=before,
        after=after,
        verdict=verdict,
        measure=measure,
        why_no_verdict=why,
        gate=_gate(fail_if_worse, verdict, paired.unchecked, settings.max_errors),
        pairs=len(pairs),
        unchecked=paired.unchecked,
        unmatched=paired.unmatched,
        same_responses=same_responses,
        overall=overall,
        rubrics={name: _changes(own) for name, own in by_rubric.items()},
        judges=judges,
        warnings=tuple(_warnings(old, new, pairs, same_responses)),
        fell_most=_moved_most(pairs, -1),
        rose_most=_moved_most(pairs, 1),
    )


_DIRECTIONS = {1: Direction.BETTER, 0: Direction.NO_CLEAR_DIFFERENCE, -1: Direction.WORSE}


def _by_rubric(pairs: Sequence[Pair]) -> dict[str, list[Pair]]:
    grouped = defaultdict(list)
    for pair in pairs:
        if name := pair.after.first.rubric:
            grouped[name].append(pair)
    return grouped


def _grades(pair: Pair) -> tuple[float, float] | None:
    old, new = pair.before.grade, pair.after.grade
    return None if old is None or new is None else (old, new)


def _changes(pairs: Sequence[Pair]) -> Changes:
    def of(rows: list[tuple[float, float, str]], span: float) -> Change:
        old, new, groups = zip(*rows, strict=True)
        return change(old, new, groups, span=span)

    grouped = [(pair, resampling_group(pair.after.first)) for pair in pairs]
    grades = [(*both, group) for pair, group in grouped if (both := _grades(pair))]
    return Changes(
        mean_grade=of(grades, WIDEST_GAP) if grades else None,
        pass_rate=of([(p.before.passed, p.after.passed, group) for p, group in grouped], 1),
    )


def _why_no_verdict(paired: Paired, deciding: Change | None) -> str | None:
    shared = len(paired.pairs) + paired.unchecked
    if not shared:
        return "The runs have no case in common. Run both on the same cases and rubrics."
    if paired.unchecked > _MOST_UNCHECKED * shared:
        return Remark(
            f"{paired.unchecked:,} of {shared:,} cases ended in an error or did not run.",
            Fix("Finish the runs", resume=True),
            "Then compare them again.",
        )
    if deciding is None or deciding.interval is None:
        return "A verdict needs six cases or groups of cases. Add more; 30 or more is better."
    return None


def _gate(asked: bool, verdict: Direction, unchecked: int, max_errors: int) -> Gate:
    status, reason = 0, None
    if asked and unchecked > max_errors:
        status, reason = INCOMPLETE, f"{counted(unchecked, 'case')} could not be compared."
    elif asked and verdict is Direction.WORSE:
        status, reason = GATE_FAILED, "The second run is worse."
    elif asked and verdict is Direction.TOO_LITTLE_EVIDENCE:
        status, reason = GATE_FAILED, "There is too little evidence to rule out a regression."
    return Gate(
        asked=asked, passed=not status, exit_status=status, reasons=(reason,) if reason else ()
    )


def _moved_most(pairs: Sequence[Pair], sign: int) -> tuple[ChangedCase, ...]:
    def gain(pair: Pair) -> tuple[float, float]:
        passed = pair.after.passed - pair.before.passed
        old, new = _grades(pair) or (0, passed * WIDEST_GAP)
        return sign * (new - old), sign * passed

    moved = (pair for pair in pairs if gain(pair) > (0, 0))
    return tuple(
        ChangedCase(
            case=pair.after.first.case,
            rubric=pair.after.first.rubric,
            utterance=pair.after.first.utterance,
            grade=_grades(pair),
            passed=(pair.before.passed, pair.after.passed),
        )
        for pair in nlargest(CHANGES_LISTED, moved, key=gain)
    )


def _rubric_changes(old: Side, new: Side, pairs: Sequence[Pair]) -> dict[str, str]:
    """What became of each rubric that changed, by its name in the second run."""
    names = dict.fromkeys((pair.before.first.rubric, pair.after.first.rubric) for pair in pairs)
    return {
        second: f"{old.versions[first].label} to {new.versions[second].label}"
        for first, second in names
        if first and second
        if old.versions[first].rubric.fingerprint != new.versions[second].rubric.fingerprint
    }


def _contests(
    db: Connection, old: Side, new: Side, by_rubric: dict[str, list[Pair]], targets: Targets
) -> dict[str, Contest]:
    other_judge = (old.run.judge_name, old.models) != (new.run.judge_name, new.models)
    shared = {
        name: [(p.before.first, p.after.first) for p in pairs if p.same_response and _grades(p)]
        for name, pairs in by_rubric.items()
        if other_judge or _rubric_changes(old, new, pairs)
    }
    if not any(shared.values()):
        return {}
    answers = [judgements.of_run(db, side.run.id) for side in (old, new)]
    runs = old.run, new.run
    return {name: contest(runs, pairs, answers, targets) for name, pairs in shared.items() if pairs}


def _warnings(old: Side, new: Side, pairs: Sequence[Pair], same_responses: bool) -> Iterator[str]:
    differences = [f"the rubric ({one})" for one in _rubric_changes(old, new, pairs).values()]
    if old.run.judge_name != new.run.judge_name:
        differences.append(f"the judge ({old.run.judge_name} to {new.run.judge_name})")
    elif old.models and new.models and old.models != new.models:
        differences.append(f"the judge's model ({listed(old.models)} to {listed(new.models)})")
    if any(p.before.first.passing_grade != p.after.first.passing_grade for p in pairs):
        differences.append("the passing grade")
    if differences:
        fix = (
            ""
            if same_responses
            else Remark(
                "A change may come from that, and not from the agent.",
                Fix("Judge the first run's responses as the second's were", "rerun", old.run.id),
            )
        )
        yield Remark(f"The runs differ in {' and '.join(differences)}.", fix)
    if same_responses:
        yield "Both runs hold the same responses, so a change comes from the judging alone."
    if reworded := {
        p.after.first.case for p in pairs if p.before.first.utterance != p.after.first.utterance
    }:
        yield f"The utterance differs between the runs in {counted(len(reworded), 'case')}."
