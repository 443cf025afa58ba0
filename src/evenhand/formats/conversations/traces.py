"""Traces as conversations. Each call to a model repeats some of what came before it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from evenhand.domain.conversation import Role, Turn
from evenhand.formats.conversations.loose_json import Object, decoded, first, text_of
from evenhand.formats.conversations.messages import messages_in, read_messages
from evenhand.formats.conversations.transcript import Found, LeftOut

_BY_MODEL = ("agent", "tool_call")
_TEXT_KEYS = (
    *("prompt", "question", "query", "input", "message"),
    *("answer", "response", "output", "text", "content"),
)
_SIDE_CALLS = "model calls beside the main conversation"
_UNREAD_CALLS = "model calls whose messages are missing or in an unknown form"


@dataclass(frozen=True, slots=True, kw_only=True)
class Step:
    """A span, or an observation."""

    id: str
    parent: str
    kind: str | None = None
    """`model`, `tool`, or None for a step that only holds others."""
    name: str = ""
    input: Any = None
    output: Any = None
    call_id: str | None = None
    failed: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Trace:
    id: str
    session: str
    steps: list[Step]
    """By their start."""
    input: Any
    output: Any
    columns: Object


@dataclass(frozen=True, slots=True)
class _Call:
    """A model's step, read."""

    step: Step
    asked: list[Turn]
    answer: list[Turn]
    left_out: LeftOut

    @property
    def ids(self) -> set[str]:
        return {turn.call_id for turn in self.answer if turn.call_id}

    def repeats(self, other: Self) -> bool:
        """Whether both record one call. Libraries differ in layout, and some leave out ids."""
        if len(self.asked) != len(other.asked):
            return False
        mine, theirs = (
            [(turn.role, decoded(turn.text)) for turn in (*call.asked, *call.answer)]
            for call in (self, other)
        )
        tools = [turn.tool for turn in self.answer] == [turn.tool for turn in other.answer]
        return mine == theirs and tools and (self.ids <= other.ids or not other.ids)


@dataclass(slots=True)
class _Thread:
    """Model calls that each take up the one before."""

    opening: list[Turn]
    """The first call's input."""
    rest: list[Turn] = field(default_factory=list)
    calls: list[int] = field(default_factory=list)
    """Their places among the trace's."""
    left_out: LeftOut = field(default_factory=Counter)

    @property
    def turns(self) -> list[Turn]:
        return [*self.opening, *self.rest]


def conversations(traces: Iterable[Trace], left_out: LeftOut) -> Iterator[Found]:
    """One for each session, and for each trace that has none. Traces come by their start."""
    sessions: dict[str, list[Trace]] = {}
    for trace in traces:
        sessions.setdefault(trace.session or trace.id, []).append(trace)
    found = [_session(name, each, left_out) for name, each in sessions.items()]
    # Where nothing encloses them, a model's call of a tool and its answer are separate traces.
    taken_up = {
        _point(each.turns[:at])
        for each in found
        for at, turn in enumerate(each.turns)
        if turn.role == "tool_result"
    }
    for each in found:
        if each.turns and each.turns[-1].role == "tool_call" and _point(each.turns) in taken_up:
            left_out["traces that a later one repeats"] += 1
        else:
            yield each


def _point(turns: Sequence[Turn]) -> int:
    """The same for two records of a conversation that have come equally far."""
    return hash(tuple(turn.text if turn.is_spoken else turn.call_id for turn in turns))


def _session(name: str, traces: list[Trace], left_out: LeftOut) -> Found:
    turns: list[Turn] = []
    columns: Object = {"id": name}
    omitted: LeftOut = Counter()
    for trace in traces:
        thread = _main_thread(trace, turns, left_out)
        new = _continuation(turns, thread.opening)
        # What is repeated was counted before.
        omitted = omitted + thread.left_out if new is None else omitted | thread.left_out
        turns += _unseen_prompts(turns, thread.opening if new is None else new)
        turns += _with_tools(thread.rest, trace, left_out)
        for key, value in trace.columns.items():
            if columns.get(key) in (None, ""):
                columns[key] = value
    left_out.update(omitted)
    left_out["calls whose results alone were recorded"] += sum(map(_is_stray, turns))
    return Found(tuple(turns), columns)


