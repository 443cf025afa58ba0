"""A rubric as YAML that reads well, diffs well, and comes back exactly."""

import re
import sys
from enum import Enum
from typing import Any

import yaml

from evenhand.domain.conversation import last_words
from evenhand.domain.rubric import GradeDefinition, Rubric, Theme
from evenhand.domain.scale import Scale

_WIDTH = 80
_FOLDED_FROM = 78
# Only double quotes keep these: line breaks other than \n, and blank lines at the very end.
_NEEDS_ESCAPES = re.compile("[\x85\u2028\u2029]|(^|\n)\n\\Z")
_HEAD = ["name", "criterion", "description", "scale", "scope", "passing_grade"]
_COMMENTS = {
    "correction": "# Fitted by `evenhand refine`. It lapses if the text above changes.\n",
    "learned_from": "# Fingerprints of the cases that `evenhand refine` wrote this text from.\n",
    "validations": "# How judges did against people on this rubric. Written by evenhand.\n",
}


def rubric_yaml(rubric: Rubric) -> str:
    """The text of the rubric's file. Whatever has its default value is left out."""
    rest = rubric.model_dump(exclude_defaults=True)
    scale = rubric.scale
    for part in (rest, *rest.get("examples", ())):
        for key in {"passing_grade", "grade"} & part.keys():
            part[key] = _typed(part[key], scale)
    for example, written in zip(rubric.examples, rest.get("examples", ()), strict=True):
        if example.turns and (example.utterance, example.response) == last_words(example.turns):
            del written["response"]
            written.pop("utterance", None)
    head = {key: rest.pop(key) for key in _HEAD if key in rest}
    if rubric.themes:
        rest["themes"] = list(map(_theme, rubric.themes))
    if rubric.grades:
        grades = sorted(rubric.grades, reverse=True)
        rest["grades"] = {_typed(grade, scale): _grade(rubric.grades[grade]) for grade in grades}
    if rubric.learned_from:
        rest["learned_from"] = " ".join(rubric.learned_from)
    sections = [_COMMENTS.get(key, "") + _dump({key: value}) for key, value in rest.items()]
    return "\n".join([_dump(head), *sections])


def one_line_yaml(text: str) -> str:
    """Text as a YAML value, in quotes only if it needs them."""
    in_list = yaml.safe_dump([text], default_flow_style=True, allow_unicode=True, width=sys.maxsize)
    return in_list.strip()[1:-1]


def _typed(grade: int, scale: Scale) -> int | str:
    return scale.show(grade).lower() if scale.pass_fail else grade


def _theme(theme: Theme) -> dict[str, Any]:
    return {"name": theme.name, "priority": theme.priority} | theme.model_dump(
        exclude_defaults=True
    )


def _grade(grade: GradeDefinition) -> str | dict[str, Any]:
    return grade.definition if grade.example is None else grade.model_dump()


def _dump(value: dict[str, Any]) -> str:
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=_WIDTH)


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        """Indent a list under its key, as people do."""
        super().increase_indent(flow, indentless=False)

    def write_plain(self, text: str, split: bool = True) -> None:
        """Keep short text on its key's line. Long text is a block."""
        super().write_plain(text, split=False)

    def ignore_aliases(self, data: Any) -> bool:
        return True


def _text(dumper: _Dumper, text: str) -> yaml.Node:
    # These are wishes: the emitter falls back on quotes where a block would change the text.
    style = None
    if _NEEDS_ESCAPES.search(text):
        style = '"'
    elif "\n" in text:
        style = "|"
    elif len(text) >= _FOLDED_FROM:
        style = ">" if text == text.strip() else '"'
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


def _mapping(dumper: _Dumper, mapping: dict[Any, Any]) -> yaml.Node:
    on_one_line = all(isinstance(part, int) for entry in mapping.items() for part in entry)
    return dumper.represent_mapping("tag:yaml.org,2002:map", mapping, flow_style=on_one_line)


_Dumper.add_representer(str, _text)
_Dumper.add_representer(dict, _mapping)
_Dumper.add_multi_representer(Enum, lambda dumper, member: dumper.represent_data(member.value))
