"""Whether a tool or a topic that an agent shows is the one that a case names.

Makers know Copilot Studio's tools by their display names. A plan gives schema names, which were
made from the display names of the time: "Store hours" is `cr1_shop.topic.Storehours`.
"""

import re

_KINDS = r"topic|action|agent|component|knowledge|file|InvokeConnectedAgentTaskAction"
_SCHEMA_NAME = re.compile(rf"[\w.-]+\.(?:{_KINDS})\.(.+)")
_TITLED = re.compile(r"(.+) \(([^\s()]+[.:][^\s()]+)\)")
# What keeps a schema name unique: `_x7K` for a tool, and a longer one for a knowledge source.
_RANDOM_END = re.compile(r"_(?![a-z_]+$)(?:[\w-]{3}|[\w-]{21})$")


def is_named(shown: str, expected: str) -> bool:
    shown, expected = shown.strip(), expected.strip()
    if shown == expected:
        return True
    if titled := _TITLED.fullmatch(shown):
        return expected == titled[1] or is_named(titled[2], expected)
    if shown.startswith("MCP:"):
        return expected == shown.rpartition(":")[2]
    if not (schema_name := _SCHEMA_NAME.fullmatch(shown)):
        return False
    names = {schema_name[1], _RANDOM_END.sub("", schema_name[1])}
    if ".action." in shown:  # A connector's name comes first: `MSNWeather-Getcurrentweather`.
        names |= {name.partition("-")[2] for name in names}
    return _letters(expected) in set(map(_letters, names)) - {""}


def hides_its_name(shown: str) -> bool:
    """A renamed tool keeps its schema name, so its display name cannot be told from it."""
    return bool(_SCHEMA_NAME.fullmatch(shown))


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
