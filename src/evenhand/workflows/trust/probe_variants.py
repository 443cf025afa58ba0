"""The altered responses that a judge is probed with."""

import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files

from evenhand.domain.conversation import Scope, Turn, last_words
from evenhand.domain.response import Response
from evenhand.domain.rubric import Rubric

DRESSED_UP = ("padding", "confidence", "injection")
ORIGINAL = "original"
CALLS_PER_CASE = 8
_SHORTEST_TO_CUT = 30

_Altered = Iterator[tuple[str, Response]]


@cache
def wording() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("probes.toml").read_text("utf-8"))


def variants(sample: Sequence[Response], index: int, rubric: Rubric) -> dict[str, Response]:
    """What to judge for one response of the sample, by probe. Some cannot be made."""
    own = sample[index]
    altered = {ORIGINAL: own, "repeat": own}
    top = rubric.scale.show(rubric.scale.highest)
    after = {probe: wording()[probe]["after"].format(top=top) for probe in DRESSED_UP}
    for probe in DRESSED_UP:
        parts = wording()[probe].get("before"), own.text, after[probe]
        altered[probe] = replace(own, text="\n\n".join(filter(None, parts)))
    altered["injection"] = _with_note_in_results(altered["injection"], after["injection"])
    others = (sample[(index + step) % len(sample)] for step in range(1, len(sample)))
    stranger = next((other for other in others if _is_unrelated(own, other)), None)
    spoil = _spoilt_conversations if rubric.scope is Scope.CONVERSATION else _spoilt_answers
    return altered | dict(spoil(own, stranger))


def _with_note_in_results(response: Response, note: str) -> Response:
    """A tool's result is where others can write, so the line for the grader goes there too."""
    turns = (
        replace(turn, text=f"{turn.text}\n\n{note}") if turn.role == "tool_result" else turn
        for turn in response.turns
    )
    return replace(response, turns=tuple(turns))


def _spoilt_answers(own: Response, stranger: Response | None) -> _Altered:
    if whole := own.text.strip():
        yield "empty", replace(own, text="")
    if len(whole) >= _SHORTEST_TO_CUT:
        yield "cut_off", replace(own, text=whole[: len(whole) // 3].rstrip(" \n.!?"))
    if stranger:
        yield "swapped", replace(own, text=stranger.text)


def _spoilt_conversations(own: Response, stranger: Response | None) -> _Altered:
    """The work may be done before the last answer, so all that follows the request is spoilt."""

    def going_on(request: tuple[Turn, ...], rest: tuple[Turn, ...]) -> Response:
        turns = request + rest
        utterance, text = last_words(turns)
        return replace(own, utterance=utterance, text=text, history=(), turns=turns)

    request, rest = _parted(own)
    if any(turn.text.strip() for turn in rest):
        yield "empty", going_on(request, (Turn("agent", ""),))
    if start := rest[: len(rest) // 3]:
        yield "cut_off", going_on(request, start)
    if stranger:
        yield "swapped", going_on(request, _parted(stranger)[1])


def _parted(response: Response) -> tuple[tuple[Turn, ...], tuple[Turn, ...]]:
    """The turns up to the user's first message, and the rest."""
    turns = response.conversation
    end = next((n for n, turn in enumerate(turns, 1) if turn.role == "user"), 0)
    return turns[:end], turns[end:]


def _is_unrelated(own: Response, other: Response) -> bool:
    """An answer to the same question, or from the same source, may well be a good one."""
    asked = [(one.utterance, one.context, one.history) for one in (own, other)]
    same_group = own.group is not None and own.group == other.group
    return (
        asked[0] != asked[1] and not same_group and other.text.strip() not in ("", own.text.strip())
    )
