"""A rubric as raters read it: headed passages of plain text."""

from evenhand.domain.conversation import Scope
from evenhand.domain.response import Response
from evenhand.domain.rubric import Example, Rubric
from evenhand.formats.catalogue import meaning_of
from evenhand.formats.transcript import transcript_text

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
        passages += [(f"A {one.label} example", _example(one, rubric)) for one in rubric.examples]
    return passages


def response_outline(response: Response, scope: Scope = Scope.RESPONSE) -> Passages:
    """Every heading is there, in the order of reading, even where its text is empty."""
    if response.turns or scope is Scope.CONVERSATION:
        return [
            ("Conversation", transcript_text(response.conversation, scope)),
            ("Context", response.context or ""),
            ("Expected response", response.expected_response or ""),
        ]
    turns = (f"{turn.role.capitalize()}: {turn.text}" for turn in response.history)
    return [
        ("Earlier turns", "\n".join(turns)),
        ("Utterance", response.utterance),
        ("Context", response.context or ""),
        ("Expected response", response.expected_response or ""),
        ("Response", response.text),
    ]


def _example(example: Example, rubric: Rubric) -> str:
    said = {"Utterance": example.utterance, "Response": example.response}
    if example.turns:
        said = {"Conversation": "\n" + transcript_text(example.turns, rubric.scope)}
    parts = said | {
        "Grade": None if example.grade is None else rubric.scale.show(example.grade),
        "Why": example.reason,
    }
    return "\n".join(f"{name}: {value}" for name, value in parts.items() if value)
