"""What a model is shown when it is asked to write a rubric afresh."""

import json
from collections import Counter
from collections.abc import Sequence
from functools import partial

from evenhand.domain.conversation import Scope, Turn
from evenhand.domain.judgement import Prompt
from evenhand.domain.rubric import Example, Rubric
from evenhand.judges.fence import fenced
from evenhand.judges.hosted.chat import Ask
from evenhand.judges.templates import fill
from evenhand.judges.turns import turn_parts
from evenhand.workflows.refinement import rewording
from evenhand.workflows.refinement.evidence import GradedCase
from evenhand.workflows.refinement.rewording import Rewording

_LONGEST_REPLY = 8_192
_ROOM = 100_000
"""Characters for all the cases: some 25,000 tokens."""
_LENGTHS = (12_000, 6_000, 3_000, 2_000, 1_400, 1_000)
"""How long a text may be. The first that lets every case fit is used; past the last, a sample."""
_TEXTS_A_CONVERSATION, _SHORTEST_TURN = 3, 200
_MOST_MARKED, _MOST_SYSTEM_PROMPTS = 10, 2
_LETTERS_A_WORD = 8

_Parts = list[tuple[str, str | None]]


def ask_for_wording(
    rubric: Rubric,
    cases: Sequence[GradedCase],
    marked: Sequence[Example],
    *,
    attempt: int,
    most: int,
) -> Ask[Rewording]:
    """`cases` must have been graded with `rubric`. `most` limits the new text's length.

    Attempts differ in approach, since the same prompt would draw the same reply.
    """
    scale, approaches = rubric.scale, fill("propose_approaches").splitlines()
    first = _system_prompts(cases)
    last = [_marked(example, rubric.scope) for example in marked[:_MOST_MARKED]]
    room = _ROOM - sum(map(len, first + last))
    blocks = first + _graded_blocks(cases, rubric.scope, room, attempt) + last
    material = fill(
        "propose_material",
        rubric=json.dumps(rewording.wording_of(rubric), ensure_ascii=False, indent=2),
        tally="\n".join(_tally(grade, cases) for grade in reversed(scale.grades)),
        cases="\n\n".join(blocks),
        approach=approaches[attempt % len(approaches)],
    )
    instructions = fill(
        "propose",
        scale="1 for pass or 0 for fail" if scale.pass_fail else scale.choices,
        graded="whole conversation" if rubric.scope is Scope.CONVERSATION else "last response",
        highest=str(scale.highest),
        keys=", ".join(f'"{grade}"' for grade in reversed(scale.grades)),
        most_words=str(most // _LETTERS_A_WORD),
    )
    # The agent's instructions hold for every case, so a rubric may well repeat them.
    texts = [t.text for case in cases for t in case.response.conversation if t.role != "system"]
    texts += [t for c in cases for t in (c.response.context, c.response.expected_response) if t]
    texts += [text for example in marked for text in (example.utterance, example.response)]
    return Ask(
        prompt=Prompt(instructions, material),
        schema=rewording.schema_for(scale),
        read=partial(rewording.read, rubric, list(filter(None, texts)), most),
        max_tokens=_LONGEST_REPLY,
    )


def _tally(grade: int, cases: Sequence[GradedCase]) -> str:
    people = sum(case.human == grade for case in cases)
    return f"- {grade}: people {people}, the judge {sum(c.raw_grade == grade for c in cases)}"


def _system_prompts(cases: Sequence[GradedCase]) -> list[str]:
    """The commonest, each shown once."""
    met = Counter(t.text for case in cases for t in case.response.turns if t.role == "system")
    return [
        _block("Instructions that the agent was given", [("system", text)], _LENGTHS[0])
        for text, _ in met.most_common(_MOST_SYSTEM_PROMPTS)
    ]


def _graded_blocks(cases: Sequence[GradedCase], scope: Scope, room: int, attempt: int) -> list[str]:
    """Of as many cases as fit, from the best grade down."""
    order = _across_the_scale(cases, attempt)
    for length in _LENGTHS:
        blocks: list[tuple[int, str, str]] = []
        left = room
        for case in order:
            block = _graded(case, scope, length)
            if (left := left - len(block)) < 0 and blocks:
                break
            blocks.append((-case.human, case.key, block))
        if len(blocks) == len(order):
            break
    return [block for *_, block in sorted(blocks)]


def _across_the_scale(cases: Sequence[GradedCase], attempt: int) -> list[GradedCase]:
    """In an order whose every beginning is a fair sample, with more room for rare grades."""
    places = []
    for grade in {case.human for case in cases}:
        alike = [case for case in cases if case.human == grade]
        # Keys are fingerprints, so their order is random. Each attempt reads them from elsewhere.
        alike.sort(key=lambda c: (c.disputed, not c.reason, c.key[attempt % 16 :]))
        places += [(place / len(alike) ** 0.5, case) for place, case in enumerate(alike)]
    return [case for _, case in sorted(places, key=lambda one: (one[0], one[1].key))]


def _graded(case: GradedCase, scope: Scope, length: int) -> str:
    shown, split = case.response, " (the raters were split)" * case.disputed
    parts: _Parts = [("context", shown.context), ("expected-response", shown.expected_response)]
    if shown.turns or shown.history:
        parts = [*_turns(shown.conversation, scope, length), *parts]
    else:
        parts = [("utterance", shown.utterance), *parts, ("response", shown.text or "(empty)")]
    parts.append(("people-reason", case.reason))
    if case.raw_grade != case.human:
        parts.append(("judge-reason", case.rationale))
    return _block(f"People gave {case.human}{split}; the judge {case.raw_grade}", parts, length)


def _marked(example: Example, scope: Scope) -> str:
    graded, length = "" if example.grade is None else f", graded {example.grade}", _LENGTHS[-1]
    parts: _Parts = [("utterance", example.utterance), ("response", example.response)]
    if example.turns:
        parts = _turns(example.turns, scope, length)
    parts.append(("people-reason", example.reason))
    return _block(f"Marked by people as a {example.label} example{graded}", parts, length)


def _turns(turns: Sequence[Turn], scope: Scope, length: int) -> _Parts:
    """A long conversation loses the middle of each turn, and then its middle turns."""
    parts = [part for part in turn_parts(turns, scope) if not part[0].endswith("-system")]
    room = _TEXTS_A_CONVERSATION * length
    if len(parts) > 2 * (each_end := room // _SHORTEST_TURN // 2):
        parts[each_end:-each_end] = [("turns-left-out", "[…]")]
    share = max(_SHORTEST_TURN, room // max(1, len(parts)))
    return [(name, text if "response" in name else _short(text, share)) for name, text in parts]


def _block(title: str, parts: _Parts, length: int) -> str:
    # What was graded matters more than what it was graded against.
    room = {"context": length // 2, "expected-response": length // 2}
    shown = ((name, _short(text, room.get(name, length))) for name, text in parts if text)
    return f"## {title}\n\n{fenced(shown)}"


def _short(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length // 2]} […] {text[-(length // 2) :]}"
