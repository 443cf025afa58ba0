"""What calls to a model use up, in tokens and in money."""

from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict, Field


@dataclass(frozen=True, slots=True)
class Tokens:
    input: int = 0
    """All that the model read, the two cached kinds included."""
    output: int = 0
    """Hidden reasoning included."""
    cache_read: int = 0
    cache_written: int = 0

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(
            self.input + other.input,
            self.output + other.output,
            self.cache_read + other.cache_read,
            self.cache_written + other.cache_written,
        )


class Price(BaseModel):
    """In US dollars for a million tokens."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached_input: float | None = Field(default=None, ge=0)

    def of(self, tokens: Tokens) -> float:
        cached = self.input if self.cached_input is None else self.cached_input
        read = (tokens.input - tokens.cache_read) * self.input + tokens.cache_read * cached
        return (read + tokens.output * self.output) / 1e6


@dataclass(frozen=True, slots=True)
class Cost:
    usd: float | None
    """Of the judge's calls. None if its price is unknown."""


def total(*amounts: float | None) -> float | None:
    """Unknown if any part is."""
    known = [amount for amount in amounts if amount is not None]
    return sum(known, 0.0) if len(known) == len(amounts) else None


def dollars(usd: float) -> str:
    """Cents, or two figures of a smaller amount."""
    if 0 < usd < 0.0001:
        return "under $0.0001"
    return f"${usd:.2g}" if 0 < usd < 0.0995 else f"${usd:,.2f}"
