"""Rubric files: YAML as people type it, and as `rubric export` writes it."""

import re
from typing import Literal, get_args

from evenhand.domain.conversation import Role, Scope, Turn, last_words
from evenhand.domain.correction import Correction
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.names import canonical
from evenhand.domain.rubric import Example, GradeDefinition, Priority, Rubric, Theme
from evenhand.domain.scale import ONE_TO_FIVE, OffScale, Scale
from evenhand.domain.validation import Validation
from evenhand.formats.catalogue import find_theme, themes
from evenhand.formats.headings import heading_key
from evenhand.formats.rubric_writing import rubric_yaml
from evenhand.formats.text import PathName, read_text, refusal
from evenhand.formats.yaml_fields import Fields, closest, quoted
from evenhand.formats.yaml_text import Node, parse_yaml

__all__ = ["SUFFIXES", "parse_label", "parse_name", "parse_rubric", "read_rubric", "rubric_yaml"]

SUFFIXES = (".yaml", ".yml")
LONGEST_NAME = 850
"""As in the Copilot Studio Kit."""
LONGEST_FILE = 10_000_000

_WRITTEN_BY_US = "evenhand writes this part, so export the rubric again or remove the part"


def read_rubric(path: PathName) -> Rubric:
    return parse_rubric(read_text(path), str(path))


def parse_rubric(text: str, source: str) -> Rubric:
    """Raises InputError with every fault, by line. `source` names the text in that message."""
    if len(text) > LONGEST_FILE:
        raise refusal(source, f"a rubric is limited to {LONGEST_FILE:,} characters; shorten it")
    root = parse_yaml(text, source)
    if not isinstance(root.value, dict):
        raise refusal(
            source,
            Remark(
                "this is not a rubric, which is YAML with a `name:` and a `description:`.",
                Fix("Write one to start from", "rubric new", "NAME"),
            ),
        )
    fields = Fields(source)
    rubric = _rubric(fields, root)
    if error := fields.error():
        raise error
    return rubric


def parse_name(text: str) -> str:
    """A rubric's name, if it could not be taken for a file or a version. Raises ValueError."""
    name = text.strip()
    if not canonical(name).strip("-"):
        raise ValueError("the name is empty; give one such as support-tone")
    if len(name) > LONGEST_NAME or re.search(r"[\x00-\x1f\x7f-\x9f]", name):
        raise ValueError(f"the name must be one line of at most {LONGEST_NAME} characters")
    if re.search(r"@\s*\d+$", name):
        raise ValueError(f"the name {quoted(name)} looks like a version; drop the @ and its number")
    if name.lower().endswith(SUFFIXES):
        raise ValueError(f"the name {quoted(name)} looks like a file; drop its extension")
    return name


def parse_label(text: str) -> Literal["good", "bad"]:
    match heading_key(text).removesuffix("example"):
        case "good":
            return "good"
        case "bad":
            return "bad"
    raise ValueError(f"{quoted(text)} is not a label; use good or bad")


def parse_scope(text: str) -> Scope:
    try:
        return Scope(heading_key(text))
    except ValueError:
        raise ValueError(f"{quoted(text)} is not a scope; use response or conversation") from None


def _parse_role(text: str) -> Role:
    roles: dict[str, Role] = {heading_key(role): role for role in get_args(Role)}
    if role := (roles | {"assistant": roles["agent"]}).get(heading_key(text)):
        return role
    raise ValueError(f"{quoted(text)} is not a role; use one of {', '.join(roles.values())}")


def _parse_priority(text: str) -> Priority:
    for priority in Priority:
        if heading_key(priority) == heading_key(text):
            return priority
    raise ValueError(f"{quoted(text)} is not a priority; use critical, important or nice to have")


def _rubric(fields: Fields, root: Node) -> Rubric:
    """With blanks where there were faults."""
    required = {"name": "support-tone", "description": "A good response ..."}
    given = fields.mapping(root, "the rubric", list(Rubric.model_fields), required)
    validations = fields.typed(
        given.get("validations"), "validations", tuple[Validation, ...], _WRITTEN_BY_US
    )
    scale = fields.parsed(given.get("scale"), "scale", Scale.named)
    if scale is None and "scale" in given:
        # Its grades cannot be checked, and would each be a second fault.
        for key in ("passing_grade", "grades", "examples", "correction"):
            given.pop(key, None)
    scale = scale or ONE_TO_FIVE
    correction = fields.typed(given.get("correction"), "correction", Correction, _WRITTEN_BY_US)
    if correction and tuple(sorted(correction.grades)) != scale.grades:
        fault = f"the correction does not cover each grade of the scale {scale}; remove it"
        fields.fault(given["correction"], fault)
        correction = None
    return Rubric(
        name=fields.parsed(given.get("name"), "name", parse_name) or "",
        description=fields.filled(given.get("description"), "description") or "",
        criterion=fields.filled(given.get("criterion"), "criterion"),
        scale=scale,
        scope=fields.parsed(given.get("scope"), "scope", parse_scope) or Scope.RESPONSE,
        passing_grade=_on_scale(fields, given.get("passing_grade"), scale),
        themes=_themes(fields, given.get("themes")),
        grades=_grades(fields, given.get("grades"), scale),
        examples=tuple(
            _example(fields, node, scale)
            for node in fields.items(given.get("examples"), "examples")
        ),
        correction=correction,
        unproven=bool(fields.typed(given.get("unproven"), "unproven", bool, "use true or false")),
        learned_from=tuple(
            (fields.filled(given.get("learned_from"), "learned_from") or "").split()
        ),
        validations=validations or (),
    )


