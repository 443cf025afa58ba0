"""Conversations with tool calls, as OpenAI's chat format writes them."""

import json
from pathlib import Path

POLICY = "Refund only what the customer has bought."


def refund(result="Refunded.", *, order="4417", closing="Thanks!"):
    """Turn 4 is the call, 5 its result and 6 the answer."""
    function = {"name": "refund", "arguments": json.dumps({"order": order})}
    call = {"id": "c1", "type": "function", "function": function}
    return [
        {"role": "system", "content": POLICY},
        {"role": "user", "content": f"Refund order {order}."},
        {"role": "assistant", "content": "One moment.", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c1", "content": result},
        {"role": "assistant", "content": "It is done."},
        *([{"role": "user", "content": closing}] if closing else []),
    ]


def refunds(count):
    """Every second one failed, and people noticed."""
    return [
        {
            "id": f"r{n}",
            "conversation": refund("Error: declined." if n % 2 else "Refunded.", order=str(n)),
            "human_grade": "fail" if n % 2 else "pass",
        }
        for n in range(count)
    ]


def by_the_result(request):
    """A script for the stand-in judge."""
    return 0 if "declined" in request.case else 1


def write_jsonl(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    return name
