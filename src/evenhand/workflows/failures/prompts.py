"""What a model is asked about failures: to name their kinds, and to sort them into kinds."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from evenhand.domain.failure import LONGEST_DESCRIPTION, LONGEST_NAME, OTHER
from evenhand.domain.judgement import Prompt
from evenhand.domain.names import canonical
from evenhand.judges.fence import fenced
from evenhand.judges.hosted.chat import Ask
from evenhand.judges.hosted.reply import storable
from evenhand.judges.templates import fill

_LONGEST_STANDARD = 2_000
_Json = dict[str, Any]


class Named(NamedTuple):
    name: str
    description: str


def ask_for_kinds(
    standard: str, known: Sequence[Named], reasons: Sequence[str], most: int
) -> Ask[list[Named]]:
    parts = [("standard", standard[:_LONGEST_STANDARD])] if standard else []
    parts += [("known-kind", f"{kind.name}: {kind.description}") for kind in known]
    parts += [("reason", reason) for reason in reasons]
    return Ask(
        prompt=Prompt(fill("name_failures", most=str(most)), fenced(parts)),
        schema=_list_of("kinds", name="string", description="string"),
        read=partial(_read_kinds, known, most),
    )


def ask_to_sort(kinds: Sequence[Named], reasons: Sequence[str]) -> Ask[list[int | None]]:
    """The answer has the index of each reason's kind, or None."""
    parts = [(f"kind-{n}", f"{kind.name}: {kind.description}") for n, kind in enumerate(kinds, 1)]
    parts += [(f"failure-{n}", reason) for n, reason in enumerate(reasons, 1)]
    return Ask(
        prompt=Prompt(fill("sort_failures"), fenced(parts)),
        schema=_list_of("failures", failure="integer", kind="integer"),
        read=partial(_read_sorting, len(kinds), len(reasons)),
    )


def _list_of(key: str, /, **fields: str) -> _Json:
    def of(properties: _Json) -> _Json:
        closed = {"required": list(properties), "additionalProperties": False}
        return {"type": "object", "properties": properties} | closed

    entry = of({name: {"type": kind} for name, kind in fields.items()})
    return of({key: {"type": "array", "items": entry}})


def _entries(reply: _Json, key: str, kind: type, *fields: str) -> list[tuple[Any, ...]]:
    entries = reply.get(key)
    if not isinstance(entries, list) or not all(
        isinstance(one, dict) and all(type(one.get(name)) is kind for name in fields)
        for one in entries
    ):
        raise ValueError(f'"{key}" must be a list of objects, each with {" and ".join(fields)}')
    return [tuple(one[name] for name in fields) for one in entries]


def _read_kinds(known: Sequence[Named], most: int, reply: _Json) -> list[Named]:
    taken = {canonical(name) for name in ("", OTHER, *(kind.name for kind in known))}
    new = []
    for entry in _entries(reply, "kinds", str, "name", "description"):
        name, description = (" ".join(storable(text).split()) for text in entry)
        if len(name) > LONGEST_NAME or len(description) > LONGEST_DESCRIPTION:
            raise ValueError("a name must be a few words, and a description one sentence")
        if canonical(name) not in taken:
            taken.add(canonical(name))
            new.append(Named(name, description))
    return new[:most]


def _read_sorting(kinds: int, reasons: int, reply: _Json) -> list[int | None]:
    entries = sorted(_entries(reply, "failures", int, "failure", "kind"))
    if [number for number, _ in entries] != list(range(1, reasons + 1)):
        raise ValueError(f"each failure from 1 to {reasons} must be there once")
    if not all(0 <= kind <= kinds for _, kind in entries):
        raise ValueError(f"a kind is a number from 0 to {kinds}")
    return [kind - 1 if kind else None for _, kind in entries]
