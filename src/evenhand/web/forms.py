"""Reading what a form sent."""

from collections.abc import Collection

from starlette.datastructures import FormData

from evenhand.domain.errors import EvenhandError
from evenhand.web.repeats import STAMP_FIELD


def texts_of(form: FormData) -> dict[str, str]:
    return {
        name: value
        for name, value in form.items()
        if isinstance(value, str) and name != STAMP_FIELD
    }


def picked(typed: str | None, offered: Collection[str], what: str) -> str:
    """A browser chooses among what the server offers, and can add nothing of its own."""
    if typed is None or typed not in offered:
        raise EvenhandError(f"Pick {what} from the list.")
    return typed


def whole_number(typed: str | None, least: int, most: int, what: str) -> int:
    text = (typed or "").strip()
    if not (text.isdecimal() and len(text) < 12 and least <= int(text) <= most):
        raise EvenhandError(f"{what} is a whole number from {least} to {most:,}.")
    return int(text)
