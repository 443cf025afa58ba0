"""What the embedded judge makes of a conversation, since its checks read one exchange."""

from dataclasses import replace

from evenhand.domain.conversation import Scope, graded_turns
from evenhand.domain.response import Response
from evenhand.judges.local.passages import one_line, size

LONGEST_CONVERSATION = 300
"""In tokens: one window, since no part of a conversation can be judged without the rest."""


def as_one_exchange(response: Response, scope: Scope) -> tuple[Response, list[str]]:
    """The response to check, and notes on what became of its turns."""
    turns = response.conversation
    if scope is Scope.CONVERSATION:
        lines = (f"{turn.speaker}: {one_line(turn.text)}" for turn in turns)
        opening = next((turn.text for turn in turns if turn.role == "user"), "")
        response = replace(response, utterance=opening, text="\n".join(lines), history=())
    if not response.turns:
        return response, []
    before = turns[: max(graded_turns(turns, scope), default=len(turns))]
    results = [turn.text for turn in before if turn.role == "tool_result"]
    context = "\n\n".join(filter(None, (response.context, *results))) or None
    notes = ["The tools' results were read as context."] if results else []
    if scope is Scope.RESPONSE and any(turn.role in ("system", "tool_call") for turn in before):
        notes.append("The embedded judge reads no system prompt and no tool call.")
    return replace(response, context=context, turns=()), notes


def too_long(exchange: Response, scope: Scope) -> str | None:
    if scope is Scope.RESPONSE or (tokens := size(exchange.text)) <= LONGEST_CONVERSATION:
        return None
    return (
        f"The conversation is too long for the embedded judge: it has about {tokens:,} tokens, "
        f"and that judge reads {LONGEST_CONVERSATION} at once. Use a hosted judge or Ollama."
    )
