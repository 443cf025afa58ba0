"""Carrying a rubric's words over to another scale. People's grades never move."""

from evenhand.domain.rubric import GradeDefinition, Rubric
from evenhand.domain.scale import Scale


def rescaled(rubric: Rubric, scale: Scale) -> Rubric:
    """Definitions that land on one grade are joined, for the author to reword."""
    if scale == rubric.scale:
        return rubric
    grades: dict[int, GradeDefinition] = {}
    for old, own in sorted(rubric.grades.items(), reverse=True):
        new = _moved(old, rubric, scale)
        if first := grades.get(new):
            joined = f"{first.definition}\n{own.definition}"
            own = GradeDefinition(definition=joined, example=first.example or own.example)
        grades[new] = own
    examples = tuple(
        e if e.grade is None else e.model_copy(update={"grade": _moved(e.grade, rubric, scale)})
        for e in rubric.examples
    )
    return rubric.replace(
        scale=scale, passing_grade=None, grades=grades, examples=examples, correction=None
    )


def _moved(grade: int, rubric: Rubric, scale: Scale) -> int:
    """The grade at the same place on the other scale. What passed becomes Pass."""
    if scale.pass_fail:
        return int(grade >= rubric.passes_from)
    return scale.lowest + round((grade - rubric.scale.lowest) * scale.span / rubric.scale.span)
