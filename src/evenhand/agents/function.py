"""A Python function as an agent."""

import asyncio
import importlib
import inspect
import io
import sys
import time
import traceback
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from math import inf
from pathlib import Path
from typing import Any

from evenhand.agents.answers import read_answer
from evenhand.agents.backend import Backend, Line, Prompt
from evenhand.agents.protocol import AgentError
from evenhand.agents.screening import LONGEST_REPLY, TOO_LONG
from evenhand.agents.template import NAMES, keeps_history
from evenhand.agents.threads import LoopBlocked, SideLoop, in_daemon_thread
from evenhand.domain.errors import EvenhandError, Halt
from evenhand.domain.response import Reply


def load_function(reference: str, folder: Path) -> Callable[..., object]:
    """Import `MODULE:FUNCTION`, looking in the folder first. The module may be a file's path."""
    module_name, _, attribute = reference.rpartition(":")
    if not module_name or not attribute:
        raise EvenhandError(
            f"python:{reference} does not name a function. "
            "Write python:MODULE:FUNCTION, as in python:my_agent:answer."
        )
    if module_name.endswith(".py"):
        file = folder / module_name
        folder, module_name = file.parent, file.stem
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    try:
        module = importlib.import_module(module_name)
    except (Exception, SystemExit) as fault:
        if isinstance(fault, ModuleNotFoundError) and f"{module_name}.".startswith(
            f"{fault.name}."
        ):
            raise EvenhandError(
                f"There is no module {module_name!r} in {folder} or among the installed "
                "packages. Run evenhand from the folder that holds it."
            ) from None
        raise EvenhandError(f"Importing {module_name} raised {_describe(fault)}") from None
    function: object = module
    for name in attribute.split("."):
        function = getattr(function, name, None)
    if not callable(function):
        raise EvenhandError(f"{module_name} has no function named {attribute!r}. Check its name.")
    return function


def name_of(function: Callable[..., object]) -> str:
    named: Any = function if hasattr(function, "__qualname__") else type(function)
    return f"{named.__module__}:{named.__qualname__}"


class FunctionBackend(Backend, Line):
    """Gives the function the utterance, and whichever other values its parameters name."""

    settling_seconds = inf

    def __init__(self, function: Callable[..., object]) -> None:
        super().__init__()
        self._function = function
        self._wanted = _wanted_values(function)
        self._side_loop = SideLoop()
        self.remembers = keeps_history(self._wanted)

    def line(self) -> Line:
        return self

    async def aclose(self) -> None:
        self._side_loop.close()

    async def send(self, prompt: Prompt) -> Reply:
        if prompt.payload is not None and "payload" not in self._wanted:
            raise AgentError("The function cannot take a card's answer. Add a `payload` parameter.")
        values = prompt.values()
        call = partial(self._function, prompt.utterance, **{n: values[n] for n in self._wanted})
        try:
            answer, seconds = await self._run(call, prompt.timeout)
        except LoopBlocked:
            raise AgentError(
                f"The agent did not finish its answer in {prompt.timeout:g} s: it is async, and "
                "blocked without awaiting. Make it a plain `def`, await its slow calls, or raise "
                "the setting agent_timeout."
            ) from None
        return replace(read_answer(answer), seconds=seconds)

    async def _run(self, call: Callable[[], Any], allowed: float) -> tuple[Any, float]:
        if inspect.iscoroutinefunction(self._function):
            return await self._side_loop.run(partial(_finish, call, allowed), allowed)
        started = time.perf_counter()
        async with asyncio.timeout(allowed):
            answer = await in_daemon_thread(partial(_call, call, allowed))
        spent = time.perf_counter() - started
        if not (inspect.isawaitable(answer) or isinstance(answer, AsyncIterator)):
            return answer, spent
        rest = partial(_finish, lambda: answer, allowed - spent)
        finished, seconds = await self._side_loop.run(rest, allowed - spent)
        return finished, spent + seconds


class _Stream:
    """One message in pieces. A thread cannot be cancelled, so it looks at the limits itself."""

    def __init__(self, allowed: float) -> None:
        self.text = io.StringIO()
        self._deadline = time.monotonic() + allowed
        self._fault = ""

    def take(self, piece: object) -> bool:
        """False when no more is wanted."""
        if not isinstance(piece, str):
            self._fault = (
                f"The agent yielded {type(piece).__name__}, not text. "
                "Yield pieces of text, or return a list of messages."
            )
            return False
        self.text.write(piece)
        return self.text.tell() <= LONGEST_REPLY and time.monotonic() < self._deadline

    def cut_short(self) -> Exception:
        fault = TOO_LONG if self.text.tell() > LONGEST_REPLY else self._fault
        return AgentError(fault) if fault else TimeoutError()


def _call(call: Callable[[], Any], allowed: float) -> Any:
    stream = _Stream(allowed)
    with _blamed():
        if not isinstance(answer := call(), Iterator):
            return answer
        if all(map(stream.take, answer)):
            return stream.text.getvalue()
    raise stream.cut_short()


async def _finish(call: Callable[[], Any], allowed: float) -> Any:
    stream = _Stream(allowed)
    with _blamed():
        answer = call()
        if inspect.isawaitable(answer):
            answer = await answer
        if not isinstance(answer, AsyncIterator):
            return answer
        async for piece in answer:
            if not stream.take(piece):
                break
        else:
            return stream.text.getvalue()
    raise stream.cut_short()


@contextmanager
def _blamed() -> Iterator[None]:
    """What the function raises costs one case, even a TimeoutError of its own."""
    try:
        yield
    except Halt:
        raise
    except (Exception, SystemExit, asyncio.CancelledError) as fault:
        raise AgentError(f"The agent raised {_describe(fault)}") from None


def _wanted_values(function: Callable[..., object]) -> list[str]:
    try:
        signature = inspect.signature(function)
    except ValueError:
        return []
    wanted = [name for name in list(signature.parameters)[1:] if name in NAMES[1:]]
    try:
        signature.bind("", **dict.fromkeys(wanted))
    except TypeError as fault:
        raise EvenhandError(
            f"{name_of(function)} cannot be called as an agent: {fault}. Its first parameter "
            f"takes the utterance; any other needs a default, or one of these names: "
            f"{', '.join(NAMES[1:])}."
        ) from None
    return wanted


def _describe(fault: BaseException) -> str:
    frame = traceback.extract_tb(fault.__traceback__)[-1]
    ours = frame.filename == __file__ or frame.filename.startswith("<")
    place = "" if ours else f" ({Path(frame.filename).name}, line {frame.lineno})"
    return ": ".join(filter(None, (type(fault).__name__, str(fault)))) + place
