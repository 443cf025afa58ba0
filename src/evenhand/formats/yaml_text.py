"""YAML read safely, with every scalar as text (`007`, `no` and `1e3` stay as typed)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from evenhand.domain.errors import InputError
from evenhand.domain.events import note
from evenhand.domain.wording import listed
from evenhand.formats import limits
from evenhand.formats.text import FENCE, FENCED, TextFile, refusal

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_MERGE_KEY = "<<"
_CUT = re.compile(r" +(#(?:[^\s#]|(?<=\S #) [0-9])[^\r\n]{0,40})")
"""A comment that looks like part of the text before it, as in `Order #1042` or `Order # 1042`."""
_COLON = re.compile(r"\s*:")
_SYNTAX_FIX = (
    "indent with spaces, not tabs, put an ordinary space after each key's colon, and quote text "
    "that holds ': ' or starts with a sign"
)


@dataclass(slots=True)
class Node:
    """A value and where it stands."""

    value: "str | list[Node] | dict[str, Node] | None"
    line: int
    """From 1. A mapping's values carry the line of their key."""
    bare: bool = False
    """Whether a scalar was typed without quotes."""

    def plain(self) -> Any:
        """The value as dicts, lists, text and None."""
        if isinstance(self.value, dict):
            return {key: node.plain() for key, node in self.value.items()}
        if isinstance(self.value, list):
            return [node.plain() for node in self.value]
        return self.value


def read_yaml(file: TextFile) -> Node:
    return parse_yaml(file.read(), str(file.path))


def parse_yaml(text: str, source: str) -> Node:
    """The one document in `text`. An empty one has the value None."""
    if text.lstrip().startswith(FENCE):
        raise refusal(source, FENCED)
    try:
        return _Composer(text.removeprefix("\ufeff"), source).document()
    except yaml.MarkedYAMLError as error:
        place = f"line {error.problem_mark.line + 1}" if error.problem_mark else ""
        if "nesting depth" in str(error.problem):
            raise refusal(source, limits.TOO_DEEP, place) from None
        raise refusal(source, f"not valid YAML ({error.problem}); {_SYNTAX_FIX}", place) from None
    except (yaml.YAMLError, UnicodeError):
        raise refusal(source, "YAML cannot hold control characters; remove them") from None


class _Composer:
    """Builds nodes from the parser's events, so that limits apply before anything is expanded."""

    def __init__(self, text: str, source: str) -> None:
        self._events: Iterator[Any] = yaml.parse(text, _LOADER)
        self._text = text
        self._values = 0
        self._end = 0
        """Of the last scalar."""
        self._cut: list[tuple[int, str]] = []
        self._source = source
        self._anchors: dict[str, Node] = {}
        self._aliased_values = 0
        self._aliased_characters = 0

    def document(self) -> Node:
        root = Node(None, 1)
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                node = self._node(event, 0)
                if node.value is None:
                    continue
                if root.value is not None:
                    raise self._fault(node.line, "a second document starts here; remove the ---")
                root = node
        if self._cut:
            lines, lost = listed(str(line) for line, _ in self._cut), self._cut[0][1]
            note(
                f"{Path(self._source).name}, line{'s' * (len(self._cut) > 1)} {lines}: YAML takes "
                f"# for the start of a comment, so {lost!r} is not read. Put quotes around the "
                "whole text, or a space after the # if it is a comment."
            )
        return root

    def _node(self, event: Any, depth: int) -> Node:
        line = event.start_mark.line + 1
        self._values += 1
        if self._values > limits.YAML_VALUES:
            limit = f"the limit of {limits.YAML_VALUES:,} keys and values"
            raise self._fault(line, f"the file passes {limit} here; split it, or use JSON Lines")
        if depth > limits.NESTING:
            raise self._fault(line, limits.TOO_DEEP)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), line, depth)
        if event.tag and not event.tag.startswith("tag:yaml.org,2002:"):
            raise self._fault(line, "text that starts with ! needs quotes around it")
        if isinstance(event, yaml.ScalarEvent):
            if len(event.value) > limits.CELL_CHARACTERS:
                raise self._fault(line, limits.LONG_CELL)
            bare = not event.style and not event.tag
            node = Node(None if bare and event.value in _NULLS else event.value, line, bare)
            assert event.end_mark
            self._end = event.end_mark.index
            if bare and (cut := _CUT.match(self._text, self._end)):
                self._cut.append((event.end_mark.line + 1, cut[1].rstrip()))
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Node(list(self._children(depth)), line)
        else:
            node = Node(self._mapping(depth, in_braces=bool(event.flow_style)), line)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _children(self, depth: int) -> Iterator[Node]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield self._node(event, depth + 1)

    def _mapping(self, depth: int, *, in_braces: bool) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        children = self._children(depth)
        for key in children:
            has_colon = _COLON.match(self._text, self._end)
            node = next(children)
            if not isinstance(key.value, str):
                raise self._fault(key.line, "a key must be text; put quotes around text with { }")
            if in_braces and node.value is None and not has_colon:
                raise self._fault(
                    key.line,
                    f"inside {{ }} a comma ends the text, so {key.value[:60]!r} is cut off; put "
                    "quotes around that whole text",
                )
            if key.value == _MERGE_KEY and key.bare:
                merged = self._merged(node) | merged
            elif key.value in entries:
                first = entries[key.value].line
                raise self._fault(key.line, f"{key.value!r} is also on line {first}; keep one")
            else:
                entries[key.value] = Node(node.value, key.line, node.bare)
        return merged | entries if merged else entries

    def _merged(self, node: Node) -> dict[str, Node]:
        merged: dict[str, Node] = {}
        for part in node.value if isinstance(node.value, list) else [node]:
            if not isinstance(part.value, dict):
                raise self._fault(node.line, "<< must be followed by the alias of a mapping")
            merged = part.value | merged
        return merged

    def _alias(self, anchor: str, line: int, depth: int) -> Node:
        if anchor not in self._anchors:
            raise self._fault(line, "text that starts with * needs quotes around it")
        node = self._anchors[anchor]
        self._charge(node, line, depth)
        return Node(node.value, line, node.bare)

    def _charge(self, node: Node, line: int, depth: int) -> None:
        """Count what an alias stands for, and stop as soon as that is too much."""
        self._aliased_values += 1
        if depth > limits.NESTING:
            raise self._fault(line, limits.TOO_DEEP)
        if isinstance(node.value, str):
            self._aliased_characters += len(node.value)
        elif node.value:
            for child in node.value.values() if isinstance(node.value, dict) else node.value:
                self._charge(child, line, depth + 1)
        if (
            self._aliased_values > limits.ALIASED_VALUES
            or self._aliased_characters > limits.ALIASED_CHARACTERS
        ):
            raise self._fault(
                line,
                f"aliases stand for more than the limit of {limits.ALIASED_VALUES:,} values or "
                f"{limits.ALIASED_CHARACTERS // limits.MEGABYTE} MB; use fewer",
            )

    def _fault(self, line: int, message: str) -> InputError:
        return refusal(self._source, message, f"line {line}")
