"""The Copilot Studio Kit's Rubric and Rubric Example tables, recognised by their headings."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from evenhand.domain.errors import InputError, Problem
from evenhand.domain.names import canonical
from evenhand.domain.rubric import Example, GradeDefinition, Rubric
from evenhand.domain.scale import ONE_TO_FIVE
from evenhand.formats.headings import Vocabulary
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
        "test utterance": ["utterance"],
        "agent response": ["response"],
        "human grade": [],
        "human reasoning": ["human reason"],
    }
)
_RUBRIC_NEEDS = ("name", "description")
_EXAMPLE_NEEDS = ("rubric", "example type", "agent response")


@dataclass(frozen=True, slots=True)
class KitExample:
    rubric: str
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
        rows = _rows(example_table, _EXAMPLE_COLUMNS, _EXAMPLE_NEEDS, problems)
        examples = list(filter(None, map(_example, rows)))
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
    return "example type" in map(_EXAMPLE_COLUMNS.field, headings)


def _rows(
    table: Table, vocabulary: Vocabulary, needs: tuple[str, ...], problems: list[Problem]
) -> Iterator[_Row]:
    columns = vocabulary.match(table.headings, table.source)
    table.notices.extend(columns.notices)
    if missing := [field.title() for field in needs if field not in columns.index]:
        raise table.lacks(f"add a column for {' and '.join(missing)}")
    for number, cells in table.rows:
        texts = {f: cells[at].replace("\r\n", "\n").strip() for f, at in columns.index.items()}
        row = _Row(table.place(number), {f: text for f, text in texts.items() if text}, problems)
        if row.cells:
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


def _example(row: _Row) -> KitExample | None:
    label = row.parsed("example type", parse_label)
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
