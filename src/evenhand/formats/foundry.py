"""The results of Foundry's `evaluate()`: its inputs are cases, and its scores recorded grades."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from evenhand.domain.case import Case, RecordedGrade
from evenhand.domain.scale import ONE_TO_FIVE
from evenhand.formats.case_fields import CASE_HEADINGS
from evenhand.formats.case_rows import Draft
from evenhand.formats.cells import grade_or_none, is_grade
from evenhand.formats.table import Table

INPUT_PREFIX = "inputs."
_OUTPUT_PREFIX = "outputs."

_ONE_TO_FIVE = frozenset(
    {"coherence", "fluency", "groundedness", "intent_resolution", "relevance"}
    | {"response_completeness", "retrieval", "similarity", "tool_call_accuracy"}
)
# A perfect 1 on these scales, or a harmless one, must not pass for the worst grade.
_OTHER_SCALES = (
    *("f1", "bleu", "gleu", "meteor", "rouge", "task_", "tool_", "groundedness_pro"),
    *("violence", "sexual", "self_harm", "hate_unfairness"),
)
_UNNAMED_SCORES = ("grade", "score")


@dataclass(frozen=True, slots=True)
class _Score:
    heading: str
    reason_heading: str
    evaluator: str
    criterion: str


def is_results(headings: Sequence[str]) -> bool:
    """MLflow's data has inputs and outputs too, but no `outputs.EVALUATOR.KEY`."""
    return any(heading.startswith(INPUT_PREFIX) for heading in headings) and any(
        heading.startswith(_OUTPUT_PREFIX) and heading.count(".") > 1 for heading in headings
    )


def as_cases(table: Table) -> Table:
    """What a target answered (`outputs.response`) was graded, so it outranks the input."""
    targets = {
        field: heading
        for heading in table.headings
        if heading.startswith(_OUTPUT_PREFIX)
        and (field := CASE_HEADINGS.field(heading.removeprefix(_OUTPUT_PREFIX)))
        in ("response", "context")
    }
    renamed = {heading: field for field, heading in targets.items()}
    for heading in table.headings:
        name = heading.removeprefix(INPUT_PREFIX)
        if name != heading and CASE_HEADINGS.field(name) not in targets:
            renamed[heading] = name
    return replace(table, headings=[renamed.get(heading, heading) for heading in table.headings])


def with_scores(drafts: list[Draft], notices: list[str]) -> list[Draft]:
    scores, unread = _scores(drafts)
    rivals = Counter(score.criterion for score in scores)
    for score in scores:
        judge = score.evaluator if rivals[score.criterion] > 1 else None
        off_scale = 0
        for draft in drafts:
            text = draft.extra.get(score.heading, "")
            if not is_grade(text, ONE_TO_FIVE, or_blank=True):
                off_scale += 1
            elif (grade := grade_or_none(text, ONE_TO_FIVE)) is not None:
                rationale = draft.extra.get(score.reason_heading)
                draft.recorded.append(
                    RecordedGrade(
                        grade=grade, rationale=rationale, criterion=score.criterion, judge=judge
                    )
                )
        if off_scale:
            notices.append(
                f"Foundry's {score.criterion} score is not a whole grade from 1 to 5 in "
                f"{off_scale:,} of {len(drafts):,} rows, which get no recorded grade for it."
            )
    if scores:
        notices.append(f"Foundry's scores are read as recorded grades for {', '.join(rivals)}.")
    if unread:
        notices.append(f"Foundry's scores for {', '.join(unread)} are not grades from 1 to 5.")
    return drafts


def without_scores(headings: list[str], cases: list[Case]) -> list[str]:
    """Without the columns of the evaluators that gave recorded grades."""
    criteria = {grade.criterion for case in cases for grade in case.recorded_grades}
    evaluators = {
        parts[1] for h in headings if len(parts := h.split(".")) > 2 and criteria & {*parts[1:]}
    }
    read = tuple(f"{_OUTPUT_PREFIX}{evaluator}." for evaluator in evaluators)
    return [heading for heading in headings if not heading.startswith(read)]


def _scores(drafts: list[Draft]) -> tuple[list[_Score], list[str]]:
    """The columns that hold grades, and the evaluators that gave none."""
    headings = dict.fromkeys(heading for draft in drafts for heading in draft.extra)
    scores: dict[tuple[str, str], _Score] = {}
    evaluators: dict[str, None] = {}
    for heading in headings:
        evaluator, _, key = heading.removeprefix(_OUTPUT_PREFIX).rpartition(".")
        if not (heading.startswith(_OUTPUT_PREFIX) and evaluator):
            continue
        evaluators[evaluator] = None
        prefix, metric = heading.removesuffix(key), key.removesuffix("_score")
        unnamed = key in _UNNAMED_SCORES
        reasons = ("reason", "rationale") if unnamed else (f"{metric}_reason",)
        reason = next((prefix + name for name in reasons if prefix + name in headings), "")
        custom = (unnamed or reason or metric == evaluator) and not metric.startswith(_OTHER_SCALES)
        if metric in _ONE_TO_FIVE or (custom and _holds_grades(drafts, heading)):
            criterion = evaluator if unnamed else metric
            scores.setdefault((evaluator, criterion), _Score(heading, reason, evaluator, criterion))
    scored = {evaluator for evaluator, _ in scores}
    return list(scores.values()), [name for name in evaluators if name not in scored]


def _holds_grades(drafts: list[Draft], heading: str) -> bool:
    """A column of nothing but ones is more likely a pass flag."""
    texts = {draft.extra.get(heading, "") for draft in drafts}
    are_grades = all(is_grade(text, ONE_TO_FIVE, or_blank=True) for text in texts)
    return are_grades and any((grade_or_none(text) or 0) > 1 for text in texts)
