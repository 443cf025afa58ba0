"""What the group settles: agreed grades, which make the reference set, and clearer rubrics."""

from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from evenhand.domain.criterion import names_for, scale_of
from evenhand.domain.errors import EvenhandError
from evenhand.domain.fingerprint import fingerprint
from evenhand.domain.fix import Fix
from evenhand.domain.grading import checked_reason
from evenhand.domain.names import canonical
from evenhand.domain.rating import Occasion, Rating
from evenhand.domain.response import Response
from evenhand.domain.round import Kind
from evenhand.domain.rubric import Example, GradeDefinition, Rubric, RubricVersion
from evenhand.domain.scale import Scale
from evenhand.domain.wording import listed
from evenhand.domain.written_grade import given_grade
from evenhand.formats.transcript import is_conversation
from evenhand.store import ratings, responses, rounds, rubrics
from evenhand.store.workspace import Workspace
from evenhand.workflows.grading.agreement import case_labels
from evenhand.workflows.project.opening import WorkspaceLike, opened
from evenhand.workflows.raters.pool import latest_versions
from evenhand.workflows.raters.round_overview import closed_round
from evenhand.workflows.rubrics.resolve import content, find_named
from evenhand.workflows.rubrics.saving import Saved, save_rubric

THE_GROUP = "the group"
T = TypeVar("T")


@dataclass(frozen=True, slots=True, kw_only=True)
class AgreedGrade:
    round: int
    case: str
    criterion: str
    scale: Scale
    grade: int
    note: str | None
    replaced: int | None
    """The agreed grade that it took the place of."""

    def __str__(self) -> str:
        earlier = "" if self.replaced is None else f", in place of {self.scale.show(self.replaced)}"
        return f"Case {self.case} is a {self.scale.show(self.grade)} on {self.criterion}{earlier}."


class AgreedSince(EvenhandError):
    """Someone else has recorded a grade or a note after the caller looked."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ReferenceExample:
    case: str
    grade: int
    note: str | None
    round: int | None
    agreed_at: datetime | None
    response: Response


@dataclass(frozen=True, slots=True, kw_only=True)
class ReferenceSet:
    label: str
    rubric: Rubric
    examples: tuple[ReferenceExample, ...]
    """The highest grade first. They go by criterion, so every version and copy shares them."""


def record_agreed(
    round: int | None,
    case: str,
    grade: int | str,
    *,
    note: str | None = None,
    criterion: str | None = None,
    replace: bool = False,
    last_seen: str | None = None,
    workspace: WorkspaceLike = None,
) -> AgreedGrade:
    """Record the group's grade of a closed round's response. It becomes the human grade.

    In a newcomer's round, changing it takes `replace`. `last_seen` is the `standing_mark` of the
    agreed grade as the caller saw it.
    """
    with opened(workspace, create=False) as store, store.writing() as db:
        current = closed_round(db, round)
        items = rounds.items(db, current.id)
        labels = case_labels(db, (item.response_key for item in items))
        names = names_for(item.criterion for item in items)
        of_case = {names[i.criterion]: i for i in items if labels[i.response_key] == case.strip()}
        if not of_case:
            known = listed(sorted(labels.values()), 15)
            raise EvenhandError(f"Round {current.id} has no case {case!r}. It has {known}.")
        named = criterion if criterion is None or criterion in of_case else canonical(criterion)
        item = _one_of(of_case, named, "criterion")
        scale = scale_of(item.criterion)
        grade = given_grade(grade, scale)
        earlier = rounds.agreed(db).get((item.response_key, item.criterion))
        if earlier:
            said = f"{scale.show(earlier.grade)}" + f", “{earlier.reason}”" * bool(earlier.reason)
            is_same = (earlier.grade, earlier.reason) == (grade, checked_reason(note))
            if not is_same and last_seen not in (
                None,
                standing_mark(earlier.grade, earlier.reason),
            ):
                raise AgreedSince(
                    f"Someone has recorded {said} since this page was opened, so yours was not "
                    "saved. Record yours again to replace that."
                )
            if current.kind is Kind.NEWCOMER and earlier.grade != grade and not replace:
                raise EvenhandError(
                    f"The team agreed on {said} for case {case}, and this is a newcomer's round. "
                    "Another grade would replace the team's in the reference set, for everyone.",
                    Fix("If the team has changed its mind, confirm that", replace=True),
                )
        kept = earlier.reason if earlier and earlier.grade == grade and note is None else None
        rating = Rating(
            response_key=item.response_key,
            criterion=item.criterion,
            rubric_version_id=item.rubric_version_id,
            rater=THE_GROUP,
            grade=grade,
            reason=checked_reason(note) or kept,
            blind=False,
            occasion=Occasion.AGREED,
            occasion_id=current.id,
        )
        if not earlier or (earlier.grade, earlier.reason) != (rating.grade, rating.reason):
            ratings.add(db, [rating])
    return AgreedGrade(
        round=current.id,
        case=case,
        criterion=names[item.criterion],
        scale=scale,
        grade=grade,
        note=rating.reason,
        replaced=earlier.grade if earlier and earlier.grade != grade else None,
    )


def standing_mark(grade: int | None, note: str | None) -> str:
    return fingerprint(grade, note)


def reference_set(rubric: str | None = None, *, workspace: WorkspaceLike = None) -> ReferenceSet:
    """Of a stored rubric. It needs no name where the rounds have used only one."""
    with opened(workspace, create=False) as store:
        found = _rubric(store, rubric)
        with store.reading() as db:
            agreed = {
                key: rating
                for (key, criterion), rating in rounds.agreed(db).items()
                if criterion == content(found).criterion_key
            }
            texts, labels = responses.load(db, agreed), case_labels(db, agreed)
    examples = (
        ReferenceExample(
            case=labels[key],
            grade=rating.grade,
            note=rating.reason,
            round=rating.occasion_id,
            agreed_at=rating.created_at,
            response=texts[key],
        )
        for key, rating in agreed.items()
    )
    return ReferenceSet(
        label=found.label if isinstance(found, RubricVersion) else found.name,
        rubric=content(found),
        examples=tuple(sorted(examples, key=lambda one: (-one.grade, one.case))),
    )


def rubrics_with_references(store: Workspace) -> list[str]:
    with store.reading() as db:
        used = (one.rubric_version_id for one in rounds.agreed(db).values())
        names = {version.rubric.name for version in rubrics.by_id(db, filter(None, used)).values()}
        return sorted(name for name in names if not rubrics.is_archived(db, name))


def promote_example(
    case: str, *, rubric: str | None = None, workspace: WorkspaceLike = None
) -> Saved:
    """Make a reference response the rubric's example of its agreed grade, in a new version."""
    reference = reference_set(rubric, workspace=workspace)
    example = next((one for one in reference.examples if one.case == case.strip()), None)
    if example is None:
        raise EvenhandError(
            f"Case {case!r} has no agreed grade on {reference.rubric.name}.",
            Fix("Record one", "calibrate agree"),
        )
    note = f"Case {example.case} is the example of a {reference.rubric.scale.show(example.grade)}"
    current, grade, response = reference.rubric, example.grade, example.response
    if not is_conversation(response, current.scope):
        own = GradeDefinition(definition=current.definition(grade), example=response.text)
        return _save_grade_text(current, grade, own, note, workspace)
    # A grade's own example is one text, which would lose the turns that earned the grade.
    whole = Example.of(
        response, "good" if grade >= current.passes_from else "bad", grade, example.note
    )
    others = (one for one in current.examples if one.words != whole.words)
    return save_rubric(current.replace(examples=(*others, whole)), note=note, workspace=workspace)


