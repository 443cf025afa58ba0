"""List prices, from the table that comes with genai-prices, never updated over the network."""

from evenhand.domain.cost import Tokens


def list_price(tokens: Tokens, model: str, address: str, maker: str) -> float | None:
    """At the service that has this address, or else at `maker`, as through a gateway."""
    from genai_prices import Usage, calc_price
    from genai_prices.data_snapshot import get_snapshot

    try:
        service = get_snapshot().find_provider(None, None, address).id
    except LookupError:
        service = maker
    usage = Usage(
        input_tokens=tokens.input,
        output_tokens=tokens.output,
        cache_read_tokens=tokens.cache_read,
        cache_write_tokens=tokens.cache_written,
    )
    try:
        return float(calc_price(usage, model, provider_id=service).total_price)
    except (LookupError, ValueError):
        return None