def _main_thread(trace: Trace, earlier: list[Turn], left_out: LeftOut) -> _Thread:
    """Routers, guards and title writers call models too, and no user sees what they say."""
    threads = _threads(trace, left_out)
    asked, answer = _read(trace.input, "user"), _read(trace.output, "agent")
    said = answer[-1].text.strip() if answer else None
    if not threads:
        asked = asked or _as_it_is(trace.input, "user")
        answer = answer or _as_it_is(trace.output, "agent")
        new = _continuation(asked, answer) if any(t.role == "user" for t in answer) else None
        repeats = answer[: len(asked)] == asked
        return _Thread(asked, answer[len(asked) :] if repeats else new or answer)

    def likelihood(thread: _Thread) -> tuple[bool, bool, bool, int, int]:
        turns = thread.turns
        return (
            bool(turns) and turns[-1].text.strip() == said,
            _continuation(earlier, thread.opening) is not None,
            bool(asked) and asked[-1] in turns,
            thread.calls[-1] - thread.calls[0],  # An agent calls before and after its helpers.
            len(turns),
        )

    main = max(reversed(threads), key=likelihood)
    left_out[_SIDE_CALLS] += sum(len(thread.calls) for thread in threads) - len(main.calls)
    if not any(turn.role == "user" for turn in main.opening):
        main.opening += [turn for turn in asked[-1:] if turn.role == "user"]
    while main.opening and _is_stray(main.opening[-1]):
        main.rest.insert(0, main.opening.pop())  # A tool's own step may know its call.
    if said and answer[-1].role == "agent" and _lacks_the_answer(main, said, trace):
        main.rest.append(answer[-1])
    return main


def _lacks_the_answer(thread: _Thread, said: str, trace: Trace) -> bool:
    """A trace's output may also be the thread's last words in another wrapping."""
    if not thread.rest or thread.rest[-1].role != "agent":
        return True
    replies = (_read(step.output, "agent") for step in trace.steps if step.kind == "model")
    by_models = {reply[-1].text.strip() for reply in replies if reply}
    return said != thread.rest[-1].text.strip() and said in by_models


def _is_stray(turn: Turn) -> bool:
    return turn.role == "tool_result" and turn.tool is None


def _threads(trace: Trace, left_out: LeftOut) -> list[_Thread]:
    threads: list[_Thread] = []
    for place, call in enumerate(_model_calls(trace, left_out)):
        for thread in reversed(threads):
            if (new := _continuation(thread.turns, call.asked)) is not None:
                thread.rest += [*_unseen_prompts(thread.turns, new), *call.answer]
                thread.calls.append(place)
                thread.left_out |= call.left_out
                break
        else:
            threads.append(_Thread(call.asked, call.answer, [place], call.left_out))
    return threads


def _model_calls(trace: Trace, left_out: LeftOut) -> list[_Call]:
    """Each once, though a framework and its model's client may both record it."""
    steps = list(_outside_tools(trace.steps, "model", left_out))
    # A prompt that is one text mixes the roles, so the trace's own input is better.
    has_own = trace.input and trace.output
    read = (_read_call(step, left_out) for step in steps if not has_own or messages_in(step.input))
    calls = [call for call in read if call.asked]
    ids, parents = {call.step.id for call in calls}, {call.step.parent for call in calls}
    left_out[_UNREAD_CALLS] += sum(
        step.id not in ids and step.id not in parents and step.parent not in ids for step in steps
    )
    once: list[_Call] = []
    for call in calls:
        if not (once and call.repeats(once[-1])):
            once.append(call)
        elif any(turn.call_id for turn in (*call.asked, *call.answer)):
            once[-1] = call
    return once


def _read_call(step: Step, left_out: LeftOut) -> _Call:
    omitted: LeftOut = Counter()
    asked, answer = _read(step.input, "user", omitted), _read(step.output, "agent", omitted)
    if asked and step.output and not answer:
        left_out["model replies in an unknown form"] += 1
    if asked and asked[0].role != "system":
        asked = [*(turn for turn in answer if turn.role == "system"), *asked]
    return _Call(step, asked, [turn for turn in answer if turn.role != "system"], omitted)


