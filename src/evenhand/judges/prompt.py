"""The text that a hosted judge reads."""

from itertools import takewhile

from evenhand.domain.conversation import Scope, Turn
from evenhand.domain.judgement import Question
from evenhand.domain.response import Response
from evenhand.domain.rubric import Example, Rubric
from evenhand.domain.scale import Scale
from evenhand.formats.catalogue import meaning_of
from evenhand.judges.fence import fenced
from evenhand.judges.templates import fill
from evenhand.judges.turns import turn_parts


def is_in_turns(question: Question) -> bool:
    """Whether the case is shown as numbered turns. Words alone keep the form of paid answers."""
    return bool(question.response.turns) or question.scope is Scope.CONVERSATION


def instructions_for(question: Question) -> str:
    """The part of the prompt that does not depend on the response."""
    whole = question.scope is Scope.CONVERSATION
    case_format = fill("case_format")
    if is_in_turns(question):
        case_format = fill("turns_format", graded="" if whole else fill("turns_graded_response"))
    if question.rubric is not None:
        grades = _grades(question.rubric.scale)
        return fill(
            "rubric_conversation" if whole else "rubric",
            rubric=describe_rubric(question.rubric),
            case_format=case_format,
            reply_format=fill(_reply_format(question), **grades),
            **grades,
        )
    return fill(
        "instructions" if question.instructions else "agreement",
        instructions=question.instructions or "",
        case_format=case_format,
        reply_format=fill("reply_passed"),
    )


def _reply_format(question: Question) -> str:
    if not question.explain:
        return "reply_grade"
    return "reply_scored_grade" if question.scored else "reply_explained_grade"


def _grades(scale: Scale) -> dict[str, str]:
    ends = f"from {scale.lowest} to {scale.highest}"
    whole = "1 for pass or 0 for fail" if scale.pass_fail else f"a whole number {ends}"
    return {"ends": ends, "whole": whole, "leaning": fill(_suited("leaning", scale), ends=ends)}


def _suited(template: str, scale: Scale) -> str:
    return f"{template}_pass_fail" if scale.pass_fail else template


def _named(grade: int, scale: Scale) -> str:
    """With the number that the judge is to reply with."""
    return f"{grade} ({scale.show(grade).lower()})" if scale.pass_fail else str(grade)


def describe_case(question: Question) -> str:
    response = question.response
    if is_in_turns(question):
        parts = turn_parts(response.conversation, question.scope)
        setting = _setting("", response.context, response.expected_response)
        return fenced([*parts, *setting], alike=len(_system_prompts(response)))
    earlier = [(f"earlier-{turn.role}", turn.text) for turn in response.history]
    setting = _setting(response.utterance, response.context, response.expected_response)
    return fenced([*earlier, *setting, ("response", response.text)])


def opening_length(question: Question) -> int:
    """How many characters at the start of the case hold its system prompt."""
    opening = _system_prompts(question.response)
    return len(fenced(turn_parts(opening, Scope.CONVERSATION))) if opening else 0


def _system_prompts(response: Response) -> list[Turn]:
    return list(takewhile(lambda turn: turn.role == "system", response.turns))


def describe_rubric(rubric: Rubric) -> str:
    """Without its name, so that a copy under another name grades alike and shares the cache."""
    sections = [rubric.description.strip()]
    if rubric.themes:
        themes = (f"- {t.name} ({t.priority}): {meaning_of(t).strip()}" for t in rubric.themes)
        sections.append(fill(_suited("themes", rubric.scale), themes="\n".join(themes)))
    sections.append("## Grades")
    sections += (_describe_grade(rubric, grade) for grade in reversed(rubric.scale.grades))
    if rubric.examples:
        shown: set[str] = set()
        examples = "\n\n".join(_describe_example(e, rubric, shown) for e in rubric.examples)
        sections.append(fill("examples", examples=examples))
    return "\n\n".join(sections)


def _describe_grade(rubric: Rubric, grade: int) -> str:
    text = f"Grade {_named(grade, rubric.scale)}: {rubric.definition(grade).strip()}"
    own = rubric.grades.get(grade)
    return f"{text}\n{fenced([('example-response', own.example)])}" if own and own.example else text


def _describe_example(example: Example, rubric: Rubric, shown: set[str]) -> str:
    """`shown` gathers the system prompts, so that each is paid for once."""
    scope = rubric.scope
    graded = "" if example.grade is None else f", graded {_named(example.grade, rubric.scale)}"
    if example.turns:
        again = Turn("system", "(as in an earlier example)")
        turns = [again if t.role == "system" and t.text in shown else t for t in example.turns]
        shown.update(turn.text for turn in example.turns if turn.role == "system")
        parts = turn_parts(turns, scope) + _setting("", example.context, example.expected_response)
    else:
        parts = _setting(example.utterance, example.context, example.expected_response)
        parts.append(("response", example.response))
    if example.reason:
        parts.append(("reason", example.reason))
    body = fenced((f"example-{name}", text) for name, text in parts)
    return f"### A {example.label} {scope}{graded}\n\n{body}"


def _setting(utterance: str, context: str | None, expected: str | None) -> list[tuple[str, str]]:
    parts = {"utterance": utterance, "context": context, "expected-response": expected}
    return [(name, text) for name, text in parts.items() if text]
