"""Cards as the text that a person would read in them."""

from collections.abc import Iterable, Iterator
from typing import Any

from evenhand.formats.conversations.loose_json import objects

CARD = "application/vnd.microsoft.card."

# In reading order. An action's `data` and a card's `speak` are never shown, so are not here.
_WORDS = ("label", "title", "subtitle", "text", "altText", "alt", "placeholder")
_PARTS = (
    *("header", "body", "items", "columns", "rows", "cells", "pages", "images", "image"),
    *("facts", "choices", "card", "inlineAction", "selectAction", "actions", "buttons"),
)
_TOTALS = ("tax", "vat", "total")


def flatten(attachments: Iterable[dict[str, Any]]) -> str:
    """One paragraph for each attachment. Whatever JSON they hold, none comes out blank."""
    return "\n\n".join(map(_attachment, attachments))


def buttons(actions: Any) -> str:
    """Suggested actions, each as `[Label]`."""
    return " ".join(_lines(actions, is_button=True))


def _attachment(attachment: dict[str, Any]) -> str:
    content, kind = attachment.get("content"), _scalar(attachment.get("contentType"))
    if isinstance(content, str) and content.strip() and kind.startswith("text/"):
        return content
    if attachment.get("type") == "AdaptiveCard":
        content = attachment
    lines = list(_lines(content)) if isinstance(content, dict) else []
    if not lines and isinstance(content, dict):
        lines = [text] if (text := _scalar(content.get("fallbackText"))) else []
    return "\n".join(lines) or f"[Attachment: {_scalar(attachment.get('name')) or kind or 'file'}]"


def _lines(node: Any, *, is_button: bool = False) -> Iterator[str]:
    if isinstance(node, list):
        for item in node:
            yield from _lines(item, is_button=is_button)
    elif isinstance(node, dict) and node.get("isVisible") is not False:
        yield from filter(None, _own_lines(node, is_button))
        for key in _PARTS:
            if key == "facts":
                yield from filter(None, map(_fact, objects(node.get(key))))
            elif key == "cells":
                cells = [" ".join(_lines(cell)) for cell in objects(node.get(key))]
                yield from [" | ".join(cells)] if any(cells) else []
            else:
                pressed = key in ("actions", "buttons", "choices", "inlineAction", "selectAction")
                yield from _lines(node.get(key), is_button=pressed)
        yield from (f"{key.title()}: {_scalar(node[key])}" for key in _TOTALS if node.get(key))


def _own_lines(node: dict[str, Any], is_button: bool) -> list[str]:
    if is_button:
        label = _scalar(node.get("title")) or _scalar(node.get("value"))
        return [f"[{label}]"] if label else []
    lines = [_scalar(node.get(key)) for key in (*_WORDS, "codeSnippet", "price")]
    if isinstance(inlines := node.get("inlines"), list):
        runs = (run.get("text") if isinstance(run, dict) else run for run in inlines)
        lines.append("".join(run for run in runs if isinstance(run, str)).strip())
    return lines


def _fact(fact: dict[str, Any]) -> str:
    name = _scalar(fact.get("title")) or _scalar(fact.get("key"))
    return ": ".join(filter(None, (name.removesuffix(":"), _scalar(fact.get("value")))))


def _scalar(value: Any) -> str:
    shown = isinstance(value, str | int | float) and not isinstance(value, bool)
    return str(value).strip() if shown else ""