def _themes(fields: Fields, listing: Node | None) -> tuple[Theme, ...]:
    lines: dict[str, int] = {}
    found = []
    for node in fields.items(listing, "themes"):
        theme = _theme(fields, node)
        key = canonical(theme.name)
        if key and key in lines:
            fields.fault(
                node, f"the theme {quoted(theme.name)} is also on line {lines[key]}; keep one"
            )
        lines.setdefault(key, node.line)
        found.append(theme)
    return tuple(found)


def _theme(fields: Fields, node: Node) -> Theme:
    if isinstance(node.value, str):
        given = {"name": node}
    else:
        given = fields.mapping(node, "a theme", list(Theme.model_fields), {"name": "accuracy"})
    name = fields.filled(given.get("name"), "name") or ""
    meaning = fields.text(given.get("meaning"), "meaning")
    if name and not (meaning or "").strip() and not find_theme(name):
        meant = closest(name, (known.casefold() for theme in themes() for known in theme.names))
        other = f"did you mean {meant!r}? If not," if meant else "pick one that is, or"
        fields.fault(
            given["name"],
            f"{quoted(name)} is not in the catalogue; {other} give the theme a `meaning:`",
        )
    check = given.get("check")
    questions = [check] if check and isinstance(check.value, str) else fields.items(check, "check")
    priority = fields.parsed(given.get("priority"), "priority", _parse_priority)
    return Theme(
        name=name,
        priority=priority or Priority.IMPORTANT,
        meaning=meaning,
        check=tuple(fields.filled(question, "check") or "" for question in questions),
    )


def _on_scale(fields: Fields, node: Node | None, scale: Scale) -> int | None:
    def parse(text: str) -> int:
        try:
            return scale.parse(text)
        except OffScale as fault:
            raise ValueError(f"{fault}, or set another `scale:`") from None

    return fields.parsed(node, "grade", parse)


def _grades(fields: Fields, listing: Node | None, scale: Scale) -> dict[int, GradeDefinition]:
    if listing is None:
        return {}
    if not isinstance(listing.value, dict):
        sample = f"`{scale.show(scale.highest).lower()}: Flawless.`"
        fields.fault(listing, f"write each grade on its own line with no dash, as {sample}")
        return {}
    lines: dict[int, int] = {}
    grades = {}
    for typed, node in listing.value.items():
        grade = _on_scale(fields, Node(typed.lower().removeprefix("grade"), node.line), scale)
        if grade is None or node.value is None:
            continue
        shown = scale.show(grade)
        if grade in lines:
            fields.fault(node, f"grade {shown} is also on line {lines[grade]}; keep one")
        lines[grade] = node.line
        grades[grade] = _grade(fields, node, shown)
    return grades


def _grade(fields: Fields, node: Node, grade: str) -> GradeDefinition:
    if isinstance(node.value, dict):
        keys = list(GradeDefinition.model_fields)
        given = fields.mapping(node, f"grade {grade}", keys, {"definition": "..."})
    else:
        given = {"definition": node}
    return GradeDefinition(
        definition=fields.filled(given.get("definition"), "definition") or "",
        example=fields.text(given.get("example"), "example"),
    )


def _example(fields: Fields, node: Node, scale: Scale) -> Example:
    in_turns = isinstance(node.value, dict) and "turns" in map(heading_key, node.value)
    required = {"label": "good"} | ({"turns": "[...]"} if in_turns else {"response": "..."})
    given = fields.mapping(node, "an example", list(Example.model_fields), required)
    label = fields.parsed(given.pop("label", None), "label", parse_label)
    grade = _on_scale(fields, given.pop("grade", None), scale)
    turns = tuple(_turn(fields, one) for one in fields.items(given.pop("turns", None), "turns"))
    said = dict(zip(("utterance", "response"), last_words(turns), strict=True))
    texts = {key: fields.text(value, key) or "" for key, value in given.items()}
    return Example.model_validate(
        {"label": label or "good", "grade": grade, "turns": turns} | said | texts
    )


def _turn(fields: Fields, node: Node) -> Turn:
    keys = ["role", "text", "tool", "call_id", "failed"]
    given = fields.mapping(node, "a turn", keys, {"role": "user"})
    return Turn(
        fields.parsed(given.get("role"), "role", _parse_role) or "user",
        fields.text(given.get("text"), "text") or "",
        fields.text(given.get("tool"), "tool"),
        fields.text(given.get("call_id"), "call_id"),
        bool(fields.typed(given.get("failed"), "failed", bool, "use true or false")),
    )
