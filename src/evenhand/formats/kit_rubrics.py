"""The Copilot Studio Kit's Rubric and Rubric Example tables, recognised by their headings."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from evenhand.domain.errors import InputError, Problem
from evenhand.domain.names import canonical
from evenhand.domain.reading import describe
from evenhand.domain.rubric import Example, GradeDefinition, Rubric
from evenhand.domain.scale import ONE_TO_FIVE
from evenhand.formats.cells import yes_or_no
from evenhand.formats.headings import Vocabulary, heading_key
from evenhand.formats.rubric_file import parse_label, parse_name
from evenhand.formats.table import Table, read_table
from evenhand.formats.text import PathName, refusal

T = TypeVar("T")

_RUBRIC_COLUMNS = Vocabulary(
    {"name": ["rubric name"], "description": ["rubric description"]}
    | {
        f"grade {grade}": [f"grade {grade} {ONE_TO_FIVE.label(grade)}"]
        for grade in ONE_TO_FIVE.grades
    }
)
_EXAMPLE_COLUMNS = Vocabulary(
    {
        "rubric": [],
        "example type": [],
        "marked as example": [],
        "test utterance": ["utterance"],
        "agent response": ["response"],
        "human grade": [],
        "human reasoning": ["human reason"],
    }
)
_RUBRIC_NEEDS = ("name", "description")
_EXAMPLE_NEEDS = ("rubric", "example type", "agent response")
_VIEW = re.compile(r"(good|bad)examples?")


@dataclass(frozen=True, slots=True)
class KitExample:
    rubric: str
    """Empty in the Good Examples and Bad Examples views, which do not say."""
    place: str
    example: Example


@dataclass(frozen=True, slots=True)
class KitTables:
    source: str
    rubrics: list[Rubric]
    examples: list[KitExample]
    notices: list[str]


def read_kit_tables(path: PathName) -> KitTables:
    """Either table, or a workbook with both. Raises InputError with every fault, by row."""
    problems: list[Problem] = []
    rubric_table = read_table(path, _RUBRIC_COLUMNS.knows)
    example_table = read_table(path, _EXAMPLE_COLUMNS.knows)
    tables, rubrics, examples = [], [], []
    if _is_rubrics(rubric_table.headings):
        rubrics = _rubrics(_rows(rubric_table, _RUBRIC_COLUMNS, _RUBRIC_NEEDS, problems))
        tables.append(rubric_table)
    if _is_examples(example_table.headings):
        examples = _examples(example_table, problems)
        tables.append(example_table)
    if not tables:
        raise rubric_table.lacks(
            "give a rubric's YAML file, the Kit's rubric table (Name, Description, Grade 1 to "
            "Grade 5) or its example table (Rubric, Example Type, Agent Response)"
        )
    if problems:
        raise InputError(str(path), problems)
    if not rubrics and not examples:
        raise refusal(path, "there are headings but no rows; export the table again")
    notices = [notice for table in tables for notice in table.notices]
    notices += [
        f"The sheet {sheet!r} was not read. To add it, save it as a file of its own."
        for table, is_one in ((rubric_table, _is_rubrics), (example_table, _is_examples))
        for sheet, headings in table.unread_sheets.items()
        if is_one(headings)
    ]
    return KitTables(str(path), rubrics, examples, notices)


@dataclass(frozen=True, slots=True)
class _Row:
    place: str
    cells: dict[str, str]
    """By field, without the empty ones."""
    problems: list[Problem]

    def fault(self, message: str) -> None:
        self.problems.append(Problem(self.place, message))

    def parsed(self, field: str, parse: Callable[[str], T]) -> T | None:
        try:
            return parse(self.cells[field]) if field in self.cells else None
        except ValueError as fault:
            self.fault(str(fault))
            return None


def _is_rubrics(headings: list[str]) -> bool:
    return any(_RUBRIC_COLUMNS.field(heading) not in (None, "name") for heading in headings)


def _is_examples(headings: list[str]) -> bool:
    fields = set(map(_EXAMPLE_COLUMNS.field, headings))
    return "example type" in fields or {"agent response", "human grade"} <= fields


def _examples(table: Table, problems: list[Problem]) -> list[KitExample]:
    fields = set(map(_EXAMPLE_COLUMNS.field, table.headings))
    # A view of one type of example says which only in the name that Dataverse gives its export.
    views = (_VIEW.findall(heading_key(name)) for name in (table.sheet, Path(table.source).stem))
    view = next((found[0] for found in views if len(set(found)) == 1), None)
    optional = {"rubric", *(["example type"] if view else [])} - fields
    needs = tuple(field for field in _EXAMPLE_NEEDS if field not in optional)
    rows = _rows(table, _EXAMPLE_COLUMNS, needs, problems)
    examples = [one for row in rows if (one := _example(row, view))]
    if "marked as example" in fields and not (examples or problems):
        raise refusal(table.source, "no result is Marked as Example; mark some, and export again")
    return examples


def _rows(
    table: Table, vocabulary: Vocabulary, needs: tuple[str, ...], problems: list[Problem]
) -> Iterator[_Row]:
    columns = vocabulary.match(table.headings, table.source)
    table.notices.extend([describe(table.reading(columns.index)), *columns.notices])
    if missing := [field.title() for field in needs if field not in columns.index]:
        raise table.lacks(f"add a column for {' and '.join(missing)}")
    for number, cells in table.rows:
        texts = {f: cells[at].replace("\r\n", "\n").strip() for f, at in columns.index.items()}
        row = _Row(table.place(number), {f: text for f, text in texts.items() if text}, problems)
        # The Rubric Refinement views list every result, and those marked are the examples.
        is_passed_over = "marked as example" in texts and not row.parsed(
            "marked as example", yes_or_no
        )
        if row.cells and not is_passed_over:
            for field in needs:
                if field not in row.cells:
                    row.fault(f"its {field.title()} is empty; fill it in or remove the row")
            yield row
    problems.extend(table.problems)


def _rubrics(rows: Iterator[_Row]) -> list[Rubric]:
    places: dict[str, str] = {}
    rubrics = []
    for row in rows:
        name = row.parsed("name", parse_name)
        if name is None:
            continue
        if (first := places.setdefault(canonical(name), row.place)) != row.place:
            row.fault(f"the name {name!r} is also in {first}; rename one")
        grades = {
            grade: GradeDefinition(definition=row.cells[f"grade {grade}"])
            for grade in ONE_TO_FIVE.grades
            if f"grade {grade}" in row.cells
        }
        description = row.cells.get("description", "")
        rubrics.append(Rubric(name=name, description=description, grades=grades))
    return rubrics


def _example(row: _Row, view: str | None) -> KitExample | None:
    label = row.parsed("example type", parse_label) or (parse_label(view) if view else None)
    grade = row.parsed("human grade", ONE_TO_FIVE.parse)
    if label is None:
        return None
    example = Example(
        label=label,
        utterance=row.cells.get("test utterance", ""),
        response=row.cells.get("agent response", ""),
        grade=grade,
        reason=row.cells.get("human reasoning"),
    )
    return KitExample(row.cells.get("rubric", ""), row.place, example)
