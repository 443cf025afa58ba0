"""Money and tokens, in words."""

from evenhand.domain.cost import Cost, dollars
from evenhand.store.judgements import Usage

_UNKNOWN = "price unknown (set it under [prices] in evenhand.toml)"


def amount(cost: Cost) -> str:
    return _UNKNOWN if cost.usd is None else dollars(cost.usd) if cost.usd else "free"


def paid(cost: Cost, usage: Usage) -> str:
    """What a run's judge cost. Empty if it was asked nothing that could."""
    facts = []
    if usage.judged or usage.cached:
        facts.append(amount(cost))
    if usage.input_tokens:
        reduced = usage.cached_input_tokens
        of_them = f" ({reduced:,} at the provider's cached rate)" if reduced else ""
        facts.append(f"{usage.input_tokens:,} tokens in{of_them}, {usage.output_tokens:,} out")
    if usage.cached:
        facts.append(f"{usage.cached:,} from the cache")
    return "; ".join(facts)


def foreseen(usd: float | None) -> str:
    if not usd:
        return amount(Cost(usd))
    about = dollars(usd) if usd < 0.0001 else f"about {dollars(usd)}"
    return f"{about}, or more if the model reasons before it answers"
