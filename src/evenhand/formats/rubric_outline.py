"""A rubric as raters read it: headed passages of plain text."""

from evenhand.domain.response import Response
from evenhand.domain.rubric import Example, Rubric
from evenhand.domain.scale import Scale
from evenhand.formats.catalogue import meaning_of

Passages = list[tuple[str, str]]


def rubric_outline(rubric: Rubric, *, examples: bool = True) -> Passages:
    passages = [("What good looks like", rubric.description.strip())]
    passages += [(f"{one.name} ({one.priority})", meaning_of(one).strip()) for one in rubric.themes]
    scale = rubric.scale
    for grade in reversed(scale.grades):
        passages.append((scale.titled(grade), rubric.definition(grade).strip()))
        if examples and (own := rubric.grades.get(grade)) and own.example:
            passages.append((f"Example of a {scale.show(grade)}", own.example.strip()))
    if examples:
        passages += [(f"A {one.label} example", _example(one, scale)) for one in rubric.examples]
    return passages


def response_outline(response: Response) -> Passages:
    """Every heading is there, in the order of reading, even where its text is empty."""
    turns = (f"{turn.role.capitalize()}: {turn.text}" for turn in response.history)
    return [
        ("Earlier turns", "\n".join(turns)),
        ("Utterance", response.utterance),
        ("Context", response.context or ""),
        ("Expected response", response.expected_response or ""),
        ("Response", response.text),
    ]


def _example(example: Example, scale: Scale) -> str:
    parts = {
        "Utterance": example.utterance,
        "Response": example.response,
        "Grade": None if example.grade is None else scale.show(example.grade),
        "Why": example.reason,
    }
    return "\n".join(f"{name}: {value}" for name, value in parts.items() if value)
