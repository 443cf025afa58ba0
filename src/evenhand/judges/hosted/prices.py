"""List prices, from the table that comes with genai-prices, never updated over the network."""

from functools import lru_cache

from evenhand.domain.cost import Tokens


def list_price(tokens: Tokens, model: str, address: str, maker: str) -> float | None:
    if (service := _service_that_prices(model, address, maker)) is None:
        return None
    from genai_prices import Usage, calc_price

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


@lru_cache
def _service_that_prices(model: str, address: str, maker: str) -> str | None:
    """The one that has this address, or else `maker`, as through a gateway.

    The library searches its whole table again for each call to a model that it does not know.
    """
    from genai_prices.data_snapshot import get_snapshot

    table = get_snapshot()
    try:
        service = table.find_provider(None, None, address).id
    except LookupError:
        service = maker
    try:
        table.find_provider_model(model, None, service, None)
    except LookupError:
        return None
    return service