def clarify_grade(
    grade: int | str, definition: str, *, rubric: str | None = None, workspace: WorkspaceLike = None
) -> Saved:
    """Reword what a grade means, in a new version. Its example stays."""
    with opened(workspace, create=False) as store:
        current = content(_rubric(store, rubric))
        grade = given_grade(grade, current.scale)
        earlier, shown = current.grades.get(grade), current.scale.show(grade)
        if not definition.strip():
            raise EvenhandError(f"Say what a {shown} means; the definition is empty.")
        own = GradeDefinition(definition=definition, example=earlier.example if earlier else None)
        return _save_grade_text(current, grade, own, f"The group clarified grade {shown}", store)


def _save_grade_text(
    rubric: Rubric, grade: int, own: GradeDefinition, note: str, workspace: WorkspaceLike
) -> Saved:
    changed = rubric.replace(grades=rubric.grades | {grade: own})
    return save_rubric(changed, note=note, workspace=workspace)


def _rubric(store: Workspace, name: str | None) -> Rubric | RubricVersion:
    if name is not None:
        return find_named(store, name)
    with store.reading() as db:
        every = rounds.every(db) or [rounds.get(db)]
        used = (item.rubric_version_id for one in every for item in rounds.items(db, one.id))
        latest = latest_versions(db, rubrics.by_id(db, used).values())
    names = {version.rubric.name: version.rubric.name for version in latest}
    return find_named(store, _one_of(names, None, "rubric"))


def _one_of(choices: dict[str, T], chosen: str | None, option: str) -> T:
    if chosen is None and len(choices) == 1:
        return next(iter(choices.values()))
    if chosen is None or chosen not in choices:
        raise EvenhandError(
            f"There are several: {listed(sorted(choices), 12)}.",
            Fix("Say which is meant", **{option: True}),
        )
    return choices[chosen]