def _outside_tools(steps: list[Step], kind: str, left_out: LeftOut) -> Iterator[Step]:
    """What happens inside a tool is the tool's affair."""
    by_id = {step.id: step for step in steps}
    for step in (step for step in steps if step.kind == kind):
        above, seen = by_id.get(step.parent), {step.id}
        while above and above.kind != "tool" and above.id not in seen:
            seen.add(above.id)
            above = by_id.get(above.parent)
        if above and above.kind == "tool":
            left_out["calls made inside a tool"] += 1
        else:
            yield step


def _continuation(known: Sequence[Turn], asked: Sequence[Turn]) -> list[Turn] | None:
    """What a model's input adds to a conversation. None if it does not take that one up."""
    last = next((turn for turn in reversed(known) if turn.role in _BY_MODEL), None)
    if last is None:
        return None
    by_model = [at for at, turn in enumerate(asked) if turn.role in _BY_MODEL]
    questions = [turn for turn in asked if turn.role == "user"]
    repeats = [at for at in by_model if _is_same(asked[at], last)]
    if not repeats and questions and not (by_model and questions[0] in known):
        return None
    start = (repeats or by_model or [-1])[-1] + 1
    calls = {turn.call_id: turn for turn in known if turn.role == "tool_call" and turn.call_id}
    pending = calls.keys() - {turn.call_id for turn in known if turn.role == "tool_result"}
    return [
        replace(turn, tool=calls[turn.call_id].tool) if turn.call_id in calls else turn
        for at, turn in enumerate(asked)
        if at >= start
        or turn.role == "system"
        or (turn.role == "tool_result" and turn.call_id in pending)
    ]


def _is_same(one: Turn, other: Turn) -> bool:
    """Libraries lay out the same arguments in different ways."""
    if one.role == other.role == "tool_call":
        return (one.tool, one.call_id) == (other.tool, other.call_id)
    return one.role == other.role and one.text.strip() == other.text.strip()


def _unseen_prompts(known: Sequence[Turn], new: Sequence[Turn]) -> list[Turn]:
    return [turn for turn in new if turn.role != "system" or turn not in known]


def _with_tools(turns: list[Turn], trace: Trace, left_out: LeftOut) -> list[Turn]:
    """A tool's own step knows whether it failed, and what it gave if no model was told."""
    turns = list(turns)
    steps = list(_outside_tools(trace.steps, "tool", left_out))
    at = 0
    while at < len(turns):
        call = turns[at]
        at += 1
        if call.role != "tool_call" or not (step := _take_step(steps, call)):
            continue
        results = (n for n in range(at, len(turns)) if turns[n].role == "tool_result")
        own = (n for n in results if (turns[n].tool, turns[n].call_id) == (call.tool, call.call_id))
        if (place := next(own, None)) is not None:
            turns[place] = replace(turns[place], failed=turns[place].failed or step.failed)
        elif step.output is not None or step.failed:
            turns.insert(at, _result(step, call))
    # The program, not a model, called the rest.
    for step in steps:
        call = Turn("tool_call", text_of(step.input), step.name, step.call_id)
        result = _result(step, call)
        told = (n for n, turn in enumerate(turns) if _is_stray(turn) and turn.text == result.text)
        if (place := next(told, None)) is not None:
            turns[place : place + 1] = call, result
        else:
            end = len(turns) - (bool(turns) and turns[-1].role == "agent")
            turns[end:end] = call, result
    return turns


def _take_step(steps: list[Step], call: Turn) -> Step | None:
    by_id = (step for step in steps if call.call_id and step.call_id == call.call_id)
    by_name = (step for step in steps if call.tool in (step.name, step.name.rpartition(" ")[2]))
    if step := next(by_id, None) or next(by_name, None):
        steps.remove(step)
    return step


def _result(step: Step, call: Turn) -> Turn:
    return Turn("tool_result", text_of(step.output), call.tool, call.call_id, step.failed)


def _read(value: Any, role: Role, left_out: LeftOut | None = None) -> list[Turn]:
    """Messages, or plain text. Nothing for any other shape."""
    if messages := messages_in(value):
        try:
            return read_messages(messages, left_out).turns
        except ValueError:
            return []
    plain = decoded(value)
    text = plain if isinstance(plain, str) else first(plain, *_TEXT_KEYS)
    return [Turn(role, text_of(text))] if isinstance(text, str) and text else []


def _as_it_is(value: Any, role: Role) -> list[Turn]:
    return [Turn(role, text_of(decoded(value)))] if value else []
