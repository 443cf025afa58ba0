"""Finds the one JSON object in a model's reply, and never guesses."""

import json
import re
from collections.abc import Collection
from typing import Any

LONGEST_REPLY = 2_000_000

# Also the start of an object in JavaScript's or Python's spelling. Skipping over one as prose
# would let an object quoted inside its rationale pass for the answer.
_OBJECT_START = r"""\{\s*+(?:["'“”‘’]|\w++\s*+:)"""
_THINKING = r"think|thinking|thought|reasoning"
_NEXT = re.compile(
    rf"(?P<object>{_OBJECT_START})"
    rf"|(?P<opening><(?:{_THINKING})>|\[THINK\])"
    rf"|(?P<closing></(?:{_THINKING})>|\[/THINK\]|<\|channel\|>final<\|message\|>)"
)
_STRING_OR_LAST_COMMA = re.compile(r""""(?:[^"\\]++|\\.)*+"?|,(?=\s*+[}\]])""", re.DOTALL)
# Beside a stray backslash, \frac and \times are LaTeX, and no form feed or tab.
_BACKSLASH = re.compile(r"""(\\(?:["\\/n]|u[0-9a-fA-F]{4}|[bfrt](?![a-z])))|\\""")
_FENCE = re.compile(r"\A```\w*|```\Z")
_HALF_CHARACTER = re.compile("[\ud800-\udfff\x00]")


class _TwoValues(ValueError):
    pass


def find_object(reply: str, properties: Collection[str]) -> dict[str, Any]:
    """The object that has any of these properties. A fence or sentences around it are fine.

    Raises ValueError with a clause that says what is wrong.
    """
    if len(reply) > LONGEST_REPLY:
        raise ValueError(f"it is longer than {LONGEST_REPLY:,} characters")
    objects = [
        _as_object([(_spelled(name, properties), value) for name, value in found.items()])
        for found in _objects_in(reply)
    ]
    if not objects:
        raise ValueError("it holds no JSON object" if reply.strip() else "it is empty")
    answers = [found for found in objects if any(name in found for name in properties)]
    if not answers:
        raise ValueError("its JSON has none of the properties asked for")
    if len(answers) > 1 and len(set(map(repr, answers))) > 1:
        raise ValueError("it holds several different answers")
    return answers[0]


def is_one_object(text: str) -> bool:
    """With nothing around it but a code fence."""
    bare = _FENCE.sub("", text.strip()).strip()
    try:
        return bare.startswith("{") and bool(_DECODER.decode(_mended(bare)))
    except (ValueError, RecursionError):
        return False


def storable(text: str) -> str:
    """JSON can spell half a character or a NUL, which no database takes."""
    return _HALF_CHARACTER.sub("\N{REPLACEMENT CHARACTER}", text)


def _spelled(name: str, properties: Collection[str]) -> str:
    return name.lower() if name.lower() in properties else name


def _objects_in(text: str) -> list[dict[str, Any]]:
    """Those outside a model's thinking, whose opening tag many servers leave in the prompt.

    A tag inside an object's text is no tag: the response under test may have leaked one.
    """
    objects: list[dict[str, Any]] = []
    position, mended = 0, False
    while mark := _NEXT.search(text, position):
        position = mark.end()
        if mark["closing"]:
            objects.clear()
        elif tag := mark["opening"]:
            end = text.find(f"{tag[0]}/{tag[1:]}", position)
            position = len(text) if end < 0 else end + 1
        else:
            try:
                found, position = _DECODER.raw_decode(text, mark.start())
                objects.append(found)
            except (ValueError, RecursionError) as fault:
                if mended:
                    return [_after_broken_draft(text, fault)]
                text, position, mended = _mended(text[mark.start() :]), 0, True
    return objects


def _after_broken_draft(text: str, fault: Exception) -> dict[str, Any]:
    """Where an object's end is unknown, only a whole one right after the last tag is safe."""
    ends = [mark.end() for mark in _NEXT.finditer(text) if mark["closing"]]
    if ends and is_one_object(rest := text[ends[-1] :]):
        return _objects_in(rest)[0]
    raise ValueError(str(fault) if isinstance(fault, _TwoValues) else "its JSON is malformed")


def _mended(text: str) -> str:
    """Without the two slips that have one reading: a stray backslash, and a last comma.

    Libraries for lenient JSON also guess at quotation marks and at cut-off text.
    """

    def mend(match: re.Match[str]) -> str:
        return "" if match[0] == "," else _BACKSLASH.sub(lambda m: m[1] or "\\\\", match[0])

    return _STRING_OR_LAST_COMMA.sub(mend, text)


def _as_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs) and len(set(map(repr, pairs))) > len(found):
        raise _TwoValues("it gives one property two values")
    return {name: storable(v) if isinstance(v, str) else v for name, v in found.items()}


# Not strict, because models put raw line breaks inside strings.
_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_as_object)
