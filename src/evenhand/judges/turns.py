"""A conversation as a judge reads it: one named part for each turn."""

from collections.abc import Sequence

from evenhand.domain.conversation import Scope, Turn, calls_answered, graded_turns


def turn_parts(turns: Sequence[Turn], scope: Scope) -> list[tuple[str, str]]:
    """(name, text) pairs to fence. All that we say of a turn is in its name, out of users' reach.

    Where only the last answer is graded, what came after it is left out: the agent had not seen it.
    """
    graded = graded_turns(turns, scope)
    calls = calls_answered(turns)
    parts = []
    for number, turn in enumerate(turns[: max(graded, default=len(turns))], 1):
        kind, text = turn.role.replace("_", "-"), turn.text
        if number in graded:
            kind = "response"
        elif number in calls:
            kind = f"result-of-turn-{calls[number]}"
        elif turn.tool:
            text = f"{turn.tool}\n{text}".rstrip("\n")
        parts.append((f"turn-{number}-{'failed-' * turn.failed}{kind}", text))
    return parts
