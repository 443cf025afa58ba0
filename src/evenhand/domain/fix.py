"""What to do about a fault, kept apart from its cause so that each front end can word it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

from evenhand.domain.wording import shell_word


@dataclass(frozen=True, slots=True, init=False)
class Fix:
    """Such as `Fix("Close it first", "calibrate close", 7, unfinished=True)`.

    The advice is a sentence without its full stop. It holds in a browser as in a terminal, so it
    names no flag and carries any number that is needed. An option set to True is named alone.
    """

    advice: str
    action: str
    arguments: tuple[object, ...]
    options: tuple[tuple[str, object], ...]

    def __init__(
        self, advice: str, action: str = "", /, *arguments: object, **options: object
    ) -> None:
        object.__setattr__(self, "advice", advice)
        object.__setattr__(self, "action", action)
        object.__setattr__(self, "arguments", arguments)
        object.__setattr__(self, "options", tuple(options.items()))

    @property
    def command(self) -> str:
        """What to type: a whole command, or only flags where there is no action."""
        return " ".join(self._words())

    def _words(self) -> Iterator[str]:
        if self.action:
            yield f"evenhand {self.action}"
        yield from (shell_word(str(argument), "NAME") for argument in self.arguments)
        for name, given in self.options:
            for value in given if isinstance(given, tuple) else (given,):
                yield f"--{name.rstrip('_').replace('_', '-')}"
                if value is not True:
                    yield shell_word(str(value), name.rstrip("_").upper())

    def __str__(self) -> str:
        typed = f"`{self.command}`" if self.action else self.command
        return f"{self.advice} with {typed}." if typed else f"{self.advice}."


class Remark(str):
    """A message made of sentences and fixes. As a string, it is worded for a terminal.

    Join remarks with `Remark` or `Remark.joined`: an f-string would keep only that wording.
    """

    parts: tuple[str | Fix, ...]

    def __new__(cls, *parts: str | Fix) -> Self:
        return cls.joined(" ", *parts)

    @classmethod
    def joined(cls, separator: str, *parts: str | Fix) -> Self:
        flat: list[str | Fix] = []
        for part in filter(None, parts):
            flat += [separator, *(part.parts if isinstance(part, Remark) else [part])]
        remark = super().__new__(cls, "".join(map(str, flat[1:])))
        remark.parts = tuple(flat[1:])
        return remark

    def edited(self, edit: Callable[[str], str]) -> Self:
        """With its text changed and its fixes kept."""
        return self.joined("", *(p if isinstance(p, Fix) else edit(p) for p in self.parts))

    def worded(self, word: Callable[[Fix], str] = lambda fix: f"{fix.advice}.") -> str:
        """By default, for a reader who has no terminal."""
        return "".join(word(part) if isinstance(part, Fix) else part for part in self.parts)

    def __str__(self) -> str:
        # So that `str(error)` still holds the fixes.
        return self
